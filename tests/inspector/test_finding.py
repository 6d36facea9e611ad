"""The list, its filters and the address."""

import subprocess
import sys
from contextlib import contextmanager

import httpx2
from selenium.webdriver import Keys

from mockserver import MockServer, limits
from mockserver.core.exchange import URL_HEADER
from mockserver.server.inspector import feed
from tests.cassettes.helpers import KEY, question, send
from tests.inspector.helpers import ANYTHING, SELECTED, USER, has, in_view

CHOSEN_TAB = '[role="tab"][aria-selected="true"]'


@contextmanager
def serving(*arguments):
    command = [sys.executable, "-m", "mockserver", "serve", "--quiet", *map(str, arguments)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process.stdout.readline().strip().partition("=")[2].removesuffix("/v1")
        finally:
            process.kill()


def test_the_root_leads_to_the_page_where_requests_appear(tab, mock):
    assert send(mock, None, "/favicon.ico", "GET").status_code == 204
    tab.open(f"{mock.origin}/")
    tab.shows("#detail", f"OPENAI_BASE_URL={mock.base_url}")
    for text in ("first", "second"):
        send(mock, question(text))
        has(tab, USER, text)
    has(tab, ".row .asked", "first", "second")
    tab.shows(".verdict", "Answered", "by anything")
    tab.shows(".replies", "Hello")
    tab.press("3")
    tab.shows(".pairs", "authorization")
    assert KEY not in tab.driver.page_source
    assert (len(mock.requests), mock.problems) == (2, [])


def test_a_reload_keeps_the_filters_the_view_and_the_request(tab, mock, inspect):
    for text, temperature in [("red one", 9), ("red two", 9), ("red three", 1), ("blue", 9)]:
        send(mock, question(text, temperature=temperature))
    inspect()
    tab.click(".row", "red three")
    tab.press("p", "3", "/red", Keys.ENTER)  # the chosen request no longer fits
    for key, asked in [("", "red two"), ("k", "red one")]:
        has(tab, ".row .asked", "red one", "red two")
        tab.press(key)
        tab.shows("#panel", asked)
        tab.driver.refresh()
        has(tab, ".row .asked", "red one", "red two")
        has(tab, CHOSEN_TAB, "Request")
        tab.shows("#panel", asked)
        assert tab.find("#filter").get_property("value") == "red"
        assert tab.find("#problems").get_attribute("aria-pressed") == "true"


def test_a_link_opens_its_own_request_or_says_why_not(tab, mock, inspect, monkeypatch):
    send(mock, question("one"))
    inspect()
    has(tab, USER, "one")
    link = tab.driver.current_url
    tab.driver.refresh()
    send(mock, question("two"))
    has(tab, USER, "two")  # a reload goes on following
    tab.open(link)
    has(tab, USER, "one")
    inspect("#mount=default&request=2")
    has(tab, USER, "two")
    for fragment, reason in [
        ("request=default/9", "no request #9"),
        ("request=nowhere/1", "Its mount has ended"),
        ("request=default/1&run=other", "before the mock last started"),
    ]:
        inspect(f"#{fragment}")
        tab.shows(".empty", "This request is not here", reason)
    monkeypatch.setattr(limits, "JOURNAL_BYTES", 1)
    send(mock, question("three"))
    tab.open("about:blank")
    tab.open(link)
    tab.shows(".empty", "dropped request #1")
    has(tab, "#count", "1 request; 2 older dropped")
    assert tab.texts(SELECTED) == []


def test_the_filter_reads_text_as_people_do_in_every_mount(tab, mock, inspect):
    both = {
        "pieces": ["Let me ch", "eck."],
        "tool_calls": [{"name": "read", "arguments": {"at": r"D:\logs"}}],
    }
    with mock.mount({"replies": [both]}, label="tests/test_files.py::test_read") as other:
        send(mock, question('Order a "blue widget" now'))
        send(mock, question(r"Clean C:\temp"))
        send(mock, question("Grüße"))  # sent as \u escapes
        send(mock, question("one line\r\n  and the next"))
        send(other, question("elsewhere", stream=True))
        inspect()
        for wanted, asked in [
            ('a "blue widget"', 'Order a "blue widget" now'),
            ("me check", "elsewhere"),
            (r"c:\temp", r"Clean C:\temp"),
            (r"D:\logs", "elsewhere"),
            ("line and the", "one line<CR> and the next"),
            ("GRÜ", "Grüße"),
            ("test_read", "elsewhere"),
        ]:
            tab.fill("#filter", wanted)
            has(tab, ".row .asked", asked)
        has(tab, ".row .below small", "→ Let me check. · read()", "test_read")
        tab.choose("#mounts", "default")
        tab.shows(".empty", "No request fits")
        tab.click("#elsewhere", "1 more in other mounts")
        has(tab, USER, "elsewhere")


def test_the_page_follows_the_newest_request_even_of_a_mount_that_has_ended(tab, mock, inspect):
    with mock.mount(ANYTHING) as older, mock.mount(ANYTHING) as newer:
        send(newer, question("to the newer"))
        inspect()
        has(tab, USER, "to the newer")
        send(older, question("to the older"))
        has(tab, USER, "to the older")
    with mock.mount(ANYTHING, label="test_brief") as brief:
        send(brief, question("last words"))
    has(tab, USER, "last words")
    tab.until(lambda: "test_brief · 1 request · ended" in tab.find("#mounts").get_property("textContent"))
    tab.click(".row", "to the newer")
    send(mock, question("later"))
    has(tab, "#count", "4 requests")
    has(tab, USER, "to the newer")
    tab.choose("#mounts", brief.id)
    has(tab, ".row .asked", "last words")


def test_rules_that_have_not_answered_are_listed_by_name(tab, mock, inspect):
    rules = [
        {"name": "greeting", "when": {"user": "Hi"}, "reply": "Hello"},
        {"name": "farewell", "when": {"user": "Bye"}, "reply": "Bye"},
        {"when": {"user": "Help"}, "reply": "No"},
        {"name": "counting", "replies": ["1", "2"]},
    ]
    mock.load({"rules": rules})
    inspect()
    tab.click("#unplayed summary", "Not yet played: 5")
    for text in ("Hi", "Count"):
        send(mock, question(text))
    has(tab, "#unplayed li", "farewell (rules[1])", "rules[2]", "counting (rules[3].replies[1])")
    assert mock.unused_replies == ["rules[3].replies[1]"]


def test_a_long_list_by_keyboard(tab, mock, inspect, monkeypatch):
    monkeypatch.setattr(feed, "_PAGE_SECONDS", 0.01)  # so that it takes several pages
    for number in range(1, 401):
        send(mock, question(f"question {number}.", temperature=9 if number == 200 else 1))
    inspect()
    has(tab, USER, "question 400.")
    assert len(tab.texts(".row")) < 40
    keys = [("k", 399), (Keys.HOME, 1), (Keys.DOWN, 2), ("p", 200), ("p" + Keys.END, 400)]
    for key, number in keys:
        tab.press(key)
        has(tab, f"{SELECTED} .number", f"#{number}")
        assert in_view(tab, SELECTED)
    tab.press("/QUESTION 77.", Keys.ENTER)
    has(tab, "#count", "1 of 400 requests")
    has(tab, USER, "question 77.")
    tab.press(Keys.TAB * 4, Keys.LEFT)
    has(tab, CHOSEN_TAB, "Response")
    assert tab.focused.text == "Response"


def test_loosening_the_filter_keeps_the_place(tab, mock, inspect, monkeypatch):
    monkeypatch.setattr(feed, "_PAGE_SECONDS", 0.005)
    for number in range(1, 121):
        send(mock, question(f"question {number}."))
    inspect()
    has(tab, USER, "question 120.")
    for typed, found in [("question 77.", "question 77."), ("absent", "No request fits")]:
        tab.press("/", typed)
        tab.shows("#detail", found)
        tab.press(Keys.ENTER, "/", Keys.BACKSPACE, Keys.ENTER)
        has(tab, "#count", "120 requests")
        has(tab, f"{SELECTED} .number", "#77")
        tab.until(lambda: in_view(tab, SELECTED))


def test_the_page_says_whether_it_follows_and_end_works_after_a_button(tab, mock, inspect):
    for text in ("first", "x" * 5000, "last"):
        send(mock, question(text))
    inspect()
    has(tab, "#follow", "Following the newest")
    for button in ("#copy-curl", "#tab-0", "#panel .more"):
        tab.click(".row", "xxx")
        has(tab, "#follow", "Follow the newest")
        tab.click(button)
        tab.press(Keys.END)
        has(tab, USER, "last")
        has(tab, "#follow", "Following the newest")
    tab.click("#follow")
    send(mock, question("later"))
    has(tab, "#count", "4 requests")
    has(tab, USER, "last")
    tab.click("#follow")
    has(tab, USER, "later")


def test_the_url_that_the_app_named_is_shown_and_found(tab, mock, inspect):
    url = "https://api.example.test/openai/v1/chat/completions"
    send(mock, question("named"), headers={URL_HEADER: url})
    send(mock, question("direct"))
    inspect("#filter=example.test")
    has(tab, ".title h2", f"POST {url}")
    has(tab, ".row .origin", "api.example.test")


def test_the_page_outlives_the_server_and_follows_the_next(tab, mock, inspect):
    for text in ("first", "before"):
        send(mock, question(text))
    inspect()
    tab.until(lambda: any("exchange/default/1" in url for url in tab.fetched))
    mock.close()
    has(tab, "#connection", "Offline")
    tab.click(".row", "first")
    has(tab, USER, "first")
    with MockServer(ANYTHING, port=httpx2.URL(mock.origin).port) as again:
        send(again, question("after"))
        has(tab, ".row .asked", "after")
        has(tab, USER, "after")
        has(tab, "#connection", "Live")


def test_a_failed_reload_and_a_wrong_token_are_shown(tab, tmp_path):
    script = tmp_path / "script.yaml"
    script.write_text("replies: [Hi]\n")
    with serving(script, "--port", 0, "--token", "open-sesame") as origin:
        assert httpx2.get(f"{origin}/_mock/inspector/rows", trust_env=False).status_code == 401
        tab.open(f"{origin}/?token=open-sesame")
        has(tab, "#connection", "Live")
        script.write_text("replys: [Hi]\n")
        tab.shows("#alerts", "did not reload", "script.yaml", "replys")
        script.write_text("replies: [Hi, Bye]\n")
        has(tab, "#unplayed summary", "Not yet played: 2")
        assert tab.text("#alerts") == ""
        tab.run("history.replaceState(null, '', '?token=stale')")
        has(tab, "#connection", "Wrong token")
        tab.shows("#alerts", "?token=TOKEN")
