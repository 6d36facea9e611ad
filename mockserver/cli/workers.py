"""`serve --workers`: several processes on one socket. They share nothing, so nothing may need sharing."""

import argparse
from functools import partial
from typing import Any

from mockserver.apis import mock_error
from mockserver.cli.listening import announce, open_listener
from mockserver.cli.program import CommandError
from mockserver.core.exchange import Answer
from mockserver.responders.scripted import ScriptResponder
from mockserver.script.loading import Script, load_script, read_script
from mockserver.server.app import App
from mockserver.server.delivery import Delivery, Receive, Scope, Send
from mockserver.server.mounts import Mounts
from mockserver.server.workers import run_workers
from mockserver.terminal import note

_NOT_SHARED = (
    "With --workers there are no mounts and no journal: processes cannot share them. Use one worker."
)


def serve_with_workers(args: argparse.Namespace) -> int:
    if args.script is None:
        raise CommandError(f"--workers needs a script. {_NOT_SHARED}")
    script = read_script(args.script)
    for warning in script.warnings:
        note(f"warning: {warning}")
    _refuse_state(script)
    with open_listener(args) as listener:
        make_app = partial(_worker_app, script.document.data)
        run_workers(make_app, args.workers, listener, on_start=partial(announce, listener))
    return 0


def _refuse_state(script: Script) -> None:
    for rule in script.book.rules:
        if rule.ordered:
            message = "--workers cannot share the order of 'replies'. Use 'reply', or one worker."
            raise script.document.error((*rule.path, "replies"), message)
    if not isinstance(embeddings := script.settings.embeddings, bool) and embeddings.errors:
        message = "--workers cannot share the order of these errors. Remove them, or use one worker."
        raise script.document.error(("embeddings", "errors"), message)
    if script.settings.seed is not None:
        message = "with --workers each process would repeat the same ids. Remove the seed, or use one worker."
        raise script.document.error(("seed",), message)


def _worker_app(data: dict[str, Any]) -> App:
    app = App(Mounts(ScriptResponder(load_script(data), stateless=True)))
    app.admin = _no_admin
    return app


async def _no_admin(scope: Scope, receive: Receive, send: Send) -> None:
    healthy = Answer(200, [(b"content-type", b"application/json")], [(0, b'{"status":"ok"}')])
    refusal = mock_error(None, 409, "mock_workers", _NOT_SHARED)
    await Delivery(healthy if scope["path"] == "/_mock/health" else refusal).run(receive, send)
