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
  unfinished-call-runs:
    reason: A call is run although its reply did not finish. When the token limit or the end of the stream comes
      before the arguments, the tool runs on its defaults.
    cases:
    - portable/cuts/end-before-arguments
    - portable/finishing/length-before-arguments
    - portable/finishing/length-before-arguments-streamed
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
