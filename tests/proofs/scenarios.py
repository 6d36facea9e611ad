"""A scenario observed on AutoGen.Net, as a job for the reference's adapter and a script for the mock."""

import msgspec

from conformance.protocol.wire import Job

TYPE_NAMES = {
    None: None,
    "string": "string",
    "int": "integer",
    "int?": "integer?",
    "double": "number",
    "bool": "boolean",
    "string[]": "string[]",
    "List<int>": "integer[]",
    "Dictionary<string,int>": "map<integer>",
    "enum{Celsius,Fahrenheit}": "unit",
    "object{X:int,Label:string}": "point",
}
MESSAGE_TYPES = {
    "TextMessage": "text",
    "ImageMessage": "image",
    "MultiModalMessage": "multimodal",
    "ToolCallMessage": "tool_call",
    "ToolCallResultMessage": "tool_result",
    "ToolCallAggregateMessage": "aggregate",
    "TextMessageUpdate": "text_update",
    "ToolCallMessageUpdate": "tool_call_update",
    "ChatMessageEnvelope": "envelope",
    "ChatCompletionEnvelope": "completion",
    "StreamingChatCompletionUpdateEnvelope": "chunk",
    "Custom": "custom",
}
RENAMED = {
    "from": "sender",
    "tool_calls": "calls",
    "arguments_update": "arguments",
    "data_base64": "base64",
    "mime_type": "media_type",
}
# Results that are not text are given in words. Add is only ever run on 1 and 2.
RESULTS = {
    "the integer a+b": 3,
    "boolean true": True,
    "list of integers 1, 2": [1, 2],
    "nothing (void)": None,
}


def message(observed):
    """A message in the adapter protocol's shape."""
    if observed["type"] == "previous_reply":
        return {"type": "reply_of", "step": 0}
    shaped = {RENAMED.get(key, key): value for key, value in observed.items() if key != "get_content"}
    shaped["type"] = MESSAGE_TYPES[observed["type"]]
    for key in shaped.keys() & {"call", "result"}:
        shaped[key] = message(shaped[key])
    if "items" in shaped:
        shaped["items"] = list(map(message, shaped["items"]))
    if shaped["type"] == "envelope":
        shaped["message"] = {"role": shaped.pop("role"), "content": shaped.pop("content")}
    if "texts" in shaped:
        shaped["content"] = "".join(shaped.pop("texts"))
        shaped["finish_reason"] = shaped["finish_reason"] and shaped["finish_reason"].lower()
    return shaped


def job(setup, base_url):
    if "orchestrator" in setup:
        work = {"steps": [_next_speaker(setup["orchestrator"])]}
    else:
        work = {"agents": [_agent(setup)], "steps": list(map(_generate, setup["calls"]))}
    return msgspec.convert(
        {"job": 1, "base_url": base_url, "api_key": "sk-test", "model": "gpt-4o-mini", **work}, Job
    )


def script(scenario):
    """The replies that the original got. A spare one answers a request that only the reference makes."""
    plain = all(call["mode"] == "plain" for call in scenario["setup"].get("calls", ()))
    replies = [_unstreamed(r["chunks"]) if plain and "chunks" in r else r for r in scenario["server_replies"]]
    return {"checks": False, "rules": [*([{"replies": replies}] if replies else []), {"reply": "spare"}]}


def _unstreamed(chunks):
    """The original's printing turns a plain call into a streamed one. This is the same reply, whole."""
    choices = [chunk["choices"][0] for chunk in chunks]
    fragments = [call for choice in choices for call in choice["delta"].get("tool_calls", ())]
    whole = {
        "role": "assistant",
        "content": "".join(choice["delta"].get("content") or "" for choice in choices),
    }
    if fragments:
        assert {fragment["index"] for fragment in fragments} == {0}
        arguments = "".join(fragment["function"]["arguments"] for fragment in fragments)
        whole["tool_calls"] = [
            {**fragments[0], "function": {**fragments[0]["function"], "arguments": arguments}}
        ]
    return {"message": whole, "finish_reason": choices[-1]["finish_reason"]}


def _agent(setup):
    agent = {"type": "openai", **setup["agent"], "middleware": list(map(_middleware, setup["middleware"]))}
    if "chat_completion_options" in agent:
        agent["options"] = dict(agent.pop("chat_completion_options"))
        agent["functions"] = agent["options"].pop("tools")
    if "functions" in agent:
        agent["functions"] = list(map(_function, agent["functions"]))
    if "response_format" in agent:
        agent["response_format"] = {"type": agent["response_format"]}
    return agent


def _middleware(observed):
    middleware = {key: value for key, value in observed.items() if key not in ("register", "plugin")}
    if "functions" in middleware:
        middleware["functions"] = list(map(_function, middleware["functions"]))
    if bodies := middleware.get("function_map"):
        middleware["function_map"] = [_function({"name": name, **body}) for name, body in bodies.items()]
    return middleware


def _function(observed):
    function = dict(observed)
    function["parameters"] = [{**p, "type": TYPE_NAMES[p["type"]]} for p in observed.get("parameters", ())]
    if "returns" in function:
        returns = function.pop("returns")
        function["result"] = RESULTS.get(returns, returns)
    return function


def _generate(call):
    options = call.get("options")
    if options and "functions" in options:
        options = {**options, "functions": list(map(_function, options["functions"]))}
    messages = list(map(message, call["messages"]))
    return {"do": "generate", "stream": call["mode"] == "stream", "messages": messages, "options": options}


def _next_speaker(orchestrator):
    graph = orchestrator["graph"]
    return {
        "do": "next_speaker",
        "candidates": orchestrator["candidates"],
        "history": list(map(message, orchestrator["history"])),
        "graph": graph and [{"source": source, "target": target} for source, target in graph],
    }
