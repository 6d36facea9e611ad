version: 1
defects:
  no-streamed-finish-reason:
    reason: '`invoke_stream` drops the chunk that holds the finish reason, so a reply that was cut, filtered or
      out of tokens looks complete. `get_response` reports the reason.'
    cases:
    - portable/cuts/end-in-text
    - portable/cuts/end-in-an-event
    - portable/endings/length-after-text-streamed
    - portable/endings/length-before-text-streamed
    - portable/endings/filter-after-text-streamed
    - portable/endings/filter-before-text-streamed
  arguments-coerced:
    reason: 'An argument is converted by calling its type: null reaches the tool as `"None"`, `"false"` as true
      and 3.9 as 3.'
    cases:
    - portable/arguments/null-for-optional
    - portable/arguments/null-for-required
    - portable/arguments/fraction-for-integer
    - portable/arguments/quoted-false
    - responses/arguments/null-for-optional
    - responses/arguments/null-for-required
    - responses/arguments/fraction-for-integer
    - responses/arguments/quoted-false
  unfinished-call-runs:
    reason: A call is run although its reply did not finish. When the token limit or the end of the stream comes
      before the arguments, the tool runs on its defaults.
    cases:
    - portable/cuts/end-before-arguments
    - portable/finishing/length-before-arguments
    - portable/finishing/length-before-arguments-streamed
    - responses/finishing/length-before-arguments-streamed
    - responses/terminal/before-arguments
  refusal-lost:
    reason: A streamed refusal becomes an empty answer. Unstreamed, it is kept.
    cases:
    - portable/endings/refusal-streamed
    - portable/endings/refusal-beside-empty-text-streamed
  empty-stream:
    reason: A stream that holds no reply, such as an error body or a web page under status 200, becomes an empty
      answer.
    cases:
    - portable/cuts/error-body-under-200-streamed
    - portable/cuts/web-page-under-200-streamed
    - responses/cuts/error-body-under-200-streamed
    - responses/cuts/web-page-under-200-streamed
  text-with-call-lost:
    reason: Text that came with a tool call is left out of the follow-up request.
    cases:
    - portable/loop/text-with-call
    - portable/loop/text-with-call-streamed
  text-with-call-misplaced:
    reason: 'Streamed text that came before a tool call is stored as the start of the final answer: `Let me look.First
      answer`.'
    cases:
    - portable/history/answer-after-tools-streamed
  empty-object-dropped:
    reason: 'A fragment that is exactly `{}` is dropped, even inside a string: the tool gets `x = ; y` for `x =
      {}; y`.'
    cases:
    - portable/joining/empty-object-inside
    - responses/joining/empty-object-inside
  split-choices:
    reason: Calls are looked for only in the first choice, so those that Copilot puts in later choices never run.
    cases:
    - portable/hosts/copilot-call
    - portable/hosts/copilot-two-calls
  no-choices:
    reason: A plain response that holds no reply raises IndexError or TypeError. An error in its body is lost.
    cases:
    - portable/choices/none
    - portable/cuts/error-body-under-200
  missing-id:
    reason: A call without an id goes back with none, or is answered with the id `unknown`, which matches no call.
      The mock refuses that, as OpenAI would.
    cases:
    - portable/hosts/gemini-call
    - portable/joining/empty-ids
    - portable/joining/empty-ids-streamed
    - portable/joining/no-ids
  index-twice:
    reason: Two entries for one call in a chunk become two calls, and the second goes back with no id.
    cases:
    - portable/joining/index-twice-in-a-chunk
  unknown-reason:
    reason: A finish reason outside its enumeration raises ValueError, and the reply is lost.
    cases:
    - portable/endings/unknown-reason
    - portable/endings/unknown-reason-streamed
  content-parts:
    reason: Content that comes as a list of parts, as Mistral's can, fails validation.
    cases:
    - portable/hosts/content-as-parts
    - portable/hosts/content-as-parts-streamed
    - portable/hosts/thinking-parts
    - portable/hosts/thinking-parts-streamed
    - portable/hosts/thinking-before-call
  dataless-event:
    reason: The openai SDK underneath parses a block without data as JSON.
    inherited_from: openai
    cases:
    - portable/framing/comment-after-id
    - portable/framing/retry-block
  responses-ending-ignored:
    reason: '`OpenAIResponsesAgent.invoke_stream` never reads how a stream ends, and only logs an error event. A
      reply that failed, was cut or is incomplete looks complete. Unstreamed, it raises.'
    cases:
    - responses/cuts/end-in-text
    - responses/endings/length-after-text-streamed
    - responses/endings/length-before-text-streamed
    - responses/endings/filter-after-text-streamed
    - responses/endings/filter-before-text-streamed
    - responses/failed/before-output-streamed
    - responses/failed/in-text
    - responses/failed/after-a-message
    - responses/failed/error-before-output
    - responses/incomplete/only-reasoning-streamed
    - responses/incomplete/after-tools-streamed
    - responses/terminal/before-output
    - responses/terminal/after-reasoning
    - responses/terminal/after-a-message
  responses-refusal-lost:
    reason: A refusal part is skipped, so the answer is empty, streamed or not.
    cases:
    - responses/endings/refusal
    - responses/endings/refusal-streamed
  question-repeated:
    reason: Each request of a tool loop names the previous response and also sends the question and the earlier
      results again, so the model reads them several times.
    cases:
    - responses/history/after-parallel-calls
    - responses/history/after-parallel-calls-streamed
    - responses/loop/one-call
    - responses/loop/one-call-streamed
    - responses/loop/three-rounds
    - responses/loop/three-rounds-streamed
    - responses/loop/settings-are-kept
    - responses/loop/settings-are-kept-streamed
    - responses/chaining/tool-loop
    - responses/chaining/tool-loop-streamed
    - responses/chaining/after-tools
    - responses/chaining/after-tools-streamed
    - responses/chaining/with-reasoning
    - responses/chaining/with-reasoning-streamed
  unstored-question-doubled:
    reason: With `store_enabled=False`, each new message is sent twice.
    cases:
    - responses/stateless/next-ask
    - responses/stateless/next-ask-after-reasoning
  unstored-reply-forgotten:
    reason: With `store_enabled=False`, a streamed reply is left out of the next request, unless the caller passes
      `on_intermediate_message`.
    cases:
    - responses/stateless/next-ask-streamed
    - responses/stateless/next-ask-after-reasoning-streamed
  done-arguments-ignored:
    reason: Arguments are read only from deltas. When they come only in the done events, the tool runs on its defaults.
    cases:
    - responses/events/arguments-without-deltas
  first-message-only:
    reason: The reply's `content` is its first message, even if that is commentary or empty. The answer is only
      in its `items`.
    cases:
    - responses/items/two-messages
    - responses/items/empty-message-first
  system-as-output-text:
    reason: A system message in the history is sent as `output_text`, which the API takes only from the assistant.
    cases:
    - responses/requests/system-turn
  rotating-ids:
    reason: When a call's item id changes from event to event, as it does on GitHub Copilot, each fragment becomes
      a call of its own with no id, and the next request is refused.
    cases:
    - responses/events/rotating-ids-in-a-call
pins:
  portable/arguments/fraction-for-integer:
    invocations: {$length: 1}
  portable/arguments/null-for-optional: {'invocations[0].arguments.note': None}
  portable/arguments/null-for-required:
    invocations: {$length: 1}
  portable/arguments/quoted-false:
    invocations: {$length: 1}
  portable/choices/none:
    steps[1].error:
      kind: other
      crash: true
      message: {$contains: IndexError}
  portable/cuts/end-before-arguments:
    invocations: {$length: 1}
  portable/cuts/end-in-an-event: {error: null}
  portable/cuts/end-in-text: {error: null}
  portable/cuts/error-body-under-200:
    steps[1].error:
      kind: other
      crash: true
      message: {$contains: TypeError}
  portable/cuts/error-body-under-200-streamed: {answer.text: ''}
  portable/cuts/web-page-under-200-streamed: {answer.text: ''}
  portable/endings/filter-after-text-streamed: {error: null}
  portable/endings/filter-before-text-streamed: {error: null}
  portable/endings/length-after-text-streamed: {error: null}
  portable/endings/length-before-text-streamed: {error: null}
  portable/endings/refusal-beside-empty-text-streamed: {answer.text: ''}
  portable/endings/refusal-streamed: {answer.text: ''}
  portable/endings/unknown-reason:
    answer: null
    error:
      kind: other
      message: {$contains: ValueError}
  portable/endings/unknown-reason-streamed:
    answer: null
    error:
      kind: other
      message: {$contains: ValueError}
  portable/finishing/length-before-arguments:
    invocations: {$length: 1}
  portable/finishing/length-before-arguments-streamed:
    invocations: {$length: 1}
  portable/framing/comment-after-id:
    answer: null
    error:
      kind: other
      message: {$contains: JSONDecodeError}
  portable/framing/retry-block:
    answer: null
    error:
      kind: other
      message: {$contains: JSONDecodeError}
  portable/history/answer-after-tools-streamed: {'requests[2].messages[3].content': Let me look.First answer}
  portable/hosts/content-as-parts:
    answer: null
    error:
      kind: other
      message: {$contains: ValidationError}
  portable/hosts/content-as-parts-streamed:
    answer: null
    error:
      kind: other
      message: {$contains: ValidationError}
  portable/hosts/copilot-call:
    answer.text: ''
    invocations: []
  portable/hosts/copilot-two-calls:
    invocations: []
  portable/hosts/gemini-call:
    answer: null
    error:
      kind: http_error
      status: 400
      message: {$contains: ServiceResponseException}
    requests[1]: {$contains: 'rejected: Invalid parameter: ''tool_call_id'' of ''unknown'' not'}
  portable/hosts/thinking-before-call:
    answer: null
    error:
      kind: other
      message: {$contains: ValidationError}
    invocations: []
  portable/hosts/thinking-parts:
    answer: null
    error:
      kind: other
      message: {$contains: ValidationError}
  portable/hosts/thinking-parts-streamed:
    answer: null
    error:
      kind: other
      message: {$contains: ValidationError}
  portable/joining/empty-ids:
    error:
      kind: http_error
      status: 400
      message: {$contains: ServiceResponseException}
    requests[1]: {$contains: 'rejected: Invalid parameter: ''tool_call_id'' of ''unknown'' not'}
  portable/joining/empty-ids-streamed:
    error:
      kind: http_error
      status: 400
      message: {$contains: ServiceResponseException}
    requests[1]: {$contains: 'rejected: Invalid type for ''messages[1].tool_calls[0].id'': e'}
  portable/joining/empty-object-inside: {'invocations[0].arguments.text': x = ; y}
  portable/joining/index-twice-in-a-chunk:
    error:
      kind: http_error
      status: 400
      message: {$contains: ServiceResponseException}
    invocations: []
    requests[1]: {$contains: 'rejected: Invalid type for ''messages[1].tool_calls[1].id'': e'}
    requests[1].messages[1].tool_calls: {$length: 2}
  portable/joining/no-ids:
    error:
      kind: http_error
      status: 400
      message: {$contains: ServiceResponseException}
    requests[1]: {$contains: 'rejected: Invalid type for ''messages[1].tool_calls[0].id'': e'}
  portable/loop/text-with-call: {'requests[1].messages[1].content': null}
  portable/loop/text-with-call-streamed: {'requests[1].messages[1].content': null}
  responses/arguments/fraction-for-integer:
    invocations: {$length: 1}
  responses/arguments/null-for-optional: {'invocations[0].arguments.note': None}
  responses/arguments/null-for-required:
    invocations: {$length: 1}
  responses/arguments/quoted-false:
    invocations: {$length: 1}
  responses/chaining/after-tools:
    requests[2].messages: {$length: 6}
  responses/chaining/after-tools-streamed:
    requests[2].messages: {$length: 6}
  responses/chaining/tool-loop:
    requests[3].messages: {$length: 10}
  responses/chaining/tool-loop-streamed:
    requests[3].messages: {$length: 10}
  responses/chaining/with-reasoning:
    requests[2].messages: {$length: 6}
  responses/chaining/with-reasoning-streamed:
    requests[2].messages: {$length: 6}
  responses/cuts/end-in-text: {error: null}
  responses/cuts/error-body-under-200-streamed: {answer.text: ''}
  responses/cuts/web-page-under-200-streamed: {answer.text: ''}
  responses/endings/filter-after-text-streamed: {error: null}
  responses/endings/filter-before-text-streamed: {error: null}
  responses/endings/length-after-text-streamed: {error: null}
  responses/endings/length-before-text-streamed: {error: null}
  responses/endings/refusal: {answer.text: ''}
  responses/endings/refusal-streamed: {answer.text: ''}
  responses/events/arguments-without-deltas: {'invocations[0].arguments.status': all}
  responses/events/rotating-ids-in-a-call:
    answer: null
    error:
      kind: http_error
      status: 400
      message: {$contains: AgentExecutionException}
    invocations[0].arguments.status: all
    requests[1]: 'rejected: Missing required parameter: ''input[3].call_id''.'
  responses/failed/after-a-message: {error: null}
  responses/failed/before-output-streamed: {error: null}
  responses/failed/error-before-output: {error: null}
  responses/failed/in-text: {error: null}
  responses/finishing/length-before-arguments-streamed:
    invocations: {$length: 1}
  responses/history/after-parallel-calls: {'requests[2].messages[2].role': user, 'requests[2].messages[2].tool_calls': null}
  responses/history/after-parallel-calls-streamed: {'requests[2].messages[2].role': user, 'requests[2].messages[2].tool_calls': null}
  responses/incomplete/after-tools-streamed: {error: null}
  responses/incomplete/only-reasoning-streamed: {error: null}
  responses/items/empty-message-first: {answer.text: ''}
  responses/items/two-messages: {answer.text: One moment.}
  responses/joining/empty-object-inside: {'invocations[0].arguments.text': x = ; y}
  responses/loop/one-call: {'requests[1].messages[1].content': null, 'requests[1].messages[1].role': assistant,
    'requests[1].messages[2].role': user, 'requests[1].messages[2].tool_calls': null}
  responses/loop/one-call-streamed: {'requests[1].messages[1].content': null, 'requests[1].messages[1].role': assistant,
    'requests[1].messages[2].role': user, 'requests[1].messages[2].tool_calls': null}
  responses/loop/settings-are-kept:
    requests[1].messages: {$length: 5}
  responses/loop/settings-are-kept-streamed:
    requests[1].messages: {$length: 5}
  responses/loop/three-rounds: {'requests[3].messages[10].content': Sunny in Paris, 'requests[3].messages[10].tool_call_id': call_A,
    'requests[3].messages[11].tool_calls': null, 'requests[3].messages[7].tool_calls': null, 'requests[3].messages[8].content': null,
    'requests[3].messages[8].role': assistant, 'requests[3].messages[8].tool_call_id': null, 'requests[3].messages[9].tool_calls': null}
  responses/loop/three-rounds-streamed: {'requests[3].messages[10].content': Sunny in Paris, 'requests[3].messages[10].tool_call_id': call_A,
    'requests[3].messages[11].tool_calls': null, 'requests[3].messages[7].tool_calls': null, 'requests[3].messages[8].content': null,
    'requests[3].messages[8].role': assistant, 'requests[3].messages[8].tool_call_id': null, 'requests[3].messages[9].tool_calls': null}
  responses/requests/system-turn:
    error:
      kind: http_error
      status: 400
      message: {$contains: AgentExecutionException}
    requests[0]: {$contains: 'rejected: Invalid value: ''output_text''. Supported values are'}
    requests[0].messages: null
  responses/stateless/next-ask: {'requests[1].messages[1].content': First answer, 'requests[1].messages[2].content': Second
      question}
  responses/stateless/next-ask-after-reasoning: {'requests[1].messages[1].content': First answer, 'requests[1].messages[2].content': Second
      question}
  responses/stateless/next-ask-after-reasoning-streamed: {'requests[1].messages[1].content': Second question}
  responses/stateless/next-ask-streamed: {'requests[1].messages[1].content': Second question}
  responses/terminal/after-a-message: {error: null}
  responses/terminal/after-reasoning: {error: null}
  responses/terminal/before-arguments:
    invocations: {$length: 1}
  responses/terminal/before-output: {error: null}
