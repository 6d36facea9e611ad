"""Summarises support tickets. It has bugs, which the tutorial finds."""

import httpx
from openai import OpenAI

client = OpenAI(http_client=httpx.Client(timeout=30))


def summarise(ticket: str) -> str:
    question = f"Summarise this ticket: {ticket}"
    stream = client.chat.completions.create(
        model="gpt-4o-mini", messages=[{"role": "user", "content": question}], stream=True
    )
    summary = ""
    for chunk in stream:
        choice = chunk.choices[0]
        summary += choice.delta.content or ""
    return summary
