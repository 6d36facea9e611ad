"""The Responses API."""

import msgspec

from mockserver.apis.api import Api, Context, Encoder
from mockserver.apis.openai.responses.encode import ResponsesEncoder
from mockserver.apis.openai.responses.parse import ResponsesOptions, ResponsesPrompt, parse
from mockserver.apis.openai.responses.reader import ResponsesReader
from mockserver.apis.openai.responses.store import Store, StoredResponse, store_of
from mockserver.core.exchange import Answer, Request
from mockserver.core.prompt import Options, Prompt
from mockserver.model.hosts import Dialect
from mockserver.model.refusals import Refusal
from mockserver.script.format import StreamShape
from mockserver.shaping.ids import ID_MAKERS
from mockserver.shaping.templates import Template


class Responses(ResponsesReader, Api):
    name = "responses"

    def parse(self, request: Request, context: Context) -> Prompt | Refusal:
        return parse(request, context)

    def encoder(self, options: Options, dialect: Dialect, shape: StreamShape) -> Encoder:
        assert isinstance(options, ResponsesOptions)
        return ResponsesEncoder(options, dialect, shape)

    def answer(self, template: Template, prompt: Prompt, context: Context, source: str) -> Answer:
        ids, store, options = context.ids, store_of(context), prompt.options
        assert isinstance(prompt, ResponsesPrompt) and isinstance(options, ResponsesOptions)
        stem = store.new_stem(ids, options.store) if store else b"0%041x" % ids.bits(164)
        values = template.values(ids, stem, prompt.tokens, msgspec.json.encode(prompt.previous_id))
        if template.fresh_ids and not values[-1]:  # here an output cannot name a call that has no id
            values[-template.fresh_ids :] = [ID_MAKERS["call"](ids) for _ in range(template.fresh_ids)]
        if store and template.status == 200 and (options.store or prompt.conversation):
            _remember(store, stem.decode(), template, values, prompt, options)
        return template.fill(ids, values, source)


def _remember(
    store: Store,
    stem: str,
    template: Template,
    values: list[bytes],
    prompt: ResponsesPrompt,
    options: ResponsesOptions,
) -> None:
    texts = [template.stored] if template.stored else [text for _, text in template.writes]
    encoded_input = msgspec.json.encode(prompt.items)
    size = sum(map(len, texts)) + len(encoded_input)
    kept = StoredResponse(stem, texts, values, encoded_input, prompt.parent, size)
    if options.background and not options.stream:
        kept.status = "queued"
    if options.store:
        store.keep(kept)
    if prompt.conversation and not template.cut_short:  # the client will send that turn again
        store.add_items(prompt.conversation, [*kept.input, *kept.output])


RESPONSES = Responses()
