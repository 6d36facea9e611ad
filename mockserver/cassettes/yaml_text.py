"""YAML for people to read and diff: text with line breaks as blocks, tuples on one line."""

import re
from typing import Any

import yaml

# Unicode line breaks do not survive a block, and YAML readers disagree on which bare words are text.
_NEEDS_QUOTES = re.compile(
    r"[\x85\u2028\u2029]|\A(?:[-+.\d][-+.\de]*|yes|no|on|off|true|false|null)\Z", re.IGNORECASE
)


class _Dumper(getattr(yaml, "CSafeDumper", yaml.SafeDumper)):  # type: ignore[misc]
    def text(self, value: str) -> Any:
        style = '"' if _NEEDS_QUOTES.search(value) else "|" if "\n" in value else None
        return self.represent_scalar("tag:yaml.org,2002:str", value, style)

    def row(self, values: tuple[Any, ...]) -> Any:
        return self.represent_sequence("tag:yaml.org,2002:seq", values, flow_style=True)

    def ignore_aliases(self, data: Any) -> bool:
        return True  # texts are joined into one file, where anchor names would repeat


_Dumper.add_representer(str, _Dumper.text)
_Dumper.add_representer(tuple, _Dumper.row)


def to_yaml(tree: Any) -> str:
    text: str = yaml.dump(tree, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=110)
    return text.removesuffix("...\n") if text.endswith("\n...\n") else text


def readable(body: bytes) -> str | bytes:
    """Text where possible; YAML writes bytes as base64."""
    try:
        return body.decode()
    except UnicodeDecodeError:
        return body
