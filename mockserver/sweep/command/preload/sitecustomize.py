"""Each Python process of a rerun loads this first, through PYTHONPATH. It notes what leaves the process.

It uses only the standard library, since the command's Python may not be ours. `outgoing.py` reads the notes.
"""

from __future__ import annotations

import atexit
import json
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from importlib import import_module
from itertools import count
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

_NOTES = Path(os.environ.get("CHAT_MOCK_OUTGOING", os.devnull))
_KEPT_BYTES = 1 << 16
# We wrap these once the app has loaded them, since gevent and its like must be the first to do so.
_SENDERS = {
    ("socket", "socket"): ("send", "sendall", "sendto"),
    ("ssl", "SSLSocket"): ("send",),
    ("ssl", "SSLObject"): ("write",),
}
# These talk to a store from C, past Python's sockets.
_NATIVE = {
    *("psycopg", "psycopg2", "MySQLdb", "_mysql_connector", "mariadb", "pyodbc", "pymssql", "duckdb", "apsw"),
    *("lmdb", "grpc", "zmq", "confluent_kafka", "pycurl", "uvloop"),
}

_wrapped: set[type] = set()
_connections: WeakKeyDictionary[Any, str] = WeakKeyDictionary()
_numbers = count()


def _note(**note: object) -> None:
    with suppress(OSError), _NOTES.open("ab", buffering=0) as notes:
        notes.write(json.dumps(note).encode() + b"\n")


def _note_file(name: Any, *, appending: bool) -> None:
    path = Path(os.fsdecode(name))
    if path != _NOTES and "__pycache__" not in path.parts:
        with suppress(OSError):
            _note(file=str(path.absolute()), start=path.stat().st_size if appending and path.is_file() else 0)


def _noting(send: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(send)
    def noted(self: Any, data: Any, *args: Any, **kwargs: Any) -> Any:
        connection = _connections.setdefault(self, f"{os.getpid()}-{next(_numbers)}")
        _note(
            data=bytes(memoryview(data))[:_KEPT_BYTES].decode(errors="backslashreplace"),
            connection=connection,
        )
        return send(self, data, *args, **kwargs)

    return noted


def _audit(event: str, args: tuple[Any, ...]) -> None:
    if event == "socket.__new__":
        for (module, name), methods in _SENDERS.items():
            kind = getattr(sys.modules.get(module), name, None)
            if kind and kind not in _wrapped:
                _wrapped.add(kind)
                for method in methods:
                    setattr(kind, method, _noting(getattr(kind, method)))
    elif event == "open" and args[2] & (os.O_WRONLY | os.O_RDWR) and not isinstance(args[0], int):
        _note_file(args[0], appending=bool(args[2] & os.O_APPEND))
    elif event == "os.rename":
        _note_file(args[1], appending=False)
    elif event in ("subprocess.Popen", "os.system", "syslog.syslog"):
        _note(data=repr(args[:2]))


def _watch_sqlite() -> None:
    import sqlite3

    connect = sqlite3.connect

    @wraps(connect)
    def watched(*args: Any, **kwargs: Any) -> Any:
        database = connect(*args, **kwargs)
        database.set_trace_callback(lambda statement: _note(data=statement))
        return database

    sqlite3.connect = sqlite3.dbapi2.connect = watched


def _note_native() -> None:
    for name in sorted(_NATIVE.intersection(sys.modules)):
        _note(native=name)


def _load_the_usual_one() -> None:
    """This module hides any other of its name."""
    here = str(Path(__file__).parent)
    sys.path[:] = [each for each in sys.path if each != here]
    ours = sys.modules.pop(__name__)
    try:
        import_module(__name__)
    except ModuleNotFoundError as error:
        if error.name != __name__:
            raise
    finally:
        sys.modules.setdefault(__name__, ours)


sys.addaudithook(_audit)
atexit.register(_note_native)
with suppress(ImportError):
    _watch_sqlite()
_load_the_usual_one()
