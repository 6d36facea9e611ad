# The mutants of the published sample that no case catches. The labels are model-labelled.
# `a [b => c] d` means that b, between a and d, became c.
- label: gap
  reason: 'FN-11: no case cuts a lone call, of a function that needs no arguments, before its arguments.'
  mutants:
    core.toolbox:_is_cut:
    - is_last = position [== => !=] len(message
- label: gap
  reason: 'STR-9: `streams/connection-open-after-done` fails on this one alone, but not in its group.'
  mutants:
    openai_chat.transport:_drain:
    - 'with suppress( [asyncio.TimeoutError, APIConnectionError => APIConnectionError] ): await'
- label: gap
  reason: 'AGT-15: no case spells the limit `max_tokens` in the full options, since typed options cannot.'
  mutants:
    openai_chat.request:limit_key:
    - '" return " [max_tokens => XXmax_tokensXX] " if "'
- label: equivalent
  reason: Another value or a slower path gives the same result.
  mutants:
    core.json_text:result_text:
    - ', ensure_ascii= [False => None] )'
    openai_chat.connector:OpenAIChatRequestMessageConnector.invoke_streaming:
    - ) answered_whole = [False => None] stream = agent
    openai_chat.decoding:_leniently:
    - '({" [id => ID] ": "'
    - '({" [id => XXidXX] ": "'
    openai_chat.transport:_refuse_plain_body:
    - get(" [content-type => CONTENT-TYPE] ", "
- label: wording
  reason: The error keeps its kind.
  mutants:
    core.contracts:FunctionContract._rejection:
    - ': message = [f"The argument {parameter....{problem}." => None] return InvalidArgumentsError('
    core.contracts:FunctionContract.decode_arguments:
    - (parameter, ["is missing" => None] ) return arguments
    - = parse_arguments( [self.name => None] , text)
    core.contracts:FunctionContract.parameters_schema:
    - raise InvalidContractError( [f"A parameter of {self.nam...s no name." => None] ) if len
    - raise InvalidContractError( [f"Two parameters of {self....same name." => None] ) typed =
    core.contracts:FunctionParameterContract._adapter:
    - 'raise InvalidContractError( [f"The parameter {self.name...s no type." => None] ) try:'
    core.contracts:FunctionParameterContract._decode:
    - = (" [" => XX XX"] .join(
    core.errors:ContentFilteredError.__init__:
    - .__init__( [message => None] )
    - str = " [The host's content filter ... the reply. => XXThe host's content filte...he reply.XX] ") -
    core.errors:InvalidArgumentsError.__init__:
    - .__init__( [message => None] ) self.
    core.errors:MultipleChoicesError.__init__:
    - str = " [The => the] model gave several
    core.errors:RefusalError.__init__:
    - .refusal = [refusal => None]
    core.function_call:FunctionCallMiddleware._short_circuit:
    - 'raise InvalidConfigurationError( ["The last message is a too...ction_map." => None] ) functions:'
    core.function_call:FunctionCallMiddleware.from_tools:
    - raise InvalidConfigurationError( ["Two tools have the same name." => None] ) contracts =
    core.json_text:parse_arguments:
    - 'raise InvalidArgumentsError( [f"The arguments of {functi...: {error}." => None] , function )'
    core.messages:ImageMessage.__post_init__:
    - raise InvalidMessageError( ["An image given as data ne...mage/png'." => None] )
    core.messages:MultiModalMessage.__post_init__:
    - ("A [multimodal message needs a...st one item => MULTIMODAL MESSAGE NEEDS A...ST ONE ITEM] .")
    - InvalidMessageError(" [A multimodal message needs...t one item. => XXA multimodal message nee...one item.XX] ") for
    - raise InvalidMessageError( ["A multimodal message need... one item." => None] ) for item
    core.schemas:json_schema_format:
    - 'InvalidSchemaError(" [An output schema needs a t...nse format. => XXAn output schema needs a...e format.XX] ") #'
    core.updates:whole_messages:
    - InvalidMessageError( " [The history holds a piece ...e text. Add => the history holds a piece ...e text. add] join_updates(updates
    - InvalidMessageError( " [The history holds a piece ...tes(updates => THE HISTORY HOLDS A PIECE ...TES(UPDATES] )."
    kernel.agents:_KernelAgent._check_offers_functions:
    - the model. [Add them to that kernel wi...AIChatAgent => add them to that kernel wi...aichatagent] ." )
    kernel.agents:_KernelAgent._contents:
    - '{type( [self => None] ).__name__'
    kernel.agents:_KernelAgent._only:
    - InvalidResponseError(" [The => the] response holds no
    - InvalidResponseError(" [The response holds no message => THE RESPONSE HOLDS NO MESSAGE] .")
    - raise InvalidResponseError( ["The response holds no message." => None] ) content =
    kernel.connector:SemanticKernelChatMessageContentConnector.invoke_streaming:
    - raise RefusalError( ["".join(refusal) => None] ) if text
    openai_chat.connector:OpenAIChatRequestMessageConnector._check_inner:
    - . " " [Call register_message_conn...e after it. => XXCall register_message_co...after it.XX] " )
    openai_chat.decoding:_readable:
    - raise InvalidResponseError( [f"The response is malforme...rpt(body)}" => None] ) from error
    openai_chat.inbound:_text_role:
    - raise InvalidMessageError( [f"Text with no sender is t...age.role}." => None] )
    openai_chat.orchestrator:_selected_name:
    - = parse_arguments( [_SELECT.name => None] , reply.
    openai_chat.replies:read_call:
    - InvalidResponseError(" [The => the] model called a
    openai_chat.replies:read_completion:
    - InvalidResponseError(" [The => the] response holds no
    openai_chat.replies:required_text:
    - raise RefusalError( [refusal => None] ) if text
    openai_chat.request:chat_messages:
    - . " " [Call register_message_connector() on it => CALL REGISTER_MESSAGE_CONNECTOR() ON IT] ." )
    openai_chat.streams:StreamReader.closing:
    - text, " [ => XXXX] ".join
    openai_chat.transport:_refuse_plain_body:
    - InvalidResponseError(" [The host answered a stream... streaming. => XXThe host answered a stre...treaming.XX] ")
- label: wording
  reason: The advice that is added to an HTTP error.
  mutants:
    openai_chat.advice:add_advice:
    - error.param [or => and] (error.
    - param is None [and => or] parameter in error
    openai_chat.transport:_post:
    - ) if name [ => not] in body}
- label: unspecified
  reason: The layout of what is printed is free.
  mutants:
    core.printing:_lines:
    - 'tool_calls] case [ToolCallResultMessage(): r...calls] case => ] ToolCallAggregateMessage()'
    core.printing:print_reply:
    - reply.sender [or => and] agent_name}]
    core.printing:printed:
    - 'finally: if [not => ] heading: _write'
- label: unspecified
  reason: Either form of the schema or JSON text is right.
  mutants:
    core.json_text:result_text:
    - ', ensure_ascii= [False => True] )'
    core.schemas:inlined:
    - key != " [title => XXtitleXX] "} return
    core.schemas:without_null:
    - '!= {" [type => XXtypeXX] ": "'
    - '" if " [anyOf => ANYOF] " not in'
    - '" if " [anyOf => anyof] " not in'
    - key != " [anyOf => ANYOF] "} return
- label: unspecified
  reason: Traffic that the cases treat as advice, or that no requirement names.
  mutants:
    core.function_call:FunctionCallMiddleware._answered:
    - (reply, [tool_calls=list(map(with_a...ol_calls))) => )] return ToolCallAggregateMessage(
    openai_chat.fragments:CallJoiner.add:
    - ', indexed= [index is not None => None] ): call'
    openai_chat.fragments:_OpenCall.is_followed_by:
    - not (indexed [or => and] fragment.id
    - return bool( [self.pieces => None] ) or not
    openai_chat.fragments:_OpenCall.is_restated_by:
    - fragment.arguments [== => !=] self.arguments
    - is not None [and => or] fragment.id
    openai_chat.replies:_is_one_reply:
    - message.tool_calls [and => or] not text_of(
    openai_chat.replies:_joined:
    - .get( ["type" => None] , kind)
    openai_chat.replies:read_call:
    - 'type == " [custom => CUSTOM] ": raise'
    openai_chat.sse:EventDecoder.__init__:
    - ._name = [b"" => None] self._data
    - = b" [ => XXXX] " self.
    openai_chat.sse:EventDecoder._take:
    - ', b" [\n => XX\nXX] ".join'
    openai_chat.sse:EventDecoder.feed:
    - ._after_cr = [read.endswith(b"\r") => None] end = max
    openai_chat.sse:EventDecoder.finish:
    - (b" [\n\n => XX\n\nXX] ")
    - ._after_cr = [False => True] return self.
    openai_chat.streams:_joined:
    - pieces[- [1 => 2] ]
    openai_chat.transport:_events:
    - event.data [== => !=] _DONE or is_whole_json
    openai_chat.transport:stream_chunks:
    - '") and [not => ] event.data'
    - '(b" [{ => XX{XX] "):'
    - ', b" [message => MESSAGE] ") and'
    - ', b" [message => XXmessageXX] ") and'
    - event.name [not => ] in (b
- label: unspecified
  reason: Input that no requirement covers, such as an empty list of calls or a title that the API refuses.
  mutants:
    core.messages:ImageMessage.uri:
    - or b' [ => XXXX] ').
    core.schemas:json_schema_format:
    - '", " [_ => XX_XX] ", title'
    - ')[: [64 => 65] ], "'
    core.signatures:parameter_contract:
    - '(contract, [type=Optional[contract.type]) => )] # noqa:'
    core.updates:_merged_call:
    - name), ["" => None] ), arguments
    - name), ["") => )] , arguments=
    core.updates:whole_messages:
    - (message. [role, message. => ] whole_text, message
    kernel.connector:SemanticKernelChatMessageContentConnector.invoke_streaming:
    - whole_text=" [ => XXXX] ".join
    openai_chat.agent:OpenAIChatAgent.__init__:
    - '", " [messages => XXmessagesXX] ", "'
    - '", " [stream => STREAM] "}:'
    openai_chat.inbound:_assistant_calls:
    - '", " [content => XXcontentXX] ": message'
    - '": " [assistant => ASSISTANT] ", "'
- label: unspecified
  reason: A detail of a message, update or contract that no requirement names.
  mutants:
    core.function_call:FunctionCallMiddleware.invoke_streaming:
    - '(seen, [agent.name => None] ): yield'
    core.tools:_contract_of:
    - =bare_type( [signature.return_annotation => None] ), )
    kernel.connector:_envelope:
    - (content, [message.sender => None] )
    - (content, [message.sender) => )]
    kernel.contracts:_from_metadata:
    - .default_value if [has_default => (has_default) or True] else NO_DEFAULT,
    openai_chat.connector:OpenAIChatRequestMessageConnector._converted:
    - (raw, [message.sender) => )] for raw in
    openai_chat.fragments:CallJoiner.add:
    - .position, [call.id => None] , call.
    openai_chat.streams:StreamReader.__init__:
    - '| None = [None => ""] self._usage'
    openai_chat.streams:StreamReader._read_delta:
    - ._sender, [finish_reason=finish_reason) => )] for fragment in
