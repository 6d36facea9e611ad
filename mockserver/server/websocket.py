"""A connection after its upgrade. Each message is answered as a request, and each event sent as a message.

So rules, checks, faults and the journal treat a turn as they do any streamed request.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable

from mockserver import limits
from mockserver.core.event_stream import event_ends, events_in, is_stream
from mockserver.core.sockets import SocketSession, SocketTurn
from mockserver.server import frames
from mockserver.server.delivery import Delivery, Message, Severed
from mockserver.server.frames import BadFrame, MessageParser, Opcode, frame


class WebSocket:
    def __init__(
        self,
        transport: asyncio.Transport,
        session: SocketSession,
        begin: Callable[[SocketTurn], Delivery],
        writable: asyncio.Event,
        lost: asyncio.Event,
    ) -> None:
        self._transport = transport
        self._session = session
        self._begin = begin
        self._writable = writable
        self._lost = lost
        self._parser = MessageParser()
        self._closed = False
        self._turns: dict[asyncio.Task[None], SocketTurn] = {}  # those not yet over, oldest first

    def feed(self, data: bytes) -> None:
        try:
            for opcode, payload in () if self._closed else self._parser.feed(data):
                if opcode is Opcode.CLOSE:
                    self._write(frame(Opcode.CLOSE, payload[:2] if len(payload) > 1 else b""))
                    return self._transport.close()
                if opcode is Opcode.PING and self._writable.is_set():
                    self._write(frame(Opcode.PONG, payload))
                elif opcode < Opcode.CLOSE:
                    self._queue(self._session.turn(payload))
        except BadFrame as bad:
            self._close(*bad.args)
        return None

    async def wait_closed(self) -> None:
        await self._lost.wait()
        if self._turns:
            await asyncio.wait(self._turns)

    def _queue(self, turn: SocketTurn) -> None:
        waiting = self._turns.values()
        if len(waiting) >= limits.SOCKET_TURNS or sum(len(each.body) for each in waiting) > limits.BODY_BYTES:
            raise BadFrame(frames.POLICY, "More messages wait for an answer than the mock's limit allows.")
        before = [task for task, each in self._turns.items() if each.lane == turn.lane]
        task = asyncio.create_task(self._answer(turn, before[-1:]))
        self._turns[task] = turn
        task.add_done_callback(self._turns.pop)

    async def _answer(self, turn: SocketTurn, before: list[asyncio.Task[None]]) -> None:
        if before:
            await asyncio.wait(before)
            if self._closed or self._lost.is_set():
                return
        try:
            await self._begin(turn).run(self._departure, _Translation(turn, self._send).send)
        except Severed:
            self._transport.close()
        except Exception:
            logging.getLogger("mockserver").exception("The mock failed on a request")
            self._transport.close()
        if not turn.finished:  # Only the end of the connection can tell the client that no more will come.
            self._close(frames.NORMAL, "")

    async def _departure(self) -> Message:
        await self._lost.wait()
        return {"type": "http.disconnect"}

    async def _send(self, messages: list[bytes]) -> None:
        texts = (message.decode(errors="replace").encode() for message in messages)
        self._write(b"".join(frame(Opcode.TEXT, text) for text in texts))
        await self._writable.wait()

    def _write(self, data: bytes) -> None:
        if not self._closed and not self._transport.is_closing():
            self._transport.write(data)

    def _close(self, code: int, reason: str) -> None:
        """To close on unread bytes would reset the connection, and the client would lose the reason."""
        self._write(frame(Opcode.CLOSE, code.to_bytes(2, "big") + reason.encode()))
        if not self._closed and not self._transport.is_closing():
            self._transport.write_eof()
        self._closed = True


class _Translation:
    """Takes an answer as ASGI sends it."""

    def __init__(self, turn: SocketTurn, send: Callable[[list[bytes]], Awaitable[None]]) -> None:
        self._turn = turn
        self._send = send
        self._unsent = b""

    async def send(self, message: Message) -> None:
        if message["type"] == "http.response.start":
            self._status = message["status"]
            content_type = dict(message["headers"]).get(b"content-type", b"").decode("latin-1")
            self._streamed = self._status == 200 and is_stream(content_type)
            return
        self._unsent += message["body"]
        if self._streamed:
            end = max(event_ends(self._unsent), default=0)
            events, self._unsent = events_in(self._unsent[:end]), self._unsent[end:]
            await self._send([text for each in events if (text := self._turn.event(each.data))])
        elif not message.get("more_body"):
            await self._send([self._turn.error(self._status, self._unsent)])
