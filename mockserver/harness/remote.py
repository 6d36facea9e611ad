"""The mounts of tests that run in another process, and the verdicts on them."""

import os
from pathlib import Path
from typing import Literal
from urllib.parse import urlsplit

from msgspec.structs import asdict

from mockserver.apis import VENDORS, is_model_request
from mockserver.cassettes import Replay, is_cassette
from mockserver.cassettes.recording.owned import file_name_for, responder_for_test
from mockserver.cassettes.recording.recorder import Recorder
from mockserver.core.draft import Json
from mockserver.core.exchange import URL_HEADER, Answer, Request, Responder
from mockserver.core.secrets import Secret, is_credential
from mockserver.harness import orders
from mockserver.harness.conversation import conversation
from mockserver.harness.mounting import JudgedMount, SharedServer
from mockserver.harness.outcome import verdict
from mockserver.harness.routing import Destination, Router, configured_urls, hosts_in, serves_models
from mockserver.in_process import DUMMY_KEY, Source
from mockserver.redaction import redact
from mockserver.script.loading import read_script
from mockserver.server.mounts import PREFIX
from mockserver.terminal import printable

RECORD_VARIABLE = "CHAT_MOCK_RECORD"

Swept = Literal["no", "first run", "rerun"]

_OPT_OUT = (
    "If this is intended, give useChatMock { allowUnused: true } for a script that is left unused, "
    "or { strict: false } for anything."
)
_OUTSIDE = (
    "These requests had no script. Look for a call that is not awaited, one in beforeAll, "
    "or a test outside useChatMock()."
)


class _Discarding(Responder):
    def respond(self, request: Request) -> Answer:
        return Answer(204, [], [])

    def unused(self) -> list[str]:
        return []


