"""Several processes on one socket, started and kept alive by uvicorn.

No other module imports uvicorn. This one goes past its documented options in two ways: it uses the
supervisor, and it knows what uvicorn passes to the protocol that `http=` names.
"""

import inspect
import signal
import socket
from collections.abc import Callable
from functools import partial
from typing import Any

import uvicorn
from uvicorn.supervisors import Multiprocess

from mockserver.server.app import App
from mockserver.server.connection import Connection
from mockserver.server.running import BACKLOG, STOP_SIGNALS


def run_workers(
    make_app: Callable[[], App], count: int, listener: socket.socket, on_start: Callable[[], None]
) -> None:
    """Until a signal comes. `make_app` is pickled, and called in each worker."""
    config = uvicorn.Config(
        partial(_start_worker, make_app),
        factory=True,
        workers=count,
        http=_WorkerConnection,
        interface="asgi3",
        lifespan="off",
        ws="none",
        proxy_headers=False,
        backlog=BACKLOG,
        log_config=None,
        log_level="critical",
    )
    arguments: dict[str, Any] = {"sockets": [listener]}
    if "target" in inspect.signature(Multiprocess).parameters:  # older releases do not make their own server
        arguments["target"] = uvicorn.Server(config).run
    supervisor = Multiprocess(config, **arguments)
    on_start()
    supervisor.run()


def _start_worker(make_app: Callable[[], App]) -> App:
    for number in STOP_SIGNALS:  # a worker has nothing to save, so a signal may end it however busy it is
        signal.signal(number, signal.SIG_DFL)
    return make_app()


class _WorkerConnection(Connection):
    def __init__(self, config: uvicorn.Config, **_: object) -> None:
        super().__init__(config.loaded_app, set())
