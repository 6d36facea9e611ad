"""Chat Completions."""

from typing import Any

from mockserver.apis.api import Api, Context, Encoder
from mockserver.apis.chat.encode import ChatEncoder
from mockserver.apis.chat.parse import ChatOptions, parse
from mockserver.model.draft import Decoded
from mockserver.model.hosts import Dialect
from mockserver.model.prompt import Options, Prompt
from mockserver.model.refusals import Refusal
from mockserver.model.transcript import Turn
from mockserver.script.format import StreamShape
from mockserver.shaping.ids import ID_MAKERS
from mockserver.shaping.templates import Template
from mockserver.wire.exchange import Answer, Request


class Chat(Api):
    name = "chat"

    def parse(self, request: Request, context: Context) -> Prompt | Refusal:
        return parse(request, context.policy)

    def encoder(self, options: Options, dialect: Dialect, shape: StreamShape) -> Encoder:
        assert isinstance(options, ChatOptions)
        return ChatEncoder(options, dialect, shape)

    def answer(self, template: Template, prompt: Prompt, context: Context, source: str) -> Answer:
        ids = context.ids
        completion_id = ID_MAKERS[template.dialect.completion_id](ids)
        return template.fill(ids, template.values(ids, completion_id, prompt.tokens), source)

    def decode(self, body: bytes, streamed: bool) -> Decoded:
        from mockserver.apis.chat.decode import decode

        return decode(body, streamed)

    def transcript(self, body: Any) -> list[Turn]:
        from mockserver.apis.chat.transcript import transcript

        return transcript(body)


CHAT = Chat()