class RemoteTests:
    """`pid` is the process that runs the tests, and `folder` the one that its paths start from."""

    def __init__(self, server: SharedServer, pid: int, folder: Path = Path(), swept: Swept = "no") -> None:
        self.server = server
        self._folder = folder
        self._swept = swept
        self._router = Router(pid, configured_urls(os.environ.get))
        self._telemetry = server.mount(_Discarding(), label="telemetry")
        self._mounts: dict[str, JudgedMount] = {}
        self._recorders: dict[str, list[Recorder]] = {}
        self._outside: list[str] = []
        self._last_was_strict = True

    def greeting(self) -> Json:
        root = self.server.session_root
        by_class = {name: each for vendor in VENDORS for name, each in vendor.node_variables(root).items()}
        base_url = root + VENDORS[0].base_path
        environment = self.server.session_environment()
        return {"baseUrl": base_url, "environment": environment, "environmentByClass": by_class}

    def obey(self, order: orders.Order) -> Json:
        """Raises ValueError or OSError."""
        match order:
            case orders.Begin():
                mount = self.server.mount_for_test(None, order.label)
                self._mounts[mount.id] = mount
                return {"test": mount.id, "baseUrl": mount.base_url, "environment": mount.environment}
            case orders.Load():
                return self._load(self._mount(order.test), self._source(order), default=order.default)
            case orders.Cassette():
                return self._load(self._mount(order.test), self._cassette(order), default=True)
            case orders.Look():
                return _journal(self._mount(order.test))
            case orders.End():
                return self._end(order)
            case orders.Route():
                return self._route(order)
            case orders.Connect():
                return _connection(order)
            case orders.Late():
                problems, self._outside = self.server.new_problems() or self._outside, []
                fails = self._last_was_strict and self._swept != "rerun"
                return {"report": _report(problems, _OUTSIDE) if problems and fails else ""}

    def _mount(self, test: str) -> JudgedMount:
        if test not in self._mounts:
            raise ValueError(f"no test with the id {test!r} is running.")
        return self._mounts[test]

    def _load(self, mount: JudgedMount, source: Source, *, default: bool) -> Json:
        (mount.load_default if default else mount.load)(source)
        # A client that was made before the test holds another key, and must still get its reply.
        demanded = mount.script and mount.script.settings.api_key
        held = (Secret(value) for name, value in os.environ.items() if value and is_credential(name))
        mount.mounted.key_aliases = dict.fromkeys([DUMMY_KEY, *held], demanded) if demanded else {}
        return {"environment": mount.environment}

    def _source(self, order: orders.Load) -> Source:
        source = self._folder / order.source if isinstance(order.source, str) else order.source
        if isinstance(source, Path) and is_cassette(source):
            return Replay(source, **asdict(order.matching))
        script = read_script(source)
        if order.matching != orders.Matching() and not order.default:
            raise ValueError("options for matching apply to a cassette, and this is a script.")
        return script

    def _cassette(self, order: orders.Cassette) -> Responder:
        file = self._folder / order.file
        own = file.parent / "cassettes" / file.stem / file_name_for(order.name.replace(" > ", "."))
        path = self._folder / order.path if order.path else own
        mode = order.record_mode or os.environ.get(RECORD_VARIABLE) or "none"
        responder = responder_for_test(
            path,
            test=f"{Path(os.path.relpath(file, path.parent)).as_posix()}::{order.name}",
            shared=order.path is not None,
            mode=mode if self._swept == "no" else "none",
            stand_in=DUMMY_KEY,
            upstream=order.upstream,
            record_with=f"{RECORD_VARIABLE}=",
            **asdict(order.matching),
        )
        if isinstance(responder, Recorder):
            self._recorders.setdefault(order.test, []).append(responder)
        return responder

    def _end(self, order: orders.End) -> Json:
        mount = self._mount(order.test)
        del self._mounts[order.test]
        mount.strict = self._last_was_strict = order.strict
        mount.close()
        # A block's script also covers tests that need no model.
        needed = mount.request_count or mount.has_own_script
        passed = order.outcome == "passed"
        failures, suspect = verdict(mount, passed=passed, allow_unused=order.allow_unused or not needed)
        advice = _OPT_OUT if failures else ""
        warnings = [*(() if mount.strict else mount.script_warnings), *map(str, suspect)]
        if order.fail_on_warnings:
            failures, warnings = failures + warnings, []
        for recorder in self._recorders.pop(order.test, []):
            in_use = recorder is mount.mounted.responder  # A nearer block may have replaced it.
            unsaved = recorder.settle(passed and in_use and not failures)
            failures += [f"not recorded: {cause}" for cause in dict.fromkeys(unsaved)]
            warnings += recorder.notes
        if self._swept == "rerun":  # The runner would print the damage, as if the app had noticed it.
            return {"report": "", "warnings": []}
        said = conversation(mount) if failures or order.outcome == "failed" else ""
        report = _report(failures, advice, said and f"Conversation:\n{said}")
        return {"report": report, "warnings": list(map(shown, dict.fromkeys(warnings)))}

    def _route(self, order: orders.Route) -> Json:
        url, mount = urlsplit(order.url), self._mounts.get(order.test or "", self.server)
        target = order.url.removeprefix(f"{url.scheme}://{url.netloc}")
        if order.url.startswith(self.server.origin + PREFIX):  # The variables may hold another test's URL.
            target, headers = "/" + target.removeprefix(PREFIX).partition("/")[2], {}
        elif order.url.startswith(f"{self.server.origin}/"):
            return {"url": order.url}
        else:
            headers = {URL_HEADER: order.url}
            sent = [
                (name.lower().encode(), value.encode()) for name, value in (order.headers | headers).items()
            ]
            request = Request(order.method, url.path, url.query, sent, (order.body or "").encode())
            destination = self._router.destination(request, order.leave_alone)
            if destination is Destination.DISCARD:
                return {"url": self._telemetry.root + target}
            if destination is Destination.ELSEWHERE:
                return {"needsBody": order.body is None and is_model_request(order.method, order.url)}
        if mount is self.server:  # The runner may ask for late requests before this one has arrived.
            self._outside.append(f"{order.method} {target.partition('?')[0]}")
        return {"url": mount.root + target, "headers": headers}


def _journal(mount: JudgedMount) -> Json:
    return {
        "requests": [entry.to_json() | {"body": entry.body} for entry in mount.requests],
        "problems": mount.problems,
        "warnings": mount.warnings,
        "unusedReplies": mount.unused_replies,
    }


def _connection(order: orders.Connect) -> Json:
    if not serves_models(order.host) or order.host in hosts_in(order.leave_alone):
        return {}
    reason = "Only requests through `fetch` go to the mock by themselves. Give this client mock.baseUrl."
    return {"refusal": shown(f"chat-mock: refused a connection to {order.host}. {reason}")}


def _report(failures: list[str], *more: str) -> str:
    first = "chat-mock: " + "\n  ".join(failures) if failures else ""
    return shown("\n".join(filter(None, [first, *more])))


def shown(text: str) -> str:
    return printable(redact(text))
