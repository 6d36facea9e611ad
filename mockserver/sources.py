"""From whatever a user names (a script, a recording, a responder) to something that answers."""

import os
from collections.abc import Mapping
from typing import Any

from mockserver.exchange import Responder
from mockserver.script.loading import Script, load_script
from mockserver.script.responder import ScriptResponder

Source = str | os.PathLike[str] | Mapping[str, Any] | Script | Responder | None

_NO_RULES = load_script({})


def responder_for(source: Source) -> Responder:
    if isinstance(source, str | os.PathLike):
        from mockserver.cassettes import Replay, is_cassette

        if is_cassette(source):
            return Replay(source)
    if source is None or isinstance(source, Script | Mapping | str | os.PathLike):
        return ScriptResponder(load_script(_NO_RULES if source is None else source))
    if not isinstance(source, Responder):
        raise TypeError(
            f"Expected a path, or a mapping such as {{'replies': [...]}}; got {type(source).__name__}"
        )
    return source
