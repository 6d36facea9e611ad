"""Items, and a client of one mount's Responses API."""

import openai

from tests.mock.helpers import MODEL, chunks_of

FUNCTIONS = [{"type": "function", "name": name} for name in ("get_weather", "get_time")]


def call(call_id, **fields):
    return {"type": "function_call", "call_id": call_id, "name": "f", "arguments": "{}", **fields}


def output_of(call_id, output="ok"):
    return {"type": "function_call_output", "call_id": call_id, "output": output}


def kinds(events):
    return [event["type"].removeprefix("response.") for event in events]


class Responding:
    """The SDK here refuses any reply that does not fit its types."""

    def __init__(self, chat):
        self.chat = chat
        self.url = chat.mount.base_url + "/responses"
        self.sdk = openai.OpenAI(
            base_url=chat.mount.base_url,
            api_key="sk-test",
            max_retries=0,
            http_client=chat.http,
            _strict_response_validation=True,
        )

    def create(self, input="hi", **fields):
        return self.sdk.responses.create(**{"model": MODEL, "input": input, **fields})

    def post(self, input="hi", route="", **fields):
        return self.chat.http.post(self.url + route, json={"model": MODEL, "input": input, **fields})

    def events(self, input="hi", **fields):
        return chunks_of(self.post(input, stream=True, **fields).text)

    def error(self, input="hi", status=400, **fields):
        reply = self.post(input, **fields)
        assert reply.status_code == status, reply.text
        return reply.json()["error"]
