"""Chat Completions."""

from mockserver.apis.api import Api, Context, Encoder
from mockserver.apis.openai.chat.editing import ChatEditor
from mockserver.apis.openai.chat.encode import ChatEncoder, usage_padding
from mockserver.apis.openai.chat.parse import ChatOptions, parse
from mockserver.apis.openai.chat.reader import ChatReader
from mockserver.apis.openai.chat.variations import VARIATIONS
from mockserver.apis.openai.faults import CHAT_FAULTS
from mockserver.apis.openai.headers import fresh_headers
from mockserver.apis.openai.hosts import DIALECTS
from mockserver.apis.openai.ids import ID_MAKERS, call_ids
from mockserver.apis.stream_variations import STREAM_VARIATIONS
from mockserver.core.change import by_name
from mockserver.core.exchange import Answer, Request
from mockserver.core.prompt import Options, Prompt
from mockserver.core.refusals import Refusal
from mockserver.core.reply import StreamShape
from mockserver.core.templates import Template


class Chat(ChatReader, Api):
    name = "chat"
    title = "Chat Completions"
    editor = ChatEditor
    changes = by_name(*VARIATIONS, *STREAM_VARIATIONS, *CHAT_FAULTS)

    def parse(self, request: Request, context: Context) -> Prompt | Refusal:
        return parse(request, context.policy)

    def encoder(self, options: Options, dialect: str, shape: StreamShape) -> Encoder:
        assert isinstance(options, ChatOptions)
        return ChatEncoder(options, dialect, shape)

    def answer(self, template: Template, prompt: Prompt, context: Context, source: str) -> Answer:
        ids, dialect = context.ids, DIALECTS[template.dialect]
        reply_id = ID_MAKERS[dialect.completion_id](ids)
        calls = call_ids(dialect.call_id, ids, template.fresh_ids) if template.fresh_ids else []
        padding = usage_padding(template, prompt.tokens) if prompt.options.stream else b""
        values = template.values(reply_id, ids.created, prompt.tokens, [padding], calls)
        return template.fill(fresh_headers(dialect, ids), values, source)


CHAT = Chat()
