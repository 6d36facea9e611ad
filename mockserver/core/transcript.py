"""A request's conversation, as it is shown to people."""

from dataclasses import dataclass, field

STORED = (
    "stored"  # the role of a turn that stands for earlier ones. Its text is the id that they are kept under.
)
REFERENCES = (STORED, "item_reference")  # the roles of turns whose content is not in the request


@dataclass
class Call:
    id: str
    name: str
    arguments: str
    custom: bool = False  # its arguments are free text, not JSON


@dataclass
class Turn:
    path: str  # where it stands in the request, such as `messages[2]`
    role: str  # `tool` for a call's result; the type of an item that has no speaker, such as `reasoning`
    text: str = ""
    name: str | None = None
    calls: list[Call] = field(default_factory=list)
    call_id: str | None = None  # the call that a result answers
    attachments: list[str] = field(default_factory=list)  # the type of each part that is not text
    once: bool = False  # a request that continues this one does not inherit it
