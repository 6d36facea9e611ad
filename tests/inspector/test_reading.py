"""One exchange on view: its verdict, its conversation and its stream."""

import asyncio
import threading
from functools import partial

import pytest

from mockserver.core.exchange import Answer
from tests.cassettes.helpers import Canned, cassette, question, receive, said, sdk, send
from tests.inspector import screenshot
from tests.inspector.helpers import ANYTHING, SELECTED, USER, call, has, in_view, result, view


def test_a_tool_loop_shows_its_pairs_its_refusal_and_its_miss(tab, mock, inspect):
    mock.load(screenshot.SCRIPT | {"stream": {}})
    screenshot.make_traffic(mock)
    inspect()
    tab.shows(".verdict", "Refused", "unanswered_tool_call")
    has(tab, ".call .outcome", "41°F, rain")
    has(tab, ".call.marked pre", '{"location": "Lima"}')
    tab.click(".row", "#4")
    has(tab, ".replies .call pre", '{"location": "Oslo"}', '{"location": "Lima"}')
    tab.click(".row", "#3")
    tab.shows(".verdict", "No match", mock.requests[2].field)


def test_a_miss_names_each_absent_text_and_marks_the_message(tab, mock, inspect, tmp_path):
    when = {"user_contains": ["Oslo", "rain", "wind"], "body": {"seed": 1, "n": 1, "top_p": 1, "user": "u"}}
    mock.load({"rules": [{"when": when, "reply": "Wet"}]})
    send(mock, question("Any rain in Lima?"))
    inspect()
    tab.shows(".verdict", 'expected "Oslo"', 'expected "wind"', *(f"body.{key}:" for key in when["body"]))
    assert 'expected "rain"' not in tab.text(".verdict")
    has(tab, ".marked", "Any rain in Lima?")
    mock.load(cassette(tmp_path, said("Weather in Oslo?", "Rain")))
    send(mock, question("Weather in Lima?"))
    has(tab, ".verdict code", "chat.yaml #1", "messages[0].content")
    has(tab, ".marked", "Weather in Lima?")
    has(tab, "#unplayed summary", "Not yet played: 1")


def test_each_flaw_of_a_call_or_a_result_is_named(tab, mock, inspect):
    calls = [call("a", 'city": "Oslo"}'), call("b", "[1]"), call("c", ' {"cut'), call("d"), call("e")]
    calls.append({"id": "f", "type": "custom", "custom": {"name": "sql", "input": "SELECT 1"}})
    answers = [result(each, "fine") for each in "abcfaz"]
    messages = [{"role": "assistant", "tool_calls": calls}, *answers, {"role": "user", "content": "Well?"}]
    mock.load(ANYTHING | {"checks": False})
    send(mock, {"model": "m", "messages": [*messages, result("d", "late")]})
    inspect()
    has(
        tab,
        ".flaw",
        "The arguments are not valid JSON.",
        "The arguments are not a JSON object.",
        "The arguments are not valid JSON.",
        "No result answers this call.",
        "This is a second result for the call a to look.",
        "No call before this has the id z.",
    )
    tab.shows(".turn .note", "The result of look (d). Other messages stand between the two.")


def test_the_marked_message_of_a_long_conversation_is_brought_into_view(tab, mock, inspect):
    messages = [{"role": "user", "content": f"line {number}"} for number in range(500)]
    messages[400] = result("lost", "unasked")
    send(mock, {"model": "m", "messages": messages})
    inspect()
    tab.until(lambda: in_view(tab, ".marked"))
    assert in_view(tab, ".verdict") and "unasked" in tab.text(".marked")
    tab.resize(390, 800)
    tab.press("3")
    tab.click("#show-marked")
    tab.until(lambda: in_view(tab, ".marked"))


def test_the_end_of_a_long_conversation_text_or_stream_is_on_view(tab, mock, inspect):
    messages = [{"role": "user", "content": f"line {number}"} for number in range(700)]
    mock.load({"replies": [{"pieces": [*["a few more words "] * 699, "The end."]}]})
    send(mock, {"model": "m", "messages": messages, "stream": True})
    inspect()
    tab.shows(".replies", "The end.", "Show all")
    assert tab.texts(USER)[-1] == "line 699" and tab.run("return panel.scrollTop") > 1000
    tab.click("#panel > .more", "400 left out")
    tab.click("#panel > .more", "100 left out")
    has(tab, USER, *(each["content"] for each in messages))
    tab.press("2")
    assert tab.texts(".event .clip")[-3:] == ['"The end."', "finish: stop", "done"]
    for left in ("403", "103"):
        tab.click("#panel .more", f"{left} left out")
    assert (len(tab.texts(".event")), tab.texts("#panel .more")) == (703, [])
    assert tab.texts(".event .clip")[-1] == "done"


