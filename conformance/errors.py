"""The one error that ends a command with exit code 2, and the wording for a name that nothing has."""

from collections.abc import Iterable

from mockserver.documents import did_you_mean


class NothingMeasured(Exception):
    """The command cannot do its job. The message is for the user, and says why."""


def unknown(what: str, name: str, known: Iterable[str]) -> str:
    return f"unknown {what} {name!r}. {did_you_mean(name, sorted(known))}".strip()
