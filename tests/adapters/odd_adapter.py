"""Adapters that are odd in one way each, chosen by the first argument."""

import contextlib
import json
import sys

from conformance.adapters.frameworks.openai_sdk import tool
from conformance.adapters.kit import MAX_ROUNDS, Answer, FinalTool, ReportedError, serve_assistant
from conformance.protocol.features import FEATURES

MODE = sys.argv[1]


def final_answer(answer: str):
    """End the turn."""


def asks_once(setup):
    async def answer(ask):
        with contextlib.suppress(Exception):
            await (
                setup.openai_client()
                .with_options(max_retries=0)
                .chat.completions.create(
                    model=setup.model, messages=[{"role": "user", "content": ask.turns[-1].text}]
                )
            )
        if MODE == "no-answer":
            return Answer()
        raise NameError("oops") if MODE == "name-error" else ReportedError("oops")

    return answer


def ends_with_a_call(setup):
    functions = {function.__name__: function for function in [*setup.tools, final_answer]}
    instructions = setup.assistant.instructions
    history = [{"role": "system", "content": instructions}] if instructions else []

    async def answer(ask):
        history.extend({"role": turn.role, "content": turn.text} for turn in ask.turns)
        for _ in range(MAX_ROUNDS):
            completion = await setup.openai_client().chat.completions.create(
                model=setup.model, messages=history, tools=list(map(tool, functions.values()))
            )
            history.append(message := completion.choices[0].message)
            for call in message.tool_calls or ():
                arguments = json.loads(call.function.arguments)
                result = functions[call.function.name](**arguments)
                history.append({"role": "tool", "tool_call_id": call.id, "content": str(result)})
                if call.function.name == "final_answer":
                    return Answer(text=arguments["answer"])
        raise ReportedError("no final answer")

    return answer


if MODE.endswith("final-tool"):
    final_tool = FinalTool(name="final_answer", argument="answer") if MODE == "final-tool" else None
    serve_assistant(
        ends_with_a_call, name=MODE, version="1", features=["tools", "tool_loop"], final_tool=final_tool
    )
else:
    serve_assistant(asks_once, name=MODE, version="1", features=FEATURES)