def test_hidden_characters_are_named(tab, mock, inspect):
    send(mock, question("pay \u202e001\u200b"))
    inspect()
    has(tab, f"{USER} .control", "U+202E", "U+200B")
    has(tab, ".row .asked", "pay <U+202E>001<U+200B>")


def test_a_reply_that_goes_wrong_is_not_called_answered(tab, mock, inspect):
    faults = [{"end_after": 2}, {"disconnect_after": 0}, {"error_after": 2}, {"malformed_after": 2}, None]
    mock.load({"replies": [{"pieces": ["a", "b", "c"], "fault": fault} for fault in faults]})
    for _ in faults:
        receive(mock, question("Hi", stream=True))
    inspect()
    has(tab, ".row.good .number", "#5")
    for number, title in enumerate(["Cut off", "Cut off", "Error", "Malformed", "Answered"], 1):
        view(tab, number)
        has(tab, ".verdict strong", title)
    view(tab, 2)
    tab.press("2")
    has(tab, "#panel", "The stream ended before its first event.")


def test_a_hang_is_shown_while_it_lasts(tab, mock, inspect):
    paced = {"pieces": ["a", "b", "c"], "stream": {"chunk_delay": 0.05}, "fault": {"hang_after": 3}}
    mock.load({"replies": [paced, {"fault": {"hang": True}}]})
    inspect("#view=stream")
    with sdk(mock).chat.completions.create(**question("Hi", stream=True)):
        has(tab, ".event .clip", "no content", '"a"', '"b"')
        tab.shows(".verdict", "Hung", "in progress")
        has(tab, ".row.warn .result", "Hung: ab")
    tab.shows(".verdict", "Hung", "the client left")
    first, _, last = tab.run("return [...document.querySelectorAll('.track i')].map((bar) => bar.offsetLeft)")
    assert last > first
    with pytest.raises(Exception, match="timed out"):
        send(mock, question("Hi", stream=True), timeout=0.3)
    has(tab, "#panel", "No response was sent.")
    has(tab, ".verdict strong", "Hung")


class Held(Canned):
    """Sends its last piece only when it is told to."""

    def __init__(self, *pieces):
        super().__init__(*pieces)
        self.go_on = threading.Event()

    def respond(self, request):
        return Answer(200, [(b"content-type", b"text/event-stream")], self._writes())

    async def _writes(self):
        yield b"".join(self.pieces[:-1])
        await asyncio.to_thread(self.go_on.wait, 60)
        yield self.pieces[-1]


def test_fragments_name_their_call_and_an_opened_row_stays_open(tab, mock, inspect):
    calls = [{"name": "left", "pieces": ['{"a":', "1}"]}, {"name": "right", "pieces": ['{"b":', "2}"]}]
    with mock.mount({"replies": [{"tool_calls": calls, "stream": {"interleave": True}}]}) as source:
        stream = send(source, question("Hi", stream=True)).content
    cut = stream.index(b"1}")
    mock.load(held := Held(stream[:cut], stream[cut:]))
    inspect("#view=stream")
    with sdk(mock).chat.completions.create(**question("Hi", stream=True)) as reply:
        tab.shows(".verdict", "Answering")
        tab.click(".event summary", 'call 2 right: {"b":')
        held.go_on.set()
        list(reply)
    tab.shows(".verdict", "Answered")
    tab.shows(".event .clip", "call 1 left: 1}", "call 2 right: 2}")
    tab.shows(".event[open] pre", r"{\"b\":")
    tab.shows(f"{SELECTED}.good", "left(), right()")


def test_a_response_shows_the_stored_turns_that_it_continues(tab, mock, inspect):
    thinking = screenshot.calls("Oslo") | {"reasoning": "Look it up."}
    mock.load({"replies": [thinking, {"pieces": ["It ", "rains."]}]})
    tools = [{"type": "function", **screenshot.TOOLS[0]["function"]}]
    create = partial(sdk(mock).responses.create, model="gpt-5", reasoning={"summary": "auto"})
    first = create(instructions="Be brief.", input="Weather in Oslo?", tools=tools)
    output = {"type": "function_call_output", "call_id": first.output[-1].call_id, "output": "41°F"}
    list(create(previous_response_id=first.id, input=[output], stream=True))
    send(mock, {"model": "gpt-5", "previous_response_id": first.id, "input": "Well?"}, "/v1/responses")
    inspect()
    has(tab, ".row .asked", "Weather in Oslo?", "tool: 41°F", "Well?")
    has(tab, ".call.marked .flaw", "No result answers this call.")
    view(tab, 2)
    has(tab, ".turn.earlier .text", "Weather in Oslo?", "Look it up.", "41°F")
    has(tab, ".replies .text", "It rains.")
    assert tab.texts(".flaw") == []
    tab.press("2")
    tab.shows(".event .clip", "response.created", '"rains."', "finish: stop")
    view(tab, 1)
    has(tab, '.turn[data-role="system"] .text', "Be brief.")
    has(tab, ".replies .call .name", "get_weather")


