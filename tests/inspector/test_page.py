"""The inspector in a real browser, against a real mock."""

import json
import os
import shutil
import subprocess
import sys

import httpx2
import openai
import pytest

from mockserver import MockServer
from tests.cassettes.helpers import KEY, answer, cassette, question, said, sdk, send
from tests.inspector import screenshot

expect = pytest.importorskip("playwright.sync_api").expect
expect.set_options(timeout=15_000)

ANYTHING = {"rules": [{"name": "anything", "reply": "Hello"}]}


@pytest.fixture
def mock():
    with MockServer(ANYTHING) as running:
        yield running


@pytest.fixture
def inspect(page, mock):
    """Opens the page. At the end, it has thrown nothing and fetched nothing but the mock's own routes."""
    failures, fetched = [], []
    page.on("pageerror", lambda error: failures.append(error))
    page.on("console", lambda line: "Content Security Policy" in line.text and failures.append(line.text))
    page.on("request", lambda request: fetched.append(request.url))
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    yield lambda suffix="": page.goto(f"{mock.origin}/_mock/{suffix}")
    assert failures == []
    assert [url for url in fetched if not url.startswith(f"{mock.origin}/_mock/")] == []


def selected(page):
    return page.locator('.row[aria-selected="true"]')


def copied(page, what):
    page.get_by_role("button", name=f"Copy as {what}").click()
    expect(page.locator("#toast")).to_contain_text(what)
    return page.evaluate("navigator.clipboard.readText()")


def test_requests_appear_as_they_arrive(page, mock, inspect):
    inspect()
    expect(page.locator("#detail")).to_contain_text(f"OPENAI_BASE_URL={mock.base_url}")
    for text in ("first", "second"):
        send(mock, question(text))
        expect(page.locator('.turn[data-role="user"]')).to_contain_text(text)
    expect(page.locator(".row")).to_have_count(2)
    expect(page.locator(".verdict")).to_contain_text("by anything")
    expect(page.locator(".reply")).to_contain_text("Hello")
    page.keyboard.press("3")
    expect(page.locator(".pairs")).to_contain_text("authorization")
    assert KEY not in page.content()


def test_a_tool_loop_shows_its_pairs_its_refusal_and_its_miss(page, mock, inspect):
    mock.load(screenshot.SCRIPT | {"stream": {}})
    screenshot.make_traffic(mock)
    inspect()
    expect(page.locator(".verdict")).to_contain_text("unanswered_tool_call")
    expect(page.locator(".call", has_text="Oslo").locator(".outcome")).to_have_text("41°F, rain")
    expect(page.locator(".call.blamed")).to_contain_text("Lima")
    page.locator("#request-4").click()
    expect(page.locator(".reply .call pre")).to_have_text(['{"location": "Oslo"}', '{"location": "Lima"}'])
    page.locator("#request-3").click()
    expect(page.locator(".verdict")).to_contain_text("No match")
    expect(page.locator(".verdict code").last).to_have_text(mock.requests[2].field)


def test_a_replay_miss_marks_the_message_that_differs(page, mock, inspect, tmp_path):
    mock.load(cassette(tmp_path, said("Weather in Oslo?", "Rain")))
    send(mock, question("Weather in Lima?"))
    inspect()
    expect(page.locator(".verdict code")).to_have_text(["chat.yaml #1", "messages[0].content"])
    expect(page.locator(".blamed")).to_have_text("Weather in Lima?")
    expect(page.locator("#unused summary")).to_have_text("Not yet played: 1")


def test_a_stream_is_followed_while_open_on_a_time_line(page, mock, inspect):
    mock.load(
        {
            "replies": [
                {"pieces": ["a", "b", "c"], "stream": {"chunk_delay": 0.05}, "fault": {"hang_after": 3}}
            ]
        }
    )
    inspect()
    with sdk(mock).chat.completions.create(**question("Hi", stream=True)):
        page.get_by_role("tab", name="Stream").click()
        expect(page.locator(".event .clip")).to_have_text(["role: assistant", '"a"', '"b"'])
        expect(page.locator(".verdict")).to_contain_text("in progress")
    expect(page.locator(".verdict")).to_contain_text("the client left")
    bars = [bar.bounding_box() for bar in page.locator(".track i").all()]
    assert bars[2]["x"] > bars[1]["x"]
    page.locator(".event summary").last.click()
    expect(page.locator(".event pre").last).to_contain_text("chat.completion.chunk")


