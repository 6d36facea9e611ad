"""How each fault damages a reply, and the healthy replies to compare it with. An Editor knows the format."""

import json
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from mockserver.core.change import Control, Damage, Edited, HttpReply
from mockserver.core.cutting import inside_last_value
from mockserver.core.editing import EditableCall, Editor
from mockserver.core.exchange import Ending, parse_body

Edit = Callable[[Editor], None]

REFUSAL = "I'm sorry, I can't help with that."


def cut(reply: Editor) -> None:
    reply.cut()


def cut_with_error(reply: Editor) -> None:
    reply.cut()
    reply.fail()


def token_limit(reply: Editor) -> None:
    reply.finish("length")


def content_filter(reply: Editor) -> None:
    reply.finish("content_filter")


def in_text(ending: Edit, reply: Editor, edited: Edited) -> Damage | None:
    """Half of the text, and then this ending."""
    text, is_cut = reply.text, ending in (cut, cut_with_error)
    if reply.calls or len(text) < 2 or (is_cut and reply.body is not None):
        return None
    is_json = isinstance(_parsed(text), dict | list)
    left = text[: (is_json and inside_last_value(text)) or _halfway(text)]

    def controls() -> Iterator[Control]:
        # Cut JSON is no whole reply, and an app that refuses it has noticed.
        said = _mended(text) if is_json or "{" in left or reply.options.wants_json else left
        if said:
            summary = f"said only {'...' * (len(said) > 80) + said[-80:]!r}"
            yield from _controls(edited, _saying(said), summary, is_cut)
        if is_cut:  # Many apps read only the end of a stream.
            yield from _nothing(edited)

    return Damage(edited(_saying(left), ending), controls)


def in_arguments(ending: Edit | None, reply: Editor, edited: Edited) -> Damage | None:
    """A call's arguments stop inside their last value. With no ending, the reply goes on as usual."""
    if ending is cut and reply.body is not None:
        return None
    calls = reply.calls
    free = [
        call for call in calls if _takes_json(reply, call.name) and (ending or not reply.is_strict(call.name))
    ]
    found = next(((call, mended) for call in free if (mended := _mended(call.arguments))), None)
    if found is None:
        return None
    call, mended = found
    place = calls.index(call)

    def calling(arguments: str) -> Edit:
        return _calling(
            [*calls[:place], EditableCall(call.name, arguments), *(() if ending else calls[place + 1 :])]
        )

    def controls() -> Iterator[Control]:
        yield from _controls(edited, calling(mended), _called(call.name, mended), ending is cut)
        if not _required(reply, call.name):  # An app may fall back on no arguments, and so on the defaults.
            yield from _controls(edited, calling("{}"), _called(call.name, "{}"), ending is cut)
        if ending:  # An app that waits for the usual finish drops the call.
            yield from _nothing(edited)

    left = calling(call.arguments[: inside_last_value(call.arguments)])
    return Damage(edited(left, ending) if ending else edited(left), controls)


def between_calls(reply: Editor, edited: Edited) -> Damage | None:
    calls = reply.calls
    if len(calls) < 2 or reply.body is not None:
        return None
    first = _calling(calls[:1])
    return Damage(
        edited(first, lambda each: each.cut(inside=False)),
        lambda: [*_controls(edited, first, _called(*calls[0]), True), *_nothing(edited)],
    )


def unknown_tool(reply: Editor, edited: Edited) -> Damage | None:
    calls, offered = reply.calls, reply.options.tool_names
    if not calls or calls[0].name not in offered or not reply.may_invent_tools:
        return None
    name = "lookup_information"
    while name in offered:
        name += "_2"
    return Damage(
        edited(_calling([EditableCall(name, calls[0].arguments), *calls[1:]])), partial(_nothing, edited)
    )


def missing_argument(reply: Editor, edited: Edited) -> Damage | None:
    calls = reply.calls
    for place, call in enumerate(calls):
        arguments = _parsed(call.arguments)
        if not isinstance(arguments, dict) or reply.is_strict(call.name):
            continue
        if given := [key for key in arguments if key in _required(reply, call.name)]:
            del arguments[given[0]]
            calls[place] = EditableCall(call.name, json.dumps(arguments, ensure_ascii=False))
            return Damage(edited(_calling(calls)), partial(_nothing, edited))
    return None


