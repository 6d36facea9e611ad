"""Each habit of a host breaks the app that has its bug, and no correct one."""

import pytest

pytest.importorskip("openai.resources.responses")

APPS = """
import base64

def ask(**fields):
    tools = [{"type": "function", "name": "get_weather"}]
    return client().responses.create(**{"model": "gpt-5.4", "input": "hi", "tools": tools, **fields})

def joined():
    return ask().output_text

def parsed():
    return json.loads(ask().output_text)

def first_message():
    return next(item for item in ask().output if item.type == "message").content[0].text

def every_delta():
    return "".join(e.delta for e in ask(stream=True) if e.type == "response.output_text.delta")

def by_item_id():
    texts = {}
    for event in ask(stream=True):
        if event.type == "response.output_item.added":
            texts[event.item.id] = ""
        elif event.type == "response.output_text.delta":
            texts[event.item_id] += event.delta
    return "".join(texts.values())

def last_event():
    return list(ask(stream=True))[-1].response.output_text

def careful_loop():
    items = [{"role": "user", "content": "hi"}]
    while True:
        events = ask(input=items, stream=True)
        done = {e.output_index: e.item for e in events if e.type == "response.output_item.done"}
        output = [done[index] for index in sorted(done)]
        calls = [item for item in output if item.type == "function_call"]
        if not calls:
            return [item for item in output if item.type == "message"][-1].content[0].text
        items += [item.to_dict() for item in output]
        items += [{"type": "function_call_output", "call_id": c.call_id, "output": "Sun"} for c in calls]

def embed(**fields):
    return client().embeddings.create(model="text-embedding-3-small", input=["a", "b"], **fields).data

def sdk_vectors():
    return len(embed()[0].embedding) and joined()

def own_base64():
    return base64.b64decode(embed(encoding_format="base64")[0].embedding) and joined()

def by_index():
    return sorted(embed(encoding_format="float"), key=lambda each: each.index) and joined()
"""
TEST = """
def test_{name}(chat_mock):
    chat_mock.load({{"replies": {replies}}})
    assert app.{name}()
"""
REPLIES = {
    "parsed": [{"json": {"river": "The Nile"}}],
    "careful_loop": [
        {"tool_calls": [{"name": "get_weather", "arguments": {"city": "Oslo"}}]},
        "It is sunny.",
    ],
}
OF_ITEMS = "commentary,empty-message,rotating-ids,null-output,empty-output"


@pytest.mark.parametrize(
    ("changes", "broken"),
    [
        (
            OF_ITEMS,
            {
                "joined": set(),
                "every_delta": set(),
                "parsed": {"commentary"},
                "first_message": {"commentary", "empty-message"},
                "by_item_id": {"rotating-ids"},
                "last_event": {"null-output", "empty-output"},
            },
        ),
        (f"{OF_ITEMS},reasoning-text,overlapping-items,whole-arguments,null-fields", {"careful_loop": set()}),
        (
            "embedding-numbers,embedding-no-index",
            {"sdk_vectors": set(), "own_base64": {"embedding-numbers"}, "by_index": {"embedding-no-index"}},
        ),
    ],
    ids=["items", "correct", "embeddings"],
)
def test_a_variation_breaks_only_the_apps_that_have_its_bug(sweep, changes, broken):
    tests = [TEST.format(name=name, replies=REPLIES.get(name, ["It is the Nile."])) for name in broken]

    swept = sweep(APPS, "".join(tests), f"--chat-sweep-only={changes}", "--chat-sweep-exhaustive")

    found = {name: set() for name in broken}
    for each in (each for each in swept.results if each["verdict"] != "passed"):
        assert each["verdict"] == "broke", each["reason"]
        found[each["test"].partition("::test_")[2]].add(each["change"])
    assert found == broken
    assert {each["change"] for each in swept.results} == set(changes.split(","))