def test_everything_from_a_request_stays_text(page, mock, inspect):
    with mock.mount(ANYTHING) as picture_host:
        url = f"{picture_host.base_url}/picture.png"
        markup = f'<img src="{url}" onerror="document.title=1"></script><b>bold</b>'
        call = {"id": markup, "type": "function", "function": {"name": markup, "arguments": markup}}
        parts = [{"type": "text", "text": markup}, {"type": "image_url", "image_url": {"url": url}}]
        messages = [
            {"role": markup, "content": parts},
            {"role": "assistant", "name": markup, "tool_calls": [call]},
        ]
        mock.load({"checks": False, "rules": [{"name": markup, "reply": markup}]})
        send(mock, question(markup, stream=True), headers={"x-note": markup})
        send(
            mock,
            {"model": markup, markup: markup, "messages": messages},
            f"/v1/<b>/chat/completions?{markup}",
        )
        inspect()
        for number in (1, 2):
            page.locator(f"#request-{number}").click()
            for view in "2341":
                page.keyboard.press(view)
                assert page.locator("img, #detail b, #rows b").count() == 0
            expect(page.locator(".turn .text").first).to_have_text(markup)
        expect(page.locator("#panel")).to_contain_text("image_url")
        assert not picture_host.requests


def test_requests_of_any_shape_can_be_viewed_and_copied(page, mock, inspect):
    odd = [None, 7, [], {"role": {}, "content": [None, 1, {"type": 2}], "tool_calls": [0, {"function": []}]}]
    bodies = [
        b"",
        b"not json",
        b"[1]",
        {"messages": "text"},
        {"messages": odd, "constructor": {"constructor": 1}},
    ]
    for body in bodies:
        send(mock, body)
    mock.load(
        {
            "replies": [
                {"chunks": ["data: {\n\n", ": note\n\n", {"choices": [None, {"delta": 3}], "error": 1}]}
            ]
        }
    )
    send(mock, question("x" * 100_000, stream=True))
    inspect()
    page.get_by_role("button", name="Show all 100,000 characters").click()
    expect(page.locator('.turn[data-role="user"] .text')).to_have_text("x" * 100_000)
    for number in range(len(bodies) + 1, 0, -1):
        expect(selected(page)).to_have_id(f"request-{number}")
        for key in "2341crk":
            page.keyboard.press(key)


@pytest.mark.skipif(sys.platform == "win32" or not shutil.which("curl"), reason="needs sh and curl")
@pytest.mark.parametrize(
    "body",
    [
        json.dumps(
            question('it\'s $(echo x) `y` \\ "é"\n', seed=2**63 - 1),
            ensure_ascii=False,
            separators=(",", ":"),
        ),
        "@not-a-file",
        "%s \\n \x1b[2J 'raw'",
    ],
)
def test_the_curl_command_sends_the_same_request(page, mock, inspect, body):
    with mock.mount(ANYTHING) as mount:
        send(mount, body.encode(), "/v1/chat/completions?tag=[1]'", headers={"x-note": "it's $HOME"})
        inspect()
        command = copied(page, "curl")
        assert KEY not in command
        assert "\x1b" not in command
        subprocess.run(
            ["sh", "-c", command], check=True, capture_output=True, env=os.environ | {"OPENAI_API_KEY": "k"}
        )
        first, again = mount.requests
    assert (again.raw, again.path, again.headers["x-note"]) == (first.raw, first.path, "it's $HOME")


def test_the_copied_rule_answers_the_request(page, mock, inspect, tmp_path):
    def load_copied():
        (tmp_path / "script.yaml").write_text("rules:\n" + copied(page, "rule"), encoding="utf-8")
        mock.load(tmp_path / "script.yaml")

    request = question('no: "é" #😀\n\x85\u2028- yes')
    mock.load({"replies": [screenshot.calls("Oslo")]})
    send(mock, request | {"stream": True, "tools": screenshot.TOOLS})
    inspect()
    load_copied()
    [call] = (
        sdk(mock).chat.completions.create(**request, tools=screenshot.TOOLS).choices[0].message.tool_calls
    )
    assert (call.function.name, json.loads(call.function.arguments)) == ("get_weather", {"location": "Oslo"})

    with pytest.raises(openai.BadRequestError):
        sdk(mock).chat.completions.create(**question("Unscripted"))
    expect(page.locator(".verdict")).to_contain_text("No match")
    expect(page.locator("#toast")).to_be_empty()
    load_copied()
    assert answer(send(mock, question("Unscripted"))) == "Write the reply here."


