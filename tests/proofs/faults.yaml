# Deliberate faults. Each name starts with the requirement that the fault breaks, and a case that cites that
# requirement must fail on it.
#
# in        a function of reference_impl
# old, new  the edit, on the function as ast.unparse writes it: single quotes, one line for each statement
# also      further edits
# original  the scenarios in which AutoGen.Net itself was seen to do this
# crashes   the fault is an unplanned exception; for any other fault such an exception does not count

AGT-1 the bare agent takes text:
  in: openai_chat.request:chat_messages
  old: raw_message(message)
  new: "raw_message(message) or {'role': 'user', 'content': message.text}"
AGT-2 the envelope has no sender:
  in: openai_chat.agent:OpenAIChatAgent.generate_reply
  old: completion, self.name
  new: completion, None
AGT-2 a chunk's envelope has no sender:
  in: openai_chat.agent:OpenAIChatAgent.generate_streaming_reply
  old: chunk, self.name
  new: chunk, None
AGT-3 only the first message is searched for a system message:
  in: openai_chat.request:chat_messages
  old: for raw in history
  new: for raw in history[:1]
AGT-3 the system message goes last:
  in: openai_chat.request:chat_messages
  old: history.insert(0,
  new: history.insert(len(history),
AGT-4 another default system message:
  in: openai_chat.agent:OpenAIChatAgent.__init__
  old: self.system_message = system_message
  new: self.system_message = system_message and system_message.replace(' AI', '')
AGT-4 a null system message takes the default:
  in: openai_chat.agent:OpenAIChatAgent.__init__
  old: self.system_message = system_message
  new: self.system_message = system_message or DEFAULT_SYSTEM_MESSAGE
AGT-5 no default temperature:
  in: openai_chat.agent:OpenAIChatAgent._own_parameters
  old: self.temperature
  new: None if self.temperature == 0.7 else self.temperature
  original: [agent-defaults]
AGT-5 no default token limit:
  in: openai_chat.agent:OpenAIChatAgent._own_parameters
  old: self.max_tokens
  new: None if self.max_tokens == 1024 else self.max_tokens
  original: [agent-defaults]
AGT-6 seed 0 counts as absent:
  in: openai_chat.agent:OpenAIChatAgent._own_parameters
  old: self.seed
  new: self.seed or None
AGT-6 temperature 0 takes the default:
  in: openai_chat.agent:OpenAIChatAgent._own_parameters
  old: self.temperature
  new: self.temperature or 0.7
AGT-6 a tool in the API's form is dropped:
  in: openai_chat.request:call_parameters
  old: (*own['tools'], *(options.functions or ()))
  new: (*own['tools'], *(options.functions or ())) if not isinstance(tool, Mapping)
AGT-7 a false option is dropped:
  in: openai_chat.request:call_parameters
  old: if value is not None
  new: if value is not None and value is not False
AGT-7 top_p is dropped:
  in: openai_chat.request:call_parameters
  old: if value is not None
  new: if value is not None and key != 'top_p'
AGT-7 the seed of the full options is dropped:
  in: openai_chat.agent:OpenAIChatAgent._own_parameters
  old: '**self.options,'
  new: "**self.options, 'seed': self.seed,"
AGT-7 the response format of the full options is dropped:
  in: openai_chat.agent:OpenAIChatAgent._own_parameters
  old: '**self.options,'
  new: "**self.options, 'response_format': wanted,"
AGT-7 the tools of the full options are dropped:
  in: openai_chat.agent:OpenAIChatAgent._own_parameters
  old: self.options.get('tools')
  new: None
AGT-8 a call's temperature 0 is ignored:
  in: openai_chat.request:call_parameters
  old: if options.temperature is not None
  new: if options.temperature
AGT-8 a call's limit stays:
  in: openai_chat.agent:OpenAIChatAgent._body
  old: return {
  new: |-
    self.max_tokens = call_options(options).max_tokens or self.max_tokens
    return {
AGT-9 a call's functions come first:
  in: openai_chat.request:call_parameters
  old: "*own['tools'], *(options.functions or ())"
  new: "*(options.functions or ()), *own['tools']"
AGT-10 the agent's format wins:
  in: openai_chat.request:call_parameters
  old: = json_schema_format(
  new: = own['response_format'] or json_schema_format(
AGT-10 the format has a fixed name:
  in: core.schemas:json_schema_format
  old: "'_', title)"
  new: "'_', 'output')"
AGT-11 a missing title is made up:
  in: core.schemas:json_schema_format
  old: schema.get('title')
  new: schema.get('title', 'output')
AGT-12 a call's stops replace the agent's:
  in: openai_chat.request:call_parameters
  old: "stop_sequences(own.get('stop')) + "
  new: ''
AGT-12 duplicate stops are merged:
  in: openai_chat.request:call_parameters
  old: 'if stream:'
  new: |-
    parameters['stop'] = list(dict.fromkeys(stop_sequences(parameters.get('stop')))) or None
    if stream:
AGT-13 the first of two choices in a chunk is taken:
  in: openai_chat.agent:OpenAIChatAgent.generate_streaming_reply
  old: 'len(chunk.choices) > 1 or '
  new: ''
  original: [stream-two-choices-one-chunk]
AGT-14 choices in separate chunks are mixed:
  in: openai_chat.agent:OpenAIChatAgent.generate_streaming_reply
  old: ' or chunk.choices[0].index'
  new: ''
  original: [stream-two-choices-separate]
AGT-15 some options are not sent:
  in: openai_chat.request:call_parameters
  old: if value is not None
  new: if value is not None and key not in ('logit_bias', 'metadata', 'store', 'reasoning_effort')
  original: [agent-full-options]
AGT-15 a null temperature is sent:
  in: openai_chat.request:call_parameters
  old: if value is not None
  new: if value is not None or key == 'temperature'

IN-1 an envelope keeps only role and content:
  in: openai_chat.connector:OpenAIChatRequestMessageConnector._converted
  old: envelopes.append(message)
  new: "envelopes.append(MessageEnvelope({key: message.content.get(key) for key in ('role', 'content')}))"
IN-2 system text with a sender loses its role:
  in: openai_chat.inbound:_text_role
  old: message.role == Role.SYSTEM
  new: message.role == Role.SYSTEM and not message.sender
IN-3 own text follows its role:
  in: openai_chat.inbound:_text_role
  old: 'if own:'
  new: 'if own and message.role == Role.ASSISTANT:'
IN-3 own text has no name:
  in: openai_chat.inbound:to_chat_messages
  old: message.content, message.sender)
  new: message.content, None if own else message.sender)
IN-4 another's assistant text stays the assistant's:
  in: openai_chat.inbound:_text_role
  old: 'if own:'
  new: 'if own or message.role == Role.ASSISTANT:'
IN-4 another's text has no name:
  in: openai_chat.inbound:to_chat_messages
  old: message.content, message.sender)
  new: message.content, None if foreign else message.sender)
IN-5 text without a sender is always the user's:
  in: openai_chat.inbound:_text_role
  old: message.sender or message.role == Role.USER
  new: 'True'
IN-5 the function role passes as the user's:
  in: openai_chat.inbound:_text_role
  old: message.role == Role.USER
  new: message.role != Role.ASSISTANT
IN-6 an image URL needs an extension:
  in: core.messages:ImageMessage.__post_init__
  old: 'if self.data is not None and (not self.media_type):'
  new: "if not self.media_type and not self.url.startswith('data:') and '.' not in self.url.rpartition('/')[2]:"
  original: [in-image-url-no-extension]
IN-6 the media type is lost:
  in: core.messages:ImageMessage.uri
  old: '{self.media_type}'
  new: image/webp
IN-7 text is moved before the images:
  in: openai_chat.inbound:to_chat_messages
  old: in message.items
  new: 'in sorted(message.items, key=lambda item: not item.text)'
IN-7 other items are dropped:
  in: core.messages:MultiModalMessage.__post_init__
  old: 'for item in self.items:'
  new: |-
    self.items[:] = [item for item in self.items if isinstance(item, TextMessage | ImageMessage)]
    for item in self.items:
IN-8 an own image is sent:
  in: openai_chat.inbound:to_chat_messages
  old: ImageMessage() if not own
  new: ImageMessage()
IN-8 an own multimodal message is sent:
  in: openai_chat.inbound:to_chat_messages
  old: MultiModalMessage() if not own
  new: MultiModalMessage()
IN-9 arguments are written out again:
  in: openai_chat.inbound:_assistant_calls
  old: call.arguments
  new: __import__('json').dumps(__import__('json').loads(call.arguments))
IN-10 another's calls are dropped:
  in: openai_chat.inbound:to_chat_messages
  old: own = bool(
  new: |-
    if isinstance(message, ToolCallMessage) and message.sender not in (None, '', agent_name): return None
    own = bool(
IN-11 only the first result is sent:
  in: openai_chat.inbound:to_chat_messages
  old: return _tool_results(message)
  new: return _tool_results(message)[:1]
IN-12 an aggregate without a sender counts as another's:
  in: openai_chat.inbound:to_chat_messages
  old: ToolCallAggregateMessage() if foreign
  new: ToolCallAggregateMessage() if not own
IN-13 another's aggregate counts as own:
  in: openai_chat.inbound:to_chat_messages
  old: ToolCallAggregateMessage() if foreign
  new: ToolCallAggregateMessage() if False
IN-13 another's results are joined:
  in: openai_chat.inbound:to_chat_messages
  old: for result in results
  new: for result in ['\n'.join(results)]
IN-14 strict mode drops what is unsupported:
  in: openai_chat.connector:OpenAIChatRequestMessageConnector._converted
  old: 'elif self.strict:'
  new: 'elif False:'
IN-15 an unsupported message is always an error:
  in: openai_chat.connector:OpenAIChatRequestMessageConnector._converted
  old: 'elif self.strict:'
  new: 'else:'
  original: [in-unsupported]
IN-16 streaming converts under another name:
  in: openai_chat.connector:OpenAIChatRequestMessageConnector.invoke_streaming
  old: messages, agent.name
  new: messages, 'agent'
IN-17 text beside calls is dropped:
  in: openai_chat.inbound:_assistant_calls
  old: '**text, '
  new: ''
IN-17 the calls carry a name:
  in: openai_chat.inbound:_assistant_calls
  old: '**text,'
  new: "**text, 'name': message.sender,"
IN-18 results are numbered after the empty ones are dropped:
  in: openai_chat.inbound:_tool_results
  old: _by_id(message.tool_calls)
  new: _by_id([call for call in message.tool_calls if call.result is not None])
  original: [in-result-null-first-no-id]
IN-19 a result message with no result is an error:
  in: openai_chat.inbound:to_chat_messages
  old: return _tool_results(message)
  new: |-
    if not _tool_results(message): raise InvalidMessageError('no result')
    return _tool_results(message)
  original: [in-result-all-null]
IN-19 another's call without a result crashes:
  in: openai_chat.inbound:to_chat_messages
  old: '[call.result for call in message.result.tool_calls if call.result is not None]'
  new: '[call.result[:] for call in message.result.tool_calls]'
  original: [in-aggregate-foreign-null-result]
  crashes: true
IN-19 an empty result is no result:
  in: openai_chat.inbound:_tool_results
  old: call.result is not None
  new: call.result
IN-20 a name with a space is sent:
  in: openai_chat.inbound:_named
  old: name_problem(sender)
  new: 'False'
IN-20 an empty sender is sent as a name:
  in: openai_chat.inbound:_named
  old: not sender
  new: sender is None
IN-20 an empty id is sent:
  in: openai_chat.inbound:_by_id
  old: if call_id and
  new: if call_id is not None and

IN-21 a stream's last item is left out:
  in: openai_chat.connector:OpenAIChatRequestMessageConnector._converted
  old: whole_messages(messages)
  new: messages
OUT-1 the content filter is ignored:
  in: openai_chat.replies:read_completion
  old: choice.finish_reason == 'content_filter'
  new: 'False'
OUT-2 the first choice is taken:
  in: openai_chat.replies:read_completion
  old: len(choices) > 1
  new: 'False'
  original: [out-two-choices]
OUT-3 calls count only with their own finish reason:
  in: openai_chat.replies:read_completion
  old: if (calls :=
  new: if reply.finish_reason == 'tool_calls' and (calls :=
OUT-3 ids are lost:
  in: openai_chat.replies:read_call
  old: call.id or None
  new: None
OUT-4 text beside calls is lost:
  in: openai_chat.replies:read_completion
  old: text or None
  new: None
OUT-5 empty text is an error:
  in: openai_chat.replies:required_text
  old: text is None
  new: not text
OUT-5 text is trimmed:
  in: openai_chat.replies:read_completion
  old: Role.ASSISTANT, text,
  new: Role.ASSISTANT, text.strip(),
OUT-6 null content is empty text:
  in: openai_chat.replies:read_completion
  old: required_text(text,
  new: required_text(text or '',
OUT-6 a refusal is text:
  in: openai_chat.replies:required_text
  old: raise RefusalError(refusal)
  new: return refusal
OUT-7 no choices crash:
  in: openai_chat.replies:read_completion
  old: 'not choices or '
  new: ''
  original: [out-zero-choices]
  crashes: true
OUT-7 an HTTP error loses its status:
  in: openai_chat.agent:OpenAIChatAgent.generate_reply
  old: completion = await complete(self.client, self._body(messages, options, stream=False))
  new: |-
    try: completion = await complete(self.client, self._body(messages, options, stream=False))
    except Exception: raise RuntimeError('the request failed')
  crashes: true
OUT-8 two content parts count as two choices:
  in: openai_chat.replies:read_completion
  old: text = text_of(message)
  new: |-
    if isinstance(message.content, list): raise MultipleChoicesError
    text = text_of(message)
  original: [out-two-content-parts]
OUT-8 streamed content parts are refused:
  in: openai_chat.streams:StreamReader._read_delta
  old: text = text_of(delta)
  new: |-
    if isinstance(delta.content, list): required_text(None, '')
    text = text_of(delta)
  original: [stream-two-content-parts]
OUT-9 empty text hides a refusal:
  in: openai_chat.replies:required_text
  old: refusal and (not text)
  new: refusal and text is None
OUT-9 usage in a chunk without choices is lost:
  in: openai_chat.streams:StreamReader.read
  old: chunk.usage or self._usage
  new: chunk.usage if chunk.content.choices else None

STR-1 an update holds all the text so far:
  in: openai_chat.streams:StreamReader._read_delta
  old: Role.ASSISTANT, text,
  new: Role.ASSISTANT, ''.join(self._text),
STR-1 blank pieces are dropped:
  in: openai_chat.streams:StreamReader._read_delta
  old: 'if text:'
  new: 'if text and text.strip():'
STR-2 only a chunk's first fragment is read:
  in: openai_chat.streams:StreamReader._read_delta
  old: delta.tool_calls or ()
  new: (delta.tool_calls or ())[:1]
STR-3 an update holds only its own fragment:
  in: openai_chat.fragments:CallJoiner.add
  old: earlier=call.pieces
  new: earlier=()
STR-3 tool updates are never yielded:
  in: openai_chat.streams:StreamReader._read_delta
  old: yield self._joiner.add(
  new: self._joiner.add(
STR-3 tool updates are held back until the text has ended:
  in: openai_chat.streams:StreamReader._read_delta
  old: yield self._joiner.add(fragment.index, read_call(fragment))
  new: self.held = [*getattr(self, 'held', ()), self._joiner.add(fragment.index, read_call(fragment))]
  also:
    - in: openai_chat.connector:OpenAIChatRequestMessageConnector.invoke_streaming
      old: yield reader.closing()
      new: "for update in (*getattr(reader, 'held', ()), reader.closing()): yield update"
  original: [stream-tool-with-text]
STR-4 the closing message has only the last call:
  in: openai_chat.streams:StreamReader.closing
  old: self._joiner.calls()
  new: self._joiner.calls()[-1:]
STR-5 a change of index starts a new call:
  in: openai_chat.fragments:CallJoiner._remember
  old: self._by_index[index] =
  new: |-
    self._by_index.clear()
    self._by_index[index] =
  original: [stream-tool-interleaved, fn-stream-interleaved]
STR-6 the closing message loses the text:
  in: openai_chat.streams:StreamReader.closing
  old: text or None
  new: None
STR-6 a choice without a delta crashes:
  in: openai_chat.streams:StreamReader.read
  old: ' and choices[0].delta is not None'
  new: ''
  crashes: true
STR-7 a repeated name is appended:
  in: openai_chat.fragments:CallJoiner._remember
  old: fragment.name != call.name
  new: 'True'
  original: [stream-tool-repeated-id]
STR-7 a header without arguments crashes:
  in: openai_chat.replies:read_call
  old: arguments or ''
  new: arguments[:]
  original: [stream-tool-header-without-arguments]
  crashes: true
STR-7 a new id on the same index is not a new call:
  in: openai_chat.fragments:_OpenCall.is_followed_by
  old: return bool(fragment.name) or self.is_whole()
  new: return False
STR-8 a streamed content filter is ignored:
  in: openai_chat.streams:StreamReader.read
  old: chunk.finish_reason == 'content_filter'
  new: 'False'
  original: [stream-content-filter]
STR-8 a streamed refusal is ignored:
  in: openai_chat.streams:StreamReader.closing
  old: required_text(text, ''.join(self._refusal))
  new: pass
  original: [stream-refusal]
STR-9 a stream that just ends is a reply:
  in: openai_chat.transport:stream_chunks
  old: 'if not finished:'
  new: 'if False:'
STR-9 a finish reason alone does not end a stream:
  in: openai_chat.transport:stream_chunks
  old: 'if not finished:'
  new: 'if True:'
STR-10 the agent yields nothing until the stream ends:
  in: openai_chat.agent:OpenAIChatAgent.generate_streaming_reply
  old: async for chunk in chunks
  new: for chunk in [each async for each in chunks]
STR-10 the connector yields nothing until the stream ends:
  in: openai_chat.connector:OpenAIChatRequestMessageConnector.invoke_streaming
  old: async for item in items
  new: for item in [each async for each in items]
STR-10 the function middleware yields nothing until the stream ends:
  in: core.function_call:FunctionCallMiddleware.invoke_streaming
  old: async for update in updates
  new: for update in [each async for each in updates]

STR-11 an error in place of a chunk is ignored:
  in: openai_chat.decoding:decode
  old: if _reports_error(response)
  new: if False
CAN-1 a cancelled call returns empty text:
  in: openai_chat.connector:OpenAIChatRequestMessageConnector.invoke
  old: reply = await agent.generate_reply(self._converted(messages, agent.name), options)
  new: |-
    import asyncio, reference_impl as ref
    try: reply = await agent.generate_reply(self._converted(messages, agent.name), options)
    except asyncio.CancelledError: return ref.TextMessage(ref.Role.ASSISTANT, '', agent.name)
CAN-1 a cancelled stream ends as if it were whole:
  in: openai_chat.connector:OpenAIChatRequestMessageConnector.invoke_streaming
  old: 'async with aclosing('
  new: &ignoring-cancellation |-
    import asyncio, contextlib
    stack = contextlib.AsyncExitStack()
    stack.enter_context(contextlib.suppress(asyncio.CancelledError))
    async with stack, aclosing(
CAN-2 the function middleware takes a cancelled stream for a whole one:
  in: core.function_call:FunctionCallMiddleware.invoke_streaming
  old: 'async with aclosing('
  new: *ignoring-cancellation

MW-1 the first one registered is outermost:
  in: core.agent:Agent.register_middleware
  old: return MiddlewareAgent(self, middleware)
  new: |-
    if isinstance(self, MiddlewareAgent) and hasattr(self.middleware, '_label'):
        return MiddlewareAgent(self.inner.register_middleware(middleware), self.middleware)
    return MiddlewareAgent(self, middleware)
MW-1 wrapping renames the agent:
  in: core.agent:MiddlewareAgent.__init__
  old: __init__(inner.name)
  new: __init__('wrapped')
MW-2 the connector given is ignored:
  in: core.agent:Agent.register_message_connector
  old: connector or self
  new: self
MW-2 a wrapped agent has no default connector:
  in: core.agent:MiddlewareAgent._default_connector
  old: self.inner._default_connector()
  new: Agent._default_connector(self)
MW-3 the message goes before the history:
  in: core.agent:Agent.send
  old: '*(history or ()), last'
  new: last, *(history or ())
MW-3 a string is the assistant's:
  in: core.agent:as_message
  old: Role.USER
  new: Role.ASSISTANT
MW-4 results are not printed:
  in: core.printing:_lines
  old: ' + _lines(message.result)'
  new: ''
MW-4 nothing is printed:
  in: core.printing:_write
  old: print(harmless
  new: dict(text=harmless
MW-5 printing turns a plain call into a streamed one:
  in: core.agent:PrintMessageMiddleware.invoke
  old: reply = await agent.generate_reply(messages, options)
  new: |-
    from reference_impl import TextMessageUpdate
    updates = [update async for update in agent.generate_streaming_reply(messages, options)]
    reply = updates[-1]
    if isinstance(reply, TextMessageUpdate):
        reply = TextMessage(reply.role, ''.join(update.text for update in updates), reply.sender)
  original: [print-on-streaming-agent, agent-json-mode, print-tool-call]
MW-5 printing yields the text so far as whole messages:
  in: core.printing:printed
  old: yield update
  new: |-
    if isinstance(update, TextMessageUpdate):
        so_far = locals().get('so_far', '') + update.text
        update = TextMessage(update.role, so_far, update.sender)
    yield update
  original: [print-stream]
MW-5 printing hides the content filter:
  in: core.agent:PrintMessageMiddleware.invoke
  old: reply = await agent.generate_reply(messages, options)
  new: |-
    from reference_impl import ContentFilteredError, Role
    try: reply = await agent.generate_reply(messages, options)
    except ContentFilteredError: reply = TextMessage(Role.ASSISTANT, '', agent.name)
  original: [print-hides-content-filter]
MW-5 printing fails on text before a call:
  in: core.agent:PrintMessageMiddleware.invoke
  old: return reply
  new: |-
    if hasattr(reply, 'tool_calls') and reply.text: raise RuntimeError('mixed updates')
    return reply
  original: [print-text-then-tool-call]
  crashes: true
MW-5 printing fails on empty text before a call:
  in: core.printing:printed
  old: yield update
  new: |-
    if isinstance(update, ToolCallMessageUpdate) and locals().get('blank'): raise RuntimeError('mixed updates')
    blank = isinstance(update, TextMessageUpdate) and not update.text
    yield update
  also:
    - in: openai_chat.streams:StreamReader._read_delta
      old: 'if text:'
      new: 'if text is not None:'
  original: [print-empty-text-then-tool-call]
  crashes: true
MW-5 printing fails on a short circuit:
  in: core.agent:PrintMessageMiddleware.invoke
  old: return reply
  new: |-
    if type(reply).__name__ == 'ToolCallResultMessage': raise RuntimeError('mixed updates')
    return reply
  original: [print-short-circuit]
  crashes: true

FN-1 the short circuit returns an aggregate:
  in: core.function_call:FunctionCallMiddleware.invoke
  old: await self._short_circuit(pending, agent)
  new: ToolCallAggregateMessage(pending, await self._short_circuit(pending, agent), agent.name)
FN-1 any earlier call short-circuits:
  in: core.function_call:_pending_calls
  old: messages[-1] if messages else None
  new: next((m for m in messages if isinstance(m, ToolCallMessage)), None)
FN-2 other wording for an unknown function:
  in: core.toolbox:Toolbox._checked
  old: is not available
  new: does not exist
FN-2 the names are sorted:
  in: core.toolbox:Toolbox._checked
  old: self.names()
  new: sorted(self.names())
FN-3 its contracts replace the call's:
  in: core.function_call:FunctionCallMiddleware._with_functions
  old: ', *(options.functions or ())'
  new: ''
FN-3 the caller's options are changed:
  in: core.function_call:FunctionCallMiddleware._with_functions
  old: return replace(
  new: |-
    if options.functions:
        options.functions[:0] = self.functions
        return options
    return replace(
FN-4 only the results are returned:
  in: core.function_call:FunctionCallMiddleware._answered
  old: ToolCallAggregateMessage(call, result, sender)
  new: result
FN-5 a call to an unmapped function is answered:
  in: core.function_call:FunctionCallMiddleware._answered
  old: call.name in toolbox.functions
  new: toolbox.functions
FN-6 an aggregate short-circuits:
  in: core.function_call:_pending_calls
  old: return last if
  new: |-
    last = getattr(last, 'call', last)
    return last if
FN-7 text updates are swallowed:
  in: core.function_call:FunctionCallMiddleware.invoke_streaming
  old: not isinstance(update, ToolCallMessageUpdate)
  new: 'False'
FN-7 merged updates win over the closing message:
  in: core.function_call:FunctionCallMiddleware.invoke_streaming
  old: closing or merge_tool_updates(seen, agent.name)
  new: merge_tool_updates(seen, agent.name) or closing
FN-7 updates are merged by arrival, not by index:
  in: core.updates:merge_tool_updates
  old: update.index, []
  new: max([update.index, *by_index]), []
FN-8 a streamed short circuit also asks the model:
  in: core.function_call:FunctionCallMiddleware.invoke_streaming
  old: yield (await self._short_circuit(pending, agent))
  new: |-
    yield await self._short_circuit(pending, agent)
    async for update in agent.generate_streaming_reply(messages, options): yield update
  original: [fn-short-circuit-stream]
FN-9 unknown calls beside known ones get no answer:
  in: core.function_call:FunctionCallMiddleware._answered
  old: call = replace(
  new: |-
    result = replace(result, tool_calls=[c for c in result.tool_calls if c.name in toolbox.functions])
    call = replace(
  original: [fn-after-mixed]
FN-10 an empty history crashes:
  in: core.function_call:_pending_calls
  old: ' if messages else None'
  new: ''
  original: [fn-empty-history]
  crashes: true
FN-10 calls run last to first:
  in: core.toolbox:Toolbox.run
  old: runs.items()
  new: reversed(runs.items())
FN-10 a function's exception becomes its result:
  in: core.toolbox:Toolbox._result
  old: not self.functions[call.name].report_errors
  new: 'False'
FN-11 a function runs on cut arguments:
  in: core.toolbox:Toolbox._checked
  old: parse_arguments(call.name, call.arguments)
  new: pass
FN-11 empty arguments are passed on empty:
  in: core.toolbox:with_arguments
  old: call.arguments.strip()
  new: 'True'
FN-12 the inner middleware answers for the outer one's function:
  in: core.function_call:FunctionCallMiddleware._answered
  old: toolbox.hand_outward(reply)
  new: 'False'
FN-12 the short circuit knows only the outer middleware's functions:
  in: core.function_call:FunctionCallMiddleware._short_circuit
  old: '*agent._middleware()'
  new: ''
FN-13 arguments are decoded only when the call's turn comes:
  in: core.toolbox:Toolbox._checked
  old: tool_behind(function.entry)
  new: None
FN-14 a function map inside the connector is accepted:
  in: openai_chat.connector:OpenAIChatRequestMessageConnector._check_inner
  old: any(map(runs_functions, inside))
  new: 'False'
  original: [order-function-inside-connector]

TOOL-1 the description is left out:
  in: openai_chat.request:to_chat_tool
  old: 'if function.description:'
  new: 'if False:'
TOOL-2 every parameter is required:
  in: core.contracts:FunctionContract.parameters_schema
  old: ' if p.required'
  new: ''
TOOL-2 a parameter's description is left out:
  in: core.contracts:_property
  old: 'if parameter.description:'
  new: 'if False:'
TOOL-2 an array has no item type:
  in: core.contracts:_property
  old: return shown
  new: |-
    shown.pop('items', None)
    return shown
TOOL-3 a default does not make a parameter optional:
  in: core.signatures:parameter_contract
  old: required=default is NO_DEFAULT
  new: required=True
TOOL-3 parameters are not described:
  in: core.tools:_contract_of
  old: described.get(p.name)
  new: None
TOOL-4 a parameter without a type is text:
  in: core.contracts:FunctionParameterContract._adapter
  old: 'if self.type is None:'
  new: |-
    if self.type is None: return TypeAdapter(str)
    if False:
TOOL-4 a parameter without a name is offered:
  in: core.contracts:FunctionContract.parameters_schema
  old: all((parameter.name for
  new: all((True for

PLG-1 names carry the plugin's prefix:
  in: kernel.contracts:to_function_contract
  old: FunctionContract(function.name
  new: FunctionContract(function.fully_qualified_name
PLG-2 the return type is lost:
  in: kernel.contracts:to_function_contract
  old: _known(return_type)
  new: None
PLG-2 defaults are lost:
  in: kernel.contracts:_refined
  old: 'return replace(declared, '
  new: return replace(declared, default=NO_DEFAULT,
PLG-2 an optional parameter with no default is listed as required:
  in: kernel.contracts:_from_metadata
  old: bool(metadata.is_required) and
  new: ''
PLG-3 undeclared arguments are an error:
  in: core.contracts:FunctionContract.decode_arguments
  old: arguments = {}
  new: |-
    if given.keys() - {p.name for p in self.parameters}: raise InvalidArgumentsError('undeclared')
    arguments = {}
PLG-3 null for the whole is an error:
  in: core.contracts:FunctionContract.decode_arguments
  old: 'if given is None:'
  new: 'if False:'
PLG-3 the kernel's coercion leaks:
  in: kernel.plugin:_without_coercion
  old: parameter.name in by_schema
  new: 'True'
PLG-3 a parameter with no type takes anything:
  in: kernel.contracts:_parameter
  old: if contract.type is None or
  new: |-
    if contract.type is None: return replace(contract, type=Any)
    if
PLG-4 a falsy default counts as none:
  in: core.contracts:FunctionContract.decode_arguments
  old: parameter._fresh_default()
  new: parameter._fresh_default() or None
PLG-4 an optional parameter with no default must be given:
  in: core.contracts:FunctionContract.decode_arguments
  old: 'elif parameter.required:'
  new: 'else:'
PLG-4 a nullable parameter with no default must be given:
  in: kernel.contracts:_refined
  old: declared.required and (not listed.required)
  new: 'False'
PLG-5 a missing argument is null:
  in: core.contracts:FunctionContract.decode_arguments
  old: raise self._rejection(parameter, 'is missing')
  new: arguments[parameter.name] = None
PLG-5 the error does not name the argument:
  in: core.contracts:FunctionContract._rejection
  old: message, self.name, parameter.name
  new: "'An argument is invalid.', self.name"
PLG-6 the kernel's filters are bypassed:
  in: kernel.plugin:_invoke
  old: function.invoke(kernel,
  new: function.invoke(Kernel(),
PLG-7 a text result is quoted as JSON:
  in: core.json_text:result_text
  old: isinstance(plain, str)
  new: 'False'
PLG-8 a plugin's calls never short-circuit:
  in: core.function_call:FunctionCallMiddleware.invoke
  old: _pending_calls(messages)
  new: not hasattr(self, 'plugin') and _pending_calls(messages)
PLG-9 streaming bypasses the plugin:
  in: core.function_call:FunctionCallMiddleware.invoke_streaming
  old: 'if self.function_map is None:'
  new: "if self.function_map is None or hasattr(self, 'plugin'):"
PLG-10 a union type counts as no type:
  in: kernel.contracts:_parameter
  old: if contract.type is None or
  new: |-
    if contract.type == int | float | str: return replace(contract, type=None)
    if contract.type is None or
PLG-10 only a plugin's synchronous functions are offered:
  in: kernel.plugin:KernelPluginMiddleware.__init__
  old: in plugin.functions.values()
  new: in plugin.functions.values() if not function.metadata.is_asynchronous
PLG-11 empty arguments are an error:
  in: core.toolbox:with_arguments
  old: "'{}'"
  new: "'?'"
  original: [plugin-empty-arguments]
PLG-11 null passes for any type:
  in: core.contracts:FunctionContract._decoded
  old: parameter._decode(value)
  new: None if value is None else parameter._decode(value)
  original: [plugin-null-required]
PLG-11 types are guessed:
  in: core.contracts:FunctionParameterContract._decode
  old: strict=True
  new: strict=False
PLG-12 a result is the kernel's own string:
  in: kernel.plugin:_invoke
  old: result_text(value)
  new: str(result)
  original: [plugin-result-to-string]
PLG-12 a result is Python's string:
  in: kernel.plugin:_invoke
  old: result_text(value)
  new: str(value)
  original: [plugin-result-to-string]

SK-1 the bare agent skips what it cannot take:
  in: kernel.agents:_KernelAgent._contents
  old: 'in messages:'
  new: 'in [m for m in messages if isinstance(m, MessageEnvelope)]:'
SK-2 the wrapped agent's instructions are lost:
  in: kernel.agents:SemanticKernelChatCompletionAgent.__init__
  old: self.agent = agent
  new: self.agent = ChatCompletionAgent(kernel=agent.kernel, name=agent.name)
SK-3 a multimodal message keeps only its first item:
  in: kernel.connector:_envelope
  old: message.items if
  new: message.items[:1] if
SK-3 an own image is sent:
  in: kernel.connector:_role
  old: 'if own:'
  new: 'if False:'
SK-3 an image in a reply is dropped:
  in: kernel.connector:_message_of
  old: reply.content.items or
  new: '[each for each in reply.content.items if isinstance(each, TextContent)] or'
SK-3 image bytes come back without their media type:
  in: kernel.connector:_part
  old: item.mime_type
  new: "'image/png'"
SK-4 tool messages pass as text:
  in: kernel.connector:_envelope
  old: if not isinstance(message, Text
  new: |-
    if hasattr(message, 'tool_calls'): message = TextMessage(Role.USER, 'tools')
    if not isinstance(message, Text
SK-5 the first of several choices is taken:
  in: kernel.agents:_KernelAgent._only
  old: 'len(choices) > 1 or '
  new: ''
SK-5 the kernel's plugins are not offered:
  in: kernel.agents:SemanticKernelAgent.__init__
  old: FunctionChoiceBehavior.Auto()
  new: None
SK-5 text follows its role:
  in: kernel.connector:_role
  old: if own else
  new: if own or message.role == Role.ASSISTANT else

SK-6 the content filter is not looked for:
  in: kernel.connector:_check_not_filtered
  old: reply.finish_reason == 'content_filter'
  new: 'False'
GPT-1 its settings are ignored:
  in: openai_chat.gpt:GPTAgent.__init__
  old: name, **settings)
  new: name)
GPT-1 a multimodal message is dropped:
  in: openai_chat.gpt:GPTAgent.generate_reply
  old: generate_reply(messages,
  new: generate_reply([each for each in messages if not hasattr(each, 'items')],
GPT-2 it always has the function middleware:
  in: openai_chat.gpt:GPTAgent.__init__
  old: function_map is not None
  new: 'True'
GPT-2 it never has the function middleware:
  in: openai_chat.gpt:GPTAgent.__init__
  old: function_map is not None
  new: 'False'
GPT-3 Azure gets an ordinary client:
  in: openai_chat.gpt:AzureOpenAIConfig.create_client
  old: return AsyncAzureOpenAI(
  new: return OpenAIConfig(self.api_key, self.model, self.endpoint, 0).create_client() or AsyncAzureOpenAI(

ORC-1 the model is asked about one candidate:
  in: openai_chat.orchestrator:RolePlayToolCallOrchestrator.get_next_speaker
  old: len(candidates) <= 1
  new: not candidates
ORC-1 the graph narrows a single candidate:
  in: openai_chat.orchestrator:RolePlayToolCallOrchestrator.get_next_speaker
  old: 'len(candidates) > 1 and '
  new: ''
ORC-2 every edge counts, whoever spoke:
  in: core.graph:Graph.next_speakers
  old: _name(transition.source) == speaker
  new: 'True'
ORC-3 the prompt has no history:
  in: openai_chat.orchestrator:_prompt
  old: whole_messages(history)
  new: ()
ORC-3 the model need not call the function:
  in: openai_chat.orchestrator:RolePlayToolCallOrchestrator.__init__
  old: '**must_select, '
  new: ''
ORC-3 a text reply never counts:
  in: openai_chat.orchestrator:_selected_name
  old: reply.text.strip()
  new: None
ORC-4 a member sees only the last message:
  in: core.group_chat:GroupChat.replies
  old: generate_reply(conversation)
  new: generate_reply(conversation[-1:])
ORC-5 conditions are ignored:
  in: core.graph:Transition.holds
  old: self.condition is None
  new: 'True'
ORC-5 an unknown name gives the first candidate:
  in: openai_chat.orchestrator:RolePlayToolCallOrchestrator.get_next_speaker
  old: == name), None)
  new: == name), candidates[0])
ORC-6 the selection tool is listed twice:
  in: openai_chat.orchestrator:RolePlayToolCallOrchestrator.__init__
  old: '[_SELECT]'
  new: '[_SELECT, _SELECT]'
  original: [orch-llm]
ORC-6 a last speaker who is no candidate crashes:
  in: core.graph:Graph.next_speakers
  old: speaker not in by_name
  new: speaker is None or not by_name[speaker]
  original: [orch-graph-outsider]
  crashes: true
ORC-7 names need not be unique:
  in: core.group_chat:GroupChat.__init__
  old: count > 1
  new: 'False'
ORC-7 one round too many:
  in: core.group_chat:GroupChat.replies
  old: range(max_rounds)
  new: range(max_rounds + 1)
ORC-7 the terminate message is ignored:
  in: core.group_chat:GroupChat.replies
  old: TERMINATE in reply.text
  new: 'False'

E2E-1 the first send goes on to the answer:
  in: core.function_call:FunctionCallMiddleware.invoke
  old: return await self._answered(reply, options, agent.name)
  new: |-
    reply = await self._answered(reply, options, agent.name)
    if isinstance(reply, ToolCallAggregateMessage): return await agent.generate_reply([*messages, reply])
    return reply
E2E-2 the response format is not sent:
  in: openai_chat.request:call_parameters
  old: if value is not None
  new: if value is not None and key != 'response_format'
E2E-3 a function's result does not reach the other members:
  in: openai_chat.inbound:to_chat_messages
  old: for result in results
  new: for result in ()