def test_embeddings_show_their_inputs_and_not_their_numbers(tab, mock, inspect):
    sdk(mock).embeddings.create(model="text-embedding-3-small", input=["red fox", "grey owl"], dimensions=8)
    inspect()
    has(tab, ".turn .text", "red fox", "grey owl", "2 vectors of 8 numbers")
    tab.shows(SELECTED, "embed: red fox · grey owl", "→ 2 vectors of 8 numbers")


def test_everything_from_a_request_stays_text(tab, mock, inspect):
    with mock.mount(ANYTHING) as picture_host:
        url = f"{picture_host.base_url}/picture.png"
        markup = f'<img src="{url}" onerror="document.title=1"></script><b>bold</b>'
        parts = [{"type": "text", "text": markup}, {"type": "image_url", "image_url": {"url": url}}]
        messages = [
            {"role": markup, "content": parts},
            {"role": "assistant", "name": markup, "tool_calls": [call(markup, markup, markup)]},
        ]
        mock.load({"checks": False, "rules": [{"name": markup, "reply": markup}]})
        send(mock, question(markup, stream=True), headers={"x-note": markup})
        body = {"model": markup, markup: markup, "messages": messages}
        send(mock, body, f"/v1/<b>/chat/completions?{markup}")
        inspect("#filter=bold&request=0")
        for number in (1, 2):
            view(tab, number)
            for key in "2341":
                tab.press(key)
                assert tab.run("return document.querySelectorAll('img, #detail b, #rows b').length") == 0
            assert tab.texts(".turn .text")[0] == markup
        tab.shows(".turn .chip", "image_url")
        assert not picture_host.requests


def test_requests_of_any_shape_can_be_viewed(tab, mock, inspect):
    odd = [None, 7, [], {"role": {}, "content": [None, 1, {"type": 2}], "tool_calls": [0, {"function": []}]}]
    bodies = [b"", b"not json", {"messages": odd, "constructor": {"constructor": 1}}]
    for body in bodies:
        send(mock, body)
    chunks = ["data: {\n\n", ": note\n\n", {"choices": [None, {"delta": 3}], "error": 1}]
    mock.load({"replies": [{"chunks": chunks}]})
    send(mock, question("x" * 100_000, stream=True))
    inspect()
    tab.click(".more", "Show all 100,000 characters")
    has(tab, USER, "x" * 100_000)
    for number in range(1, len(bodies) + 2):
        view(tab, number)
        tab.press("2341")
        tab.shows(".verdict", "Refused" if number <= len(bodies) else "Error")


LOWEST_CONTRAST = """
  const light = (colour) => colour.match(/\\d+/g).slice(0, 3).map((v) => ((v / 255 + 0.055) / 1.055) ** 2.4)
    .reduce((sum, v, i) => sum + v * [0.2126, 0.7152, 0.0722][i], 0.05);
  const ground = (node) => {
    const colour = getComputedStyle(node).backgroundColor;
    return colour === "rgba(0, 0, 0, 0)" ? ground(node.parentElement) : colour;
  };
  const ratios = [...document.querySelectorAll("body *:not(script)")]
    .filter((node) => node.checkVisibility() && node.firstChild?.nodeType === 3)
    .map((node) => light(getComputedStyle(node).color) / light(ground(node)));
  return [light(ground(document.body)), Math.min(...ratios.map((ratio) => Math.max(ratio, 1 / ratio)))];
"""
CHOOSE_SCHEME = """
  window.dark ??= [...document.styleSheets[0].cssRules].find((rule) => rule.conditionText?.includes("dark"));
  dark.media.mediaText = arguments[0] ? "all" : "not all";
"""


def test_on_a_phone_everything_fits_and_is_legible_in_both_schemes(tab, mock, inspect):
    unplayed = [
        {"name": f"rule {number}", "when": {"user": f"{number}"}, "reply": "a"} for number in range(40)
    ]
    mock.load({"rules": screenshot.SCRIPT["rules"] + unplayed})
    screenshot.make_traffic(mock)
    inspect()
    tab.shows(".call.marked", "Lima")
    tab.resize(390, 780)
    tab.click("#unplayed summary")
    for part in ('[id="request-default/4"]', SELECTED, "#unplayed li", ".verdict strong"):
        assert in_view(tab, part), part
    assert tab.run("return [document.body, detail].every((box) => box.scrollWidth <= box.clientWidth)")
    for dark in (False, True):
        tab.run(CHOOSE_SCHEME, dark)
        brightness, lowest_contrast = tab.run(LOWEST_CONTRAST)
        assert (brightness < 0.5) == dark and lowest_contrast >= 4.5