def test_without_a_clipboard_the_text_is_shown(page, mock, inspect):
    send(mock, question("Hi"))
    page.add_init_script("delete Navigator.prototype.clipboard")
    inspect()
    page.get_by_role("button", name="Copy as rule").click()
    expect(page.get_by_role("dialog")).to_be_visible()
    assert 'user_contains: "Hi"' in page.get_by_label("Text to copy").input_value()


def test_thousands_of_requests_by_keyboard(page, mock, inspect):
    for number in range(1, 3001):
        send(mock, question(f"question {number}.", **({"temperature": 9} if number == 1500 else {})))
    inspect()
    expect(page.locator("#count")).to_have_text("3,000 requests")
    expect(selected(page)).to_contain_text("question 3000.")
    assert page.locator(".row").count() < 40
    for key, number in [("k", 2999), ("Home", 1), ("ArrowDown", 2), ("p", 1500), ("p", 2), ("End", 3000)]:
        page.keyboard.press(key)
        expect(selected(page)).to_have_id(f"request-{number}")
        expect(selected(page)).to_be_in_viewport()
    page.keyboard.type("/QUESTION 77.\n")
    expect(page.locator("#count")).to_have_text("1 of 3,000 requests")
    expect(page.locator("#requests")).to_be_focused()
    for key in ("Tab", "Tab", "Tab", "ArrowLeft"):
        page.keyboard.press(key)
    expect(page.get_by_role("tab", name="Response", selected=True)).to_be_focused()


def test_a_chosen_request_stays_on_view_and_has_an_address(page, mock, inspect):
    with mock.mount(ANYTHING, label="test_other") as other:
        for mount, text in [(mock, "one"), (mock, "two"), (other, "elsewhere")]:
            send(mount, question(text))
        inspect()
        expect(selected(page)).to_contain_text("elsewhere")
        page.get_by_label("Mount").select_option("default")
        page.locator(".row", has_text="one").click()
        send(mock, question("three"))
        expect(page.locator(".row")).to_have_count(3)
        page.reload()
        expect(selected(page)).to_contain_text("one")
        page.get_by_label("Mount").select_option(other.id)
        expect(selected(page)).to_contain_text("elsewhere")
    expect(page.locator("#mounts option:checked")).to_have_text("test_other · 1 request · unmounted")
    expect(selected(page)).to_contain_text("elsewhere")


def test_the_page_survives_a_restart_of_the_server(page, mock, inspect):
    send(mock, question("before"))
    inspect()
    expect(selected(page)).to_contain_text("before")
    mock.close()
    expect(page.locator("#connection")).to_have_text("Offline")
    with MockServer(ANYTHING, port=httpx2.URL(mock.origin).port) as again:
        send(again, question("after"))
        expect(page.locator(".row")).to_contain_text(["after"])
        expect(page.locator("#connection")).to_have_text("Live")


def test_the_page_passes_on_its_token(page):
    command = [
        sys.executable,
        "-m",
        "mockserver",
        "serve",
        "--port",
        "0",
        "--token",
        "open-sesame",
        "--quiet",
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            origin = process.stdout.readline().strip().partition("=")[2].removesuffix("/v1")
            assert page.request.get(f"{origin}/_mock/scripts").status == 401
            page.goto(f"{origin}/_mock/?token=open-sesame")
            expect(page.locator("#connection")).to_have_text("Live")
        finally:
            process.kill()


CONTRASTS = """() => {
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
}"""


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_text_is_legible_and_fits_in_both_schemes(page, mock, inspect, scheme):
    mock.load(screenshot.SCRIPT | {"stream": {}})
    screenshot.make_traffic(mock)
    page.emulate_media(color_scheme=scheme)
    page.set_viewport_size({"width": 420, "height": 800})
    inspect()
    expect(page.locator(".call")).to_have_count(2)
    brightness, lowest_contrast = page.evaluate(CONTRASTS)
    assert (brightness > 0.5) == (scheme == "light")
    assert lowest_contrast >= 4.5
    assert page.evaluate("[document.body, detail].every((box) => box.scrollWidth <= box.clientWidth)")
