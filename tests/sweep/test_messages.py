"""Sweeping apps that call Anthropic."""

import anthropic.resources.messages  # noqa: F401 (pytester would load it again for each run)

APP = """
import anthropic

claude = functools.cache(lambda: anthropic.Anthropic(max_retries=0, timeout=5))
CITY = {"type": "object", "properties": {"city": {"type": "string"}}, "required": ["city"]}
WEATHER = {"name": "weather", "input_schema": CITY}
SEARCH = {"type": "web_search_20250305", "name": "web_search"}

def send(messages, model="claude-sonnet-5", stream=False, **fields):
    fields |= {"model": model, "max_tokens": 2000, "messages": messages}
    if not stream:
        return claude().messages.create(**fields)
    with claude().messages.stream(**fields) as events:
        return events.get_final_message()

def first_block(**fields):
    return send([{"role": "user", "content": "Hi"}], **fields).content[0].text

def first_call():
    messages = [{"role": "user", "content": "Weather?"}]
    reply = send(messages, tools=[WEATHER])
    call = next(block for block in reply.content if block.type == "tool_use")
    result = {"type": "tool_result", "tool_use_id": call.id, "content": "Sunny"}
    messages += [{"role": "assistant", "content": reply.content}, {"role": "user", "content": [result]}]
    return "".join(block.text for block in send(messages).content if block.type == "text")

def run(call):
    if call.name != "weather" or "city" not in call.input:
        raise ValueError("The call is not valid.")
    return {"type": "tool_result", "tool_use_id": call.id, "content": f"Sunny in {call.input['city']}"}

def careful(stream):
    messages, said = [{"role": "user", "content": "Weather?"}], ""
    for _ in range(5):
        reply = send(messages, stream=stream, tools=[WEATHER, SEARCH])
        messages.append({"role": "assistant", "content": reply.content})
        if reply.stop_reason == "tool_use":
            results = [run(block) for block in reply.content if block.type == "tool_use"]
            messages.append({"role": "user", "content": results})
            continue
        said += "".join(block.text for block in reply.content if block.type == "text")
        if reply.stop_reason == "end_turn":
            return said
        if reply.stop_reason != "pause_turn":
            raise RuntimeError(f"The model stopped: {reply.stop_reason}")
    raise RuntimeError("Too many steps.")
"""
SCRIPT = """
SAID = "It is sunny in Paris today."
CALL = {"tool_calls": [{"name": "weather", "arguments": {"city": "Paris"}}]}
RULES = [{"when": {"user": "Weather?", "last_role": "user"}, "reply": CALL}, {"reply": SAID}]
pytestmark = pytest.mark.chat_mock({"rules": RULES})
"""


def findings(swept):
    found = (each for each in swept.results if each["verdict"] in ("broke", "silent", "hung"))
    return {(each["test"].partition("::")[2], each["change"], each["verdict"]) for each in found}


def test_an_app_that_reads_only_the_first_block_or_call_is_caught(sweep):
    tests = """
def test_plain(chat_mock):
    assert app.first_block(model="claude-haiku-4-5") == SAID

def test_thinks(chat_mock):
    assert app.first_block() == SAID

def test_searches(chat_mock):
    assert app.first_block(model="claude-haiku-4-5", tools=[app.SEARCH]) == SAID

def test_calls(chat_mock):
    assert app.first_call() == SAID
"""
    only = "reasoning-first,text-blocks,hosted-tool-first,second-call,refusal,pause-turn"
    swept = sweep(APP, SCRIPT + tests, "--chat-sweep-only", only)
    assert swept.status == 1 and "content[0].text" in swept.report
    assert {each for each in findings(swept) if each[1] != "refusal" or each[0] == "test_plain"} == {
        ("test_plain", "refusal", "broke"),
        ("test_thinks", "reasoning-first", "broke"),
        ("test_searches", "text-blocks", "broke"),
        ("test_searches", "hosted-tool-first", "broke"),
        ("test_searches", "pause-turn", "silent"),
        ("test_calls", "second-call", "broke"),
    }


def test_a_correct_app_raises_no_alarm(sweep):
    tests = """
@pytest.mark.parametrize("stream", [False, True])
def test_careful(chat_mock, stream):
    assert app.careful(stream) == SAID
"""
    swept = sweep(APP, SCRIPT + tests)
    assert (swept.status, findings(swept)) == (0, set())
    verdicts = {(each["change"], each["verdict"]) for each in swept.results}
    assert {
        (name, "noticed") for name in ("pause-turn", "refusal", "error-event", "length-arguments")
    } <= verdicts
    assert {
        (name, "passed") for name in ("reasoning-first", "second-call", "text-blocks", "pings")
    } <= verdicts
