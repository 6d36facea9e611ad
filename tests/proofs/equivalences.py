"""Both sides of a scenario in one form. Every difference that is waved through is stated in this file."""

import msgspec

from conformance.judging.view import request_view
from tests.proofs.scenarios import message

# An error is compared by kind, never by wording. Any other exception of the original is a crash.
ERROR_KINDS = {
    "Invalid message type": "invalid_message",
    "Invalid Role": "invalid_message",
    "Invalid aggregate message": "invalid_message",
    "MimeType is required": "invalid_message",
    "Output schema must have a title": "invalid_schema",
    "Value cannot be null. (Parameter 'ParameterType')": "invalid_contract",
    "FunctionMap is not available": "invalid_configuration",
    "The content is filtered": "content_filtered",
    "The content has more than one choice": "multiple_choices",
    "Only one choice is supported": "multiple_choices",
    "Invalid ChatResponseMessage": "invalid_response",
    "Missing required parameter": "invalid_arguments",
    "The JSON value could not be converted": "invalid_arguments",
    "The input does not contain any JSON": "invalid_arguments",
    "boom": "tool_error",
}
AGT_5_DEFAULTS = {"temperature": 0.7, "max_tokens": 1024}


def original(scenario):
    requests = [_request(body, scenario) for body in scenario["requests"]]
    # The original never sends the defaults. That is listed once, for the scenario that is about it.
    if scenario["id"] != "agent-defaults" and "orchestrator" not in scenario["setup"]:
        requests = [AGT_5_DEFAULTS | request for request in requests]
    return {"requests": requests, "steps": [_step(_as_observation(o), o) for o in scenario["outcome"]]}


def reference(scenario, observations, journal):
    steps = zip(msgspec.to_builtins(observations), scenario["outcome"], strict=True)
    return {
        "requests": [_request(entry.body, scenario) for entry in journal],
        "steps": [_step(observation, outcome) for observation, outcome in steps],
    }


def _request(body, scenario):
    """The suite's own equal spellings apply, and a missing description is an empty one."""
    request = _pruned(request_view(body, "", {}))
    request.pop("http", None)
    if "orchestrator" in scenario["setup"]:  # ORC-3: what the prompt holds counts, and its wording does not
        setup, prompt = scenario["setup"]["orchestrator"], request["messages"][-1]
        facts = [*setup["candidates"], *(each.get("content", "") for each in setup["history"])]
        prompt["content"] = [fact for fact in facts if fact in prompt["content"]]
        request["tools"] = _pruned(request["tools"], also={"description"})
    return request


def _pruned(value, also=frozenset()):
    """Null is the same as absent."""
    if isinstance(value, list):
        return [_pruned(item, also) for item in value]
    if not isinstance(value, dict):
        return value
    dropped = also | {
        key for key, item in value.items() if item is None or (key, item) == ("description", "")
    }
    return {key: _pruned(item, also) for key, item in value.items() if key not in dropped}


def _as_observation(outcome):
    kinds = (kind for start, kind in ERROR_KINDS.items() if outcome["message"].startswith(start))
    return {
        "reply": outcome.get("reply") and message(outcome["reply"]),
        "updates": list(map(message, outcome.get("updates", ()))),
        "error": {"kind": next(kinds, "crash")} if "error_type" in outcome else None,
        "next_speaker": outcome.get("next_speaker"),
        "invocations": [
            {
                "name": run["name"],
                "text" if isinstance(run["received"], str) else "arguments": run["received"],
            }
            for run in outcome.get("function_invocations", ())
        ],
        "trace": outcome.get("trace", []),
        "printed": outcome.get("stdout", ""),
    }


def _step(observation, outcome):
    """Empty text updates are ignored, and so is the layout of what is printed."""
    updates = [u for u in observation["updates"] or () if u["type"] != "text_update" or u["content"]]
    said = _words(outcome.get("reply") or outcome.get("updates"))
    return _pruned(
        {
            "reply": observation["reply"] and _message(observation["reply"]),
            "updates": list(map(_message, updates)),
            "error": observation["error"] and observation["error"]["kind"],
            "next_speaker": observation.get("next_speaker"),
            "invocations": observation["invocations"],
            "trace": observation["trace"],
            "printed": sorted(words for words in said if words in observation["printed"]),
        }
    )


def _message(shaped):
    """What the original's messages lack is left out. Empty text beside calls is none."""
    kept = {key: value for key, value in shaped.items() if key not in ("usage", "index", "id")}
    if kept["type"] not in ("completion", "chunk"):
        kept.pop("finish_reason", None)
    if kept["type"] in ("tool_call", "chunk"):
        kept["content"] = kept["content"] or None
    if kept["type"] == "aggregate":
        kept |= {"call": _message(kept["call"]), "result": _message(kept["result"])}
    return kept


def _words(value):
    if isinstance(value, list):
        return set().union(*map(_words, value))
    if not isinstance(value, dict):
        return set()
    texts = {
        value.get(key)
        for key in ("from", "content", "name", "arguments", "result")
        if isinstance(value.get(key), str)
    }
    return (texts - {""}) | _words(list(value.values()))
