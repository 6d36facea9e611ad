"""Chat Completions."""

from mockserver.apis.api import Api, Context, Encoder
from mockserver.apis.openai.chat.encode import ChatEncoder
from mockserver.apis.openai.chat.parse import ChatOptions, parse
from mockserver.apis.openai.chat.reader import ChatReader
from mockserver.core.exchange import Answer, Request
from mockserver.core.prompt import Options, Prompt
from mockserver.model.hosts import Dialect
from mockserver.model.refusals import Refusal
from mockserver.script.format import StreamShape
from mockserver.shaping.ids import ID_MAKERS
from mockserver.shaping.templates import Template


class Chat(ChatReader, Api):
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


CHAT = Chat()
