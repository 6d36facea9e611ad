"""`POST /v1/messages`."""

from mockserver.apis.anthropic.editing import MessageEditor
from mockserver.apis.anthropic.encode import MessageEncoder
from mockserver.apis.anthropic.errors import new_request_id, resets
from mockserver.apis.anthropic.faults import FAULTS
from mockserver.apis.anthropic.parse import NAME, MessagesOptions, parse
from mockserver.apis.anthropic.reader import MessagesReader
from mockserver.apis.anthropic.thinking import SentThinking
from mockserver.apis.anthropic.variations import VARIATIONS
from mockserver.apis.api import Api, Context, Encoder
from mockserver.apis.stream_variations import STREAM_VARIATIONS
from mockserver.core.change import by_name
from mockserver.core.exchange import Answer, Request
from mockserver.core.prompt import Options, Prompt
from mockserver.core.refusals import Refusal
from mockserver.core.reply import StreamShape
from mockserver.core.templates import Template


class Messages(MessagesReader, Api):
    name = NAME
    title = "Messages"
    editor = MessageEditor
    changes = by_name(*VARIATIONS, *STREAM_VARIATIONS, *FAULTS)

    def parse(self, request: Request, context: Context) -> Prompt | Refusal:
        return parse(request, context)

    def encoder(self, options: Options, dialect: str, shape: StreamShape) -> Encoder:
        assert isinstance(options, MessagesOptions)
        return MessageEncoder(options, shape)

    def answer(self, template: Template, prompt: Prompt, context: Context, source: str) -> Answer:
        ids, state = context.ids, context.state
        request_id = new_request_id(ids)
        calls = (
            [b"toolu_01" + ids.letters(22) for _ in range(template.fresh_ids)] if template.fresh_ids else []
        )
        values = template.values(b"msg_01" + ids.letters(22), ids.created, prompt.tokens, [request_id], calls)
        if template.stored and state is not None:
            (state.get(NAME) or state.setdefault(NAME, SentThinking())).add(template.stored.fill(values))
        fresh = [(b"date", ids.date), (b"request-id", request_id)]
        return template.fill(fresh + resets(ids.created) if template.status == 200 else fresh, values, source)


MESSAGES = Messages()
