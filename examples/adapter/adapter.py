"""A whole adapter in Python. Put your own library in the place of the openai SDK."""

from typing import Any

from conformance.adapters.kit import Answer, Ask, Asker, Setup, serve_assistant


def build(setup: Setup) -> Asker:
    client = setup.openai_client()
    instructions = setup.assistant.instructions
    history: list[Any] = [{"role": "system", "content": instructions}] if instructions else []

    async def answer(ask: Ask) -> Answer:
        history.extend({"role": turn.role, "content": turn.text} for turn in ask.turns)
        completion = await client.chat.completions.create(model=setup.model, messages=history)
        choice = completion.choices[0]
        text, refusal = choice.message.content, choice.message.refusal
        history.append({"role": "assistant", "content": text or ""})
        return Answer(text=text, refusal=refusal, finish_reason=choice.finish_reason)

    return answer


if __name__ == "__main__":
    serve_assistant(build, name="my-client", version="1.0", features=["finish_reason", "raw_completion"])
