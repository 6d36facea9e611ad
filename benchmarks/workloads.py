"""The requests that are sent, and the files that make each server answer them."""

import json
from dataclasses import dataclass
from functools import reduce
from operator import getitem
from typing import Any

ANSWER = "It is 21 degrees and sunny in Lisbon, with a light wind from the north."
STREAMED_ANSWER = " abc" * 100
MANY = 1000

_TEXT_PATHS: dict[str, tuple[str | int, ...]] = {
    "completions": ("choices", 0, "message", "content"),
    "responses": ("output", 0, "content", 0, "text"),
    "messages": ("content", 0, "text"),
}


@dataclass(frozen=True)
class Workload:
    request: dict[str, Any]
    answer: str = ANSWER
    rules: int = 1
    path: str = "/v1/chat/completions"

    @property
    def body(self) -> bytes:
        return json.dumps(self.request, separators=(",", ":")).encode()

    @property
    def needles(self) -> list[str]:
        """The text that each rule looks for. Only the last is in the request."""
        return [f"order {number:04d}" for number in range(MANY - self.rules, MANY)]

    def is_answered_by(self, text: str) -> bool:
        if self.path.endswith("/embeddings"):
            vectors = {str(item["embedding"]) for item in json.loads(text)["data"]}
            return len(vectors) == len(self.request["input"])
        api = self.path.rpartition("/")[2]
        if not self.request.get("stream"):
            return bool(reduce(getitem, _TEXT_PATHS[api], json.loads(text)) == self.answer)
        events = [json.loads(line[6:]) for line in text.splitlines() if line.startswith("data: {")]
        if api == "completions":
            pieces = [piece for event in events if (piece := event["choices"][0]["delta"].get("content"))]
            ended = "[DONE]" in text
        elif api == "messages":
            pieces = [event["delta"]["text"] for event in events if event["type"] == "content_block_delta"]
            ended = events[-1]["type"] == "message_stop"
        else:
            pieces = [event["delta"] for event in events if event["type"] == "response.output_text.delta"]
            ended = events[-1]["type"] == "response.completed"
        return ended and len(pieces) == 100 and "".join(pieces) == self.answer

    def script(self) -> dict[str, Any]:
        return {"rules": [{"when": {"user_contains": text}, "reply": self.answer} for text in self.needles]}

    def aimock_fixtures(self) -> dict[str, Any]:
        reply = {"response": {"content": self.answer}, "chunkSize": 4}
        return {"fixtures": [{"match": {"userMessage": text}, **reply} for text in self.needles]}

    def cassette(self, reply: bytes) -> dict[str, Any]:
        """A synthetic VCR.py file, whose recordings differ in the user's text."""
        headers = {"content-type": ["application/json"]}
        response = {"status": {"code": 200}, "headers": headers, "body": {"string": reply.decode()}}
        request = {"method": "POST", "uri": "http://localhost/v1/chat/completions", "headers": headers}
        bodies = [self.body.decode().replace(self.needles[-1], text) for text in self.needles]
        return {"interactions": [{"request": {**request, "body": b}, "response": response} for b in bodies]}


def _tool(name: str, description: str) -> dict[str, Any]:
    properties = {
        "city": {"type": "string", "description": "The city's name, in English"},
        "unit": {"type": "string", "enum": ["metric", "imperial"]},
    }
    parameters = {"type": "object", "properties": properties, "required": ["city"]}
    return {
        "type": "function",
        "function": {"name": name, "description": description, "parameters": parameters},
    }


def _tool_round(number: int) -> list[dict[str, Any]]:
    function = {"name": "get_weather", "arguments": '{"city":"Lisbon"}'}
    call = {"id": f"call_{number:024d}", "type": "function", "function": function}
    return [
        {"role": "user", "content": f"And what will the weather be like on day {number} of the trip?"},
        {"role": "assistant", "content": None, "tool_calls": [call]},
        {"role": "tool", "tool_call_id": call["id"], "content": '{"degrees":21,"sky":"sunny"}'},
        {"role": "assistant", "content": ANSWER},
    ]


_SYSTEM = {"role": "system", "content": "You help a courier firm plan its deliveries. Be brief and exact."}
_QUESTION = {"role": "user", "content": "Will it rain in Lisbon when order 0999 is due to arrive there?"}
_TOOLS = [
    _tool("get_weather", "Look up the weather in a city as it is at this moment."),
    _tool("get_forecast", "Look up the forecast for a city, for the next seven days."),
    _tool("get_traffic", "Look up delays on the main roads into and out of a city."),
]
_REQUEST = {"model": "gpt-4o-mini", "messages": [_SYSTEM, _QUESTION], "tools": _TOOLS}
_RESPONSES_REQUEST = {
    "model": "gpt-4o-mini",
    "input": [_SYSTEM, _QUESTION],
    "tools": [{"type": "function", **tool["function"]} for tool in _TOOLS],
}
_MESSAGES_REQUEST = {
    "model": "claude-haiku-4-5",
    "max_tokens": 1024,
    "system": _SYSTEM["content"],
    "messages": [_QUESTION],
    "tools": [
        {"name": each["name"], "description": each["description"], "input_schema": each["parameters"]}
        for each in (tool["function"] for tool in _TOOLS)
    ],
}
_HISTORY = [_SYSTEM, *(message for number in range(12) for message in _tool_round(number)), _QUESTION]

PLAIN = Workload(_REQUEST)
LONG = Workload({**_REQUEST, "messages": _HISTORY})
STREAM = Workload({**_REQUEST, "stream": True}, STREAMED_ANSWER)
MANY_RULES = Workload(_REQUEST, rules=MANY)
RESPONSES = Workload(_RESPONSES_REQUEST, path="/v1/responses")
RESPONSES_STREAM = Workload({**_RESPONSES_REQUEST, "stream": True}, STREAMED_ANSWER, path="/v1/responses")
MESSAGES = Workload(_MESSAGES_REQUEST, path="/v1/messages")
MESSAGES_STREAM = Workload({**_MESSAGES_REQUEST, "stream": True}, STREAMED_ANSWER, path="/v1/messages")


def texts_to_embed(batch: int, encoding: str) -> Workload:
    """Each batch has texts of its own, so that no cache can answer for it."""
    texts = [
        f"Order {batch}-{number} is due in Lisbon on day {number % 30}. {ANSWER}" for number in range(MANY)
    ]
    request = {"model": "text-embedding-3-small", "input": texts, "encoding_format": encoding}
    return Workload(request, path="/v1/embeddings")
