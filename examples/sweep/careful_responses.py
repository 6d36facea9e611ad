"""A correct tool loop on the Responses API, chained by `previous_response_id`. It raises on damage."""

from functools import cache, partial
from typing import Any

from forecast import REASONING_MODEL, RESPONSES_TOOLS, run_tool
from openai import OpenAI

client = cache(partial(OpenAI, timeout=60))


class BadReply(Exception):
    pass


def ask(question: str) -> str:
    response = _respond(input=question)
    while calls := [item for item in response.output if item.type == "function_call"]:
        results = {call.call_id: run_tool(call.name, call.arguments) for call in calls}
        outputs = [{"type": "function_call_output", "call_id": c, "output": r} for c, r in results.items()]
        response = _respond(input=outputs, previous_response_id=response.id)
    if not response.output_text:
        raise BadReply("The model gave no answer.")
    return str(response.output_text)


def _respond(**turn: Any) -> Any:
    items = []
    with client().responses.create(
        model=REASONING_MODEL, tools=RESPONSES_TOOLS, stream=True, **turn
    ) as stream:
        for event in stream:
            if event.type == "response.output_item.done":
                items.append(event.item)
            elif event.type == "response.completed":
                event.response.output = event.response.output or items  # Some hosts leave it empty.
                return event.response
    raise BadReply("The response was not completed.")