def refusal(reply: Editor, edited: Edited) -> Damage | None:
    if reply.calls or not reply.text or reply.options.output_schema is None:
        return None
    return Damage(edited(lambda each: each.say_only(None, REFUSAL), _finish), partial(_nothing, edited))


def interrupted(ending: Ending, reply: Editor, edited: Edited) -> Damage | None:
    """The connection fails halfway through whatever the reply says."""
    if reply.body is not None:
        whole = edited()
        half = replace(whole, body=whole.body[: len(whole.body) // 2], ending=ending)
        return Damage(half, partial(_nothing, edited)) if ending is Ending.DISCONNECT else None
    short = in_text(cut, reply, edited) or in_arguments(cut, reply, edited)
    short = short or Damage(edited(cut), partial(_nothing, edited))
    return replace(short, reply=replace(short.reply, ending=ending))


def http_error(status: int, reply: Editor, edited: Edited) -> Damage:
    """What the healthy reply's headers say of limits and retries would contradict the error."""
    stale = (b"content-type", b"retry", b"ratelimit")
    headers = [header for header in edited().headers if not any(word in header[0].lower() for word in stale)]
    error = HttpReply(status, [*headers, (b"content-type", b"application/json")], reply.error_body(status))
    return Damage(error, partial(_nothing, edited))


def prompt_too_long(reply: Editor, edited: Edited) -> Damage | None:
    return None if reply.truncates else http_error(400, reply, edited)


def _controls(edited: Edited, same: Edit, summary: str, is_cut: bool) -> Iterator[Control]:
    whole = edited(same, _finish)
    # An app that shows token counts has none to show after a cut, and that alone is not noticing.
    if is_cut and (uncounted := edited(same, _finish, _drop_usage)) != whole:
        yield Control(uncounted, summary)
    yield Control(whole, summary)


def _nothing(edited: Edited) -> list[Control]:
    """An empty text, and no text at all where the API tells the two apart."""
    empties = (edited(partial(_say_only, text), _finish) for text in ("", None))
    return [Control(each, "said nothing", empty=True) for each in dict.fromkeys(empties)]


def _saying(text: str) -> Edit:
    return lambda reply: reply.set_text(text)


def _calling(calls: list[EditableCall]) -> Edit:
    return lambda reply: reply.set_calls(calls)


def _say_only(text: str | None, reply: Editor) -> None:
    reply.say_only(text)


def _finish(reply: Editor) -> None:
    reply.finish()


def _drop_usage(reply: Editor) -> None:
    reply.drop_usage()


def _called(name: str, arguments: str) -> str:
    return f"called only {name}({arguments[:200]})"


def _takes_json(reply: Editor, name: str) -> bool:
    return not any(tool.custom for tool in reply.options.tools if tool.name == name)


def _required(reply: Editor, name: str) -> list[Any]:
    """A tool that the request does not describe is taken to require something."""
    schemas = [parse_body(tool.schema or b"{}") for tool in reply.options.tools if tool.name == name]
    required = schemas[0].get("required") if schemas and isinstance(schemas[0], dict) else [None]
    return required if isinstance(required, list) else []


def _halfway(text: str) -> int:
    """The end of a word, if there are several."""
    middle = len(text) // 2
    space = text.rfind(" ", 0, middle + 1)
    return space if text[: max(space, 0)].strip() else middle


def _parsed(text: str) -> Any:
    return parse_body(text.encode())


def _mended(text: str) -> str | None:
    """JSON cut inside its last value and closed, as a lenient parser would."""
    end = inside_last_value(text) if isinstance(_parsed(text), dict | list) else None
    if not end:
        return None
    closers: list[str] = []
    in_string = escaped = False
    for character in text[:end]:
        if in_string:
            in_string, escaped = escaped or character != '"', not escaped and character == "\\"
        elif character in "{[":
            closers.append("}" if character == "{" else "]")
        elif character in "}]":
            closers.pop()
        else:
            in_string = character == '"'
    return text[:end] + '"' * in_string + "".join(reversed(closers))