- label: unspecified
  reason: A use that no requirement names, such as streaming an agent that cannot stream.
  mutants:
    core.agent:Agent.generate_streaming_reply:
    - .generate_reply( [messages => None] , options)
    kernel.agents:SemanticKernelAgent._settings:
    - 'None, " [response_format => RESPONSE_FORMAT] ": None'
    kernel.connector:SemanticKernelChatMessageContentConnector.invoke_streaming:
    - yield _message_of( [item => None] ) continue finish_reason
    openai_chat.connector:OpenAIChatRequestMessageConnector.invoke_streaming:
    - yield _message_of( [item => None] ) if not
- label: unspecified
  reason: Whether a history keeps the tools that ran before one failed.
  mutants:
    core.toolbox:Toolbox.run:
    - '"] = [replace(message, tool_calls=calls) => None] raise return calls'
    - )[" [calls_so_far => CALLS_SO_FAR] "] =
    core.toolbox:calls_so_far:
    - get(" [calls_so_far => XXcalls_so_farXX] ") return
    - '| None = [vars(error).get("calls_so_far") => None] return message'
- label: unobservable
  reason: No job saves or loads a history.
  mutants:
    core.history:_loaded:
    - (_loaded, [stored.items) => )] ) case _Aggregate
    - (call= [_loaded(stored.call) => None] , result=
    - .asdict( [stored => None] ) match stored
    - = list( [map(_loaded, stored.items) => None] ) case _Aggregate
    - =_loaded( [stored.call => None] ), result
    - '[type( [stored => None] )]('
    - 'call), [result=_loaded(stored.result)) => )] message: Message'
    - 'items)) [case _Aggregate(): fields....ed.result)) => ] message: Message'
    core.history:_raw:
    - raise InvalidMessageError( [f"An envelope is saved onl...__name__}." => None] )
    core.history:_stored:
    - (_stored, [message.items => None] )) case
    - (map( [_stored, message => message] .items)
    - ') fields = [{name: getattr(message, na...t_fields__} => None] match message:'
    - )) case [ToolCallAggregateMessage()...sult)) case => ] MessageEnvelope()
    - ', result= [_stored(message.result) => None] ) case MessageEnvelope'
    - .get( [type(message) => None] ) if stored
    - ': stored = [_STORED.get(type(message)) => None] if stored is'
    - fields[" [items => ITEMS] "] =
    - fields[" [items => XXitemsXX] "] =
    - 'message: case [MultiModalMessage(): field...tems)) case => ] ToolCallAggregateMessage()'
    core.history:dump_history:
    - '" messages = [[_stored(message) for mess...e(message)] => None] return json.'
    - (1, [messages) => )] ), indent
    - (list( [history => None] )) if
    - )) if [not => ] is_update(message
    - .to_builtins( [_History(1, messages) => None] ), indent
    core.history:load_history:
    - '") if [isinstance(text, str) => (isinstance(text, str)) and False] else text)'
    - '") if [isinstance(text, str) => (isinstance(text, str)) or True] else text)'
    - (_loaded, [history.messages) => )] )
    - (data, [_History => None] ) except (
    - (map( [_loaded => None] , history.
    - (text. [removeprefix => removesuffix] ("\
    - .convert( [data => None] , _History)
    - .removeprefix( ["\ufeff" => None] ) if isinstance
- label: unobservable
  reason: Python's own forms of tools, middleware, messages and clients, and mistakes with them, which no job can express.
  mutants:
    core.agent:DelegateMiddleware.__init__:
    - ( "A [tool is not middleware. Re...n its place => TOOL IS NOT MIDDLEWARE. RE...N ITS PLACE] ." )
    - raise InvalidConfigurationError( [f"Register an instance, {f...the class." => None] )
    core.agent:DelegateMiddleware.invoke:
    - ', options, [agent => None] )'
    - ', options, [agent) => )]'
    core.agent:Middleware.invoke_streaming:
    - yield _middleware_reply( [await self.invoke(messages...ons, agent) => None] )
    core.agent:MiddlewareAgent.__init__:
    - = middleware if [isinstance(middleware, Middleware) => (isinstance(middleware, Mi...e)) or True] else DelegateMiddleware(
    core.agent:_middleware_reply:
    - with " " [`return await agent.genera...extMessage. => XX`return await agent.gene...tMessage.XX] " )
    - or return a [TextMessage => textmessage] ." )
    core.agent:call_options:
    - raise InvalidConfigurationError( [f"A call's options are Gen...__name__}." => None] ) return options
    core.contracts:require_contract:
    - = getattr( [function, " => "] __name__",
    - function, " [__name__ => XX__name__XX] ", "
    - __name__", ["the function") => )] first = (
    - Register" if [hasattr(function, "contract") => (hasattr(function, "contra...) and False] else "is
    - a tool. [Register => register] " if hasattr
    - = ( " [is a tool. Register => IS A TOOL. REGISTER] " if hasattr
    - (function, ["contract" => None] ) else "
    - function, " [contract => XXcontractXX] ") else
    - ) else " [is a function. Add @tool, and register => IS A FUNCTION. ADD @TOOL, AND REGISTER] " ) raise
    core.function_call:FunctionCallMiddleware.__init__:
    - '" ". [wrapper, or use FunctionCa....from_tools => WRAPPER, OR USE FUNCTIONCA....FROM_TOOLS] ().'
    - ', or use [FunctionCallMiddleware => functioncallmiddleware] .from_tools('
    - s " " [.wrapper, or use FunctionC...om_tools(). => XX.wrapper, or use Functio..._tools().XX] " )
    core.function_call:FunctionCallMiddleware.from_tools:
    - tool, ' [__name__ => __NAME__] ', tool
    - '{getattr( [tool, '' => ''] __name__'','
    core.graph:_name:
    - return agent if [isinstance(agent, str) => (isinstance(agent, str)) or True] else agent.
    core.schemas:tool_name:
    - ''', '' [_ => XX_XX] '', name'
    - (r' [[^a-zA-Z0-9_-] => XX[^a-zA-Z0-9_-]XX] ', '
    - .sha256( [name.encode() => None] ).hexdigest
    - .sub( [r'[^a-zA-Z0-9_-]' => None] , '_
    - ']'', [''_'', => ] name)['
    - ^a- [zA-Z0 => za-z0] -9_-
    core.tools:Tool.__call__:
    - '*args, [**kwargs) => )]'
    core.tools:Tool.__get__:
    - ._function = [MethodType(self._function, instance) => None] return bound
    - .copy( [self => None] ) bound.
    - '.signature( [self._function => None] )):'
    - if instance is [ => not] None or not
    core.tools:_contract_of:
    - ', eval_str= [True => None] ) parameters ='
    - parameter.empty [or => and] parameter.kind
    - raise InvalidContractError( [f"The parameter {parameter...a keyword." => None] ) docstring =
    core.tools:_takes_self:
    - ) == " [self => SELF] "
    core.tools:tool:
    - (tool, [name=name, => ] description=description
    - ', name= [name => None] , description='
    openai_chat.agent:OpenAIChatAgent.__init__:
    - . " " [Pass AsyncOpenAI() or Asyn...reOpenAI(). => XXPass AsyncOpenAI() or As...OpenAI().XX] " ) super
    openai_chat.inbound:to_chat_messages:
    - raise InvalidMessageError( [f"A history holds messages...__name__}." => None] ) own =
    openai_chat.request:raw_message:
    - =None if [content.tool_calls => (content.tool_calls) or True] else {"
    - else {" [tool_calls => TOOL_CALLS] "})
    openai_chat.transport:_events:
    - = httpx2 if [isinstance(response, httpx2.Response) => (isinstance(response, http...e)) or True] else sys.
    - modules[" [httpx => XXhttpxXX] "] try
- label: unobservable
  reason: Types, defaults and results that the protocol cannot describe.
  mutants:
    core.contracts:FunctionContract.parameters_schema:
    - ', definitions = [schemas | plain, definitions | needed => None] schema = {'
    - .pop( ["$defs" => None] , {}
    - = dict( [parameter.type => None] ) plain,
    - 'raise InvalidContractError( [f"A parameter of {self.nam...m: {error}" => None] ) from error'
    - root given = [dict(parameter.type) => None] plain, needed
    core.contracts:FunctionParameterContract._adapter:
    - raise InvalidContractError( [f"The type of {self.name!r...self.type}" => None] ) from error
    core.contracts:FunctionParameterContract._decode:
    - 'return _checked_against( [self.type, value => value] ) try:'
    core.contracts:FunctionParameterContract._fresh_default:
    - .default if [isinstance(self.default, Hashable) => (isinstance(self.default, ...) and False] else copy.
    core.contracts:_checked_against:
    - raise ValueError( [error.message => None] ) from error
    core.json_text:_attributes_or_text:
    - () if [not => ] key.startswith
    - (value, ["__dict__", => ] {})
    - __dict__", [{}) => )] .items(
    - if public and [not => ] describes_itself else str
    - return public if [public and not describes_itself => (public and not describes_...) and False] else str(
    - startswith(" [_ => XX_XX] ")}
    core.json_text:result_text:
    - (value, [fallback=_attributes_or_text, => ] bytes_mode="
    - ', fallback= [_attributes_or_text => None] , bytes_mode='
    - =_attributes_or_text, [bytes_mode="base64") => )] return plain if
    core.schemas:_is_finite:
    - ', default= [str => None] ) except ValueError'
    - '=False, [default=str) => )] except ValueError:'
    core.schemas:_model_schema:
    - '"). [rpartition => partition] ("/'
    - . " " [For a dataclass or a Typed...TypeAdapter => for a dataclass or a typed...typeadapter] (the_class)
    - . " " [For a dataclass or a Typed...n_schema(). => XXFor a dataclass or a Typ...schema().XX] " ) try
    - . " " [Make => make] it a field
    - . " " [Make it a field of a model. => XXMake it a field of a model.XX] " ) return
    - .pop( ["$ref" => None] ).rpartition
    core.schemas:_with_children:
    - child) if [isinstance(child, dict) => (isinstance(child, dict)) or True] else child node
    core.schemas:accepted:
    - '"] = [node.pop("items") => None] if node.'
    - '"prefixItems" [ => not] in node and'
    - .get( ["prefixItems" => None] ) == [
    - get(" [maxItems => XXmaxItemsXX] ") ==
    - get(" [type => TYPE] ") if
    - is_fixed = " [prefixItems => PREFIXITEMS] " in node
    - kinds == " [array => XXarrayXX] " or (
    - node[" [description => DESCRIPTION] "] return
    - node[" [prefixItems => PREFIXITEMS] "] node
    - node[" [prefixItems => prefixitems] "]}
    - pop(" [items => ITEMS] ") if
    core.schemas:inlined:
    - ', definitions if [recursive => (recursive) and False] else {}'
    core.signatures:parameter_contract:
    - (Any, [fields[-1].default_factory => None] ) default =
    - ', default = [Annotated[annotation, defa... NO_DEFAULT => None] fields = ['
    - = NO_DEFAULT if [factory => (factory) and False] else fields[
    - else fields[ [- => +] 1].
    - in _notes( [annotation => None] ) if isinstance
    kernel.contracts:_from_metadata:
    - ) if is_prompt [and => or] not metadata.
    - ': kind = [str => None] elif kind in'
    - if is_prompt and [not => ] metadata.type_
    - not has_default, [default=metadata.default_v...NO_DEFAULT, => ] )
    - schema_data has_default = [metadata.default_value is ...alue == "") => None] return FunctionParameterContract(
    kernel.contracts:_has_json_form:
    - ': TypeAdapter( [kind => None] ) except PydanticUserError'
    - 'PydanticUserError: return [False => True] return True'
    kernel.contracts:_parameter:
    - (metadata, [is_prompt => None] ) if declared
    - 'or _has_json_form( [contract.type => None] ): return'
    kernel.contracts:_refined:
    - ', type= [Any if isinstance(listed.t...listed.type => None] ) if declared'
    - ': declared = [replace(declared, type=Any...isted.type) => None] if declared.'
    - default = None [if listed.default is NO_DE...ted.default => ] declared = replace
    kernel.contracts:to_function_contract:
    - '" signature = [inspect.Signature() => None] if isinstance('
    - ', eval_str= [True => False] ) variadic ='
    kernel.plugin:_invoke:
    - ': value = [value[0] => None] return str('
    kernel.plugin:_without_coercion:
    - '={" [is_required => IS_REQUIRED] ": False'
    - '{} if [parameter.name in by_schema => (parameter.name in by_schema) and False] else {"'
- label: unobservable
  reason: An argument that the adapter always passes, or never does.
  mutants:
    core.agent:Agent.send:
    - last], [options => None] )
    core.conversation:Conversation.__init__:
    - ': int = [10 => 11] ) ->'
    core.function_call:FunctionCallMiddleware._answered:
    - function, " [name => XXnameXX] ", None
    core.group_chat:GroupChat.replies:
    - ': int = [10 => 11] ) ->'
    core.printing:print_reply:
    - ']), [file => None] )'
    core.toolbox:Toolbox._checked:
    - (_failure_text, [error => None] )
    kernel.agents:SemanticKernelAgent.__init__:
    - .service_id = [service_id => None] self.settings
    kernel.agents:SemanticKernelAgent._service:
    - .service_id, [ChatCompletionClientBase) => )] return service
    kernel.agents:SemanticKernelAgent._settings:
    - (deep= [True => False] )) own
    - temperature, " [max_completion_tokens => XXmax_completion_tokensXX] " if "
- label: unobservable
  reason: 'What no report holds: a repr, a warning, a flush, an attribute of an error, or the total of the tokens.'
  mutants:
    core.agent:Agent.__repr__:
    - '{type( [self => None] ).__name__'
    core.conversation:Conversation._closed:
    - ', result, [self.agent.name => None] )'
    core.errors:RefusalError.__init__:
    - .__init__( [refusal => None] ) self.
    core.json_text:parse_arguments:
    - .", [function => None] ) from error
    core.printing:_write:
    - ', flush= [True => False] )'
    - ', flush= [True => None] )'
    core.toolbox:Toolbox._checked:
    - .", [call.name => None] ) parse_arguments(
    core.updates:ToolCallMessageUpdate.__repr__:
    - '", " [delta => XXdeltaXX] ", "'
    - '", " [name => NAME] ", "'
    - '", " [name => XXnameXX] ", "'
    - fields = " [, " => XX, XX"] .join(
    - in (" [index => INDEX] ", "
    core.updates:join_updates:
    - InvalidResponseError(" [The stream held no reply => THE STREAM HELD NO REPLY] .")
    - or TextMessage( [next(item.role for item in...ageUpdate)) => None] , ""
    core.updates:whole_messages:
    - .sender, [**_ending([message])) => )] elif not (
    kernel.connector:_item:
    - 'startswith(" [data: => XXdata:XX] ") else'
    openai_chat.connector:OpenAIChatRequestMessageConnector._check_inner:
    - (advice, [stacklevel=5) => )] inside = agent
    openai_chat.gpt:GPTAgent.__init__:
    - ', stacklevel= [2 => 3] , ) super'
    - .", [DeprecationWarning, => ] stacklevel=2
    - warn( " [GPTAgent is deprecated; us...AIChatAgent => gptagent is deprecated; us...aichatagent] (..
    - warn( " [GPTAgent is deprecated; us...e_connector => GPTAGENT IS DEPRECATED; US...E_CONNECTOR] ().
    openai_chat.replies:envelope_of:
    - ', completion, [counts.total_tokens or pro... completion => None] ) return MessageEnvelope'
    - counts.total_tokens [or => and] prompt + completion
    openai_chat.transport:_events:
    - (request= [response.request => None] ) from error
