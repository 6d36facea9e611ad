version: 1
defects:
  unfinished-call-runs:
    reason: A call is run although its reply did not finish. When the token limit, a failure or the end of the stream
      comes before the arguments, the tool runs on its defaults.
    cases:
    - portable/cuts/end-before-arguments
    - portable/endings/error-in-arguments
    - portable/finishing/length-before-arguments
    - portable/finishing/length-before-arguments-streamed
    - responses/finishing/length-before-arguments
    - responses/finishing/length-before-arguments-streamed
  broken-arguments-ignored:
    reason: Arguments that are not JSON are ignored when no parameter is required, and the tool runs on its defaults.
    cases:
    - portable/arguments/not-json-with-defaults
    - portable/arguments/not-json-with-defaults-streamed
    - portable/finishing/empty-object-first
    - responses/arguments/not-json-with-defaults
    - responses/arguments/not-json-with-defaults-streamed
  content-parts:
    reason: Text that comes as a list of parts, as Mistral's can, is dropped, and the reply ends with `stop`. The
      `response_parser` hook lets a caller read it.
    cases:
    - portable/hosts/content-as-parts
    - portable/hosts/content-as-parts-streamed
    - portable/hosts/thinking-parts
    - portable/hosts/thinking-parts-streamed
  split-choices:
    reason: Calls that Copilot puts in separate choices go back as assistant messages in a row. The mock refuses
      that, as OpenAI would.
    cases:
    - portable/hosts/copilot-two-calls
  reused-index:
    reason: Two calls with one index raise ContentError.
    cases:
    - portable/joining/two-calls-one-index
  dataless-event:
    reason: The openai SDK underneath parses a block without data as JSON.
    inherited_from: openai
    cases:
    - portable/framing/comment-after-id
    - portable/framing/retry-block
  body-not-a-response:
    reason: An error body or a web page under status 200 raises TypeError or AttributeError, and the error's message
      is lost.
    cases:
    - responses/cuts/error-body-under-200
    - responses/cuts/web-page-under-200
  failed-response-ignored:
    reason: A failed response raises nothing. The caller gets the text so far, with no finish reason and without
      the host's error. A plain reply keeps it only in `raw_representation`.
    cases:
    - responses/failed/before-output
    - responses/failed/before-output-streamed
    - responses/failed/in-text
    - responses/failed/after-a-message
  null-output:
    reason: A terminal event whose `output` is null, as on ChatGPT's Codex host, raises a TypeError inside ChatClientException.
    cases:
    - responses/events/null-output
  rotating-ids:
    reason: 'When a message''s id changes from event to event, as it does on GitHub Copilot, its text is given twice:
      `Hello worldHello world`.'
    cases:
    - responses/events/rotating-ids
pins:
  portable/arguments/not-json-with-defaults:
    invocations: {$length: 1}
  portable/arguments/not-json-with-defaults-streamed:
    invocations: {$length: 1}
  portable/cuts/end-before-arguments:
    invocations: {$length: 1}
  portable/endings/error-in-arguments:
    invocations: {$length: 1}
  portable/finishing/empty-object-first:
    invocations: {$length: 1}
  portable/finishing/length-before-arguments:
    invocations: {$length: 1}
  portable/finishing/length-before-arguments-streamed:
    invocations: {$length: 1}
  portable/framing/comment-after-id:
    answer: null
    error:
      kind: other
      message: {$contains: ChatClientException}
  portable/framing/retry-block:
    answer: null
    error:
      kind: other
      message: {$contains: ChatClientException}
  portable/hosts/content-as-parts: {answer.text: ''}
  portable/hosts/content-as-parts-streamed: {answer.text: ' world'}
  portable/hosts/copilot-two-calls:
    error:
      kind: http_error
      status: 400
      message: {$contains: ChatClientException}
    requests[1]: {$contains: 'rejected: An assistant message with ''tool_calls'' must be fol'}
  portable/hosts/thinking-parts: {answer.text: ''}
  portable/hosts/thinking-parts-streamed: {answer.text: ' world'}
  portable/joining/two-calls-one-index:
    error:
      kind: other
      message: {$contains: ContentError}
    invocations: []
    requests: {$length: 1}
  responses/arguments/not-json-with-defaults:
    invocations: {$length: 1}
  responses/arguments/not-json-with-defaults-streamed:
    invocations: {$length: 1}
  responses/cuts/error-body-under-200:
    steps[1].error:
      kind: other
      crash: true
      message: {$contains: TypeError}
  responses/cuts/web-page-under-200:
    steps[1].error:
      kind: other
      crash: true
      message: {$contains: AttributeError}
  responses/events/null-output:
    answer: null
    error:
      kind: other
      message: {$contains: ChatClientException}
  responses/events/rotating-ids: {answer.text: Hello worldHello world}
  responses/failed/after-a-message: {'steps[1].answer.finish_reason': null}
  responses/failed/before-output: {'steps[1].answer.finish_reason': null}
  responses/failed/before-output-streamed: {'steps[1].answer.finish_reason': null}
  responses/failed/in-text: {'steps[1].answer.finish_reason': null}
  responses/finishing/length-before-arguments:
    invocations: {$length: 1}
  responses/finishing/length-before-arguments-streamed:
    invocations: {$length: 1}
