import json

from helpdesk import summarise

URL = "https://api.openai.com/v1/chat/completions"


def event(delta, finish_reason=None):
    choice = {"index": 0, "delta": delta, "finish_reason": finish_reason}
    chunk = {"id": "c1", "object": "chat.completion.chunk", "created": 0, "model": "gpt-4o-mini"}
    return f"data: {json.dumps(chunk | {'choices': [choice]})}\n\n"


def test_summarise(respx_mock):
    pieces = ["Refund", " the order", " only if", " it comes back."]
    body = "".join(event({"content": piece}) for piece in pieces) + event({}, "stop") + "data: [DONE]\n\n"
    respx_mock.post(URL).respond(text=body, content_type="text/event-stream")

    assert summarise("My lamp arrived broken.") == "Refund the order only if it comes back."
