"""A request as a command to run again, and as a rule to paste into a script."""

import json
import re
from shlex import quote
from textwrap import indent
from typing import Any
from urllib.parse import quote as quote_path

import yaml

from mockserver.apis import vendor_for
from mockserver.cassettes.converting import rule_for
from mockserver.cassettes.headers import useful_headers
from mockserver.cassettes.interaction import Interaction
from mockserver.cassettes.yaml_text import to_yaml
from mockserver.core.exchange import Request
from mockserver.core.secrets import REDACTED
from mockserver.core.transcript import STORED
from mockserver.server.entry import Entry

_NOT_COPIED = re.compile(
    r"host|connection|content-length|transfer-encoding|accept-encoding|expect|x-stainless-.*"
)
# Pasted control characters would be keystrokes. Surrogates stand for bytes that are not UTF-8.
_UNSAFE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\udc80-\udcff]")
_ARGUMENT_BYTES = 16_000  # well within what any system lets a program be given


def as_curl(entry: Entry, root: str) -> str:
    """For a POSIX shell. The body is sent byte for byte."""
    path, mark, query = entry.path.partition("?")
    method = "--head" if entry.method == "HEAD" else f"-X {quote(entry.method)}"
    words = [f"curl -sS -N -g {method} {quote(root + quote_path(path) + mark + query)}"]
    sent = [(name.encode("latin-1"), b"") for name in entry.headers]
    vendor = vendor_for(Request(entry.method, path, query, sent, b""))
    for name, value in entry.headers.items():
        if name in vendor.key_headers:
            words.append(f'-H "{name}: {vendor.key_headers[name]}${vendor.key_variables[0]}"')
        elif value != REDACTED and not _NOT_COPIED.fullmatch(name):
            text = _UNSAFE.sub(" ", value.encode("latin-1").decode(errors="replace"))
            words.append(f"-H {quote(f'{name}: {text}')}")
    body, piped = entry.raw.decode(errors="surrogateescape"), ""
    if len(entry.raw) > _ARGUMENT_BYTES or _UNSAFE.search(body):
        spelled = _UNSAFE.sub(_in_octal, body.replace("\\", "\\\\"))
        piped = f"printf %b {quote(spelled)} | "  # the shell's own command, so no limit on arguments applies
        words.append("--data-binary @-")
    elif body:
        words.append(f"--data-raw {quote(body)}")
    return piped + " \\\n  ".join(words)


def _in_octal(found: re.Match[str]) -> str:
    return "".join(f"\\0{byte:03o}" for byte in found[0].encode(errors="surrogateescape"))


def as_rule(entry: Entry, earlier: list[Entry], script_text: str) -> str | None:
    """Text to paste into the script. None when no rule answers such a request."""
    continues = any(turn.role == STORED for turn in entry.transcript)
    rule = rule_for(_recorded(entry), map(_recorded, earlier) if continues else ())
    if rule is None:
        return None
    if entry.outcome != "answered" or _is_unfinished(entry):
        rule["reply"] = "Write the reply here."
    elif not entry.status:
        rule["reply"] = {"fault": {"hang": True}}
    elif entry.hung:
        rule["reply"]["fault"] = {"hang_after": rule["reply"]["fault"]["disconnect_after"]}
    return _in_the_style_of(script_text, rule)


def _in_the_style_of(script_text: str, rule: dict[str, Any]) -> str | None:
    """The rule as an item of the script's `rules`, with that key too if the script lacks it.

    Within braces or brackets, the text is for the place just after the opening one.
    """
    try:
        root = yaml.compose(script_text.replace("\t", " "), yaml.SafeLoader)
    except yaml.YAMLError:  # JSON allows a few characters that YAML does not
        root = yaml.MappingNode("", [], flow_style=True)
    if not isinstance(root, yaml.MappingNode):  # the mount has no script file
        return to_yaml([rule])
    rules = next((value for key, value in root.value if key.value == "rules"), None)
    if (rules or root).flow_style:
        try:
            item = json.dumps(rule, ensure_ascii=False)
        except TypeError:  # JSON cannot hold a binary reply
            return None
        return (item if rules else f'"rules": [{item}]') + ("," if (rules or root).value else "")
    column = (rules or root).start_mark.column
    return indent(to_yaml([rule] if rules else {"rules": [rule]}), " " * column)


def _is_unfinished(entry: Entry) -> bool:
    """Whether the reply had more to send. A copy of its first part would be a fault that nobody scripted."""
    if entry.hung or not entry.status or entry.ending in ("complete", "disconnect"):
        return False
    return not (entry.streamed and (reply := entry.reply) and reply.done)


def _recorded(entry: Entry) -> Interaction:
    headers = useful_headers(entry.response_headers.items())
    severed = entry.hung or entry.ending == "disconnect"
    status, body = entry.status or 200, entry.response_bytes
    return Interaction(entry.method, entry.path, entry.raw, status, headers, body, severed=severed)
