version: 1
defects:
  invented-ending:
    reason: A stream that stops early gets the finish reason `stop`, even inside a tool call's arguments. So does
      an error body or a web page under status 200.
    cases:
    - portable/cuts/end-in-text
    - portable/cuts/end-in-an-event
    - portable/cuts/end-in-arguments
    - portable/cuts/end-before-arguments
    - portable/cuts/error-body-under-200-streamed
    - portable/cuts/web-page-under-200-streamed
  streamed-refusal:
    reason: A streamed refusal is dropped, and the caller gets an empty reply that ends with `stop`.
    cases:
    - portable/endings/refusal-streamed
    - portable/endings/refusal-beside-empty-text-streamed
  failure-as-stop:
    reason: The finish reasons `error` and `insufficient_system_resource` become `stop`. A plain reply keeps the
      host's word in `provider_specific_fields`.
    cases:
    - portable/endings/error-after-text
    - portable/endings/out-of-resources
  call-without-id:
    reason: '`stream_chunk_builder` drops a call whose id is empty, as Gemini''s can be.'
    cases:
    - portable/hosts/gemini-call
  content-parts:
    reason: Content that comes as a list of parts, as Mistral's can, is dropped from a stream. A plain reply raises
      InternalServerError.
    cases:
    - portable/hosts/content-as-parts
    - portable/hosts/content-as-parts-streamed
    - portable/hosts/thinking-parts
    - portable/hosts/thinking-parts-streamed
  reused-index:
    reason: '`stream_chunk_builder` glues the arguments of two calls with one index, or with none, into one call.'
    cases:
    - portable/joining/two-calls-no-index
    - portable/joining/two-calls-one-index
  status-503:
    reason: A 503 is raised with the status code 500.
    cases:
    - portable/errors/retries-run-out
    - responses/errors/retries-run-out
  dataless-event:
    reason: The openai SDK underneath parses a block without data as JSON.
    inherited_from: openai
    cases:
    - portable/framing/comment-after-id
    - portable/framing/retry-block
  retries-bad-request:
    reason: With `num_retries`, a request that was refused with status 400 is sent again.
    cases:
    - responses/errors/no-retry-of-bad-request
pins:
  portable/cuts/end-before-arguments: {answer.finish_reason: stop}
  portable/cuts/end-in-an-event: {'steps[1].answer.finish_reason': stop}
  portable/cuts/end-in-arguments: {answer.finish_reason: stop}
  portable/cuts/end-in-text: {'steps[1].answer.finish_reason': stop}
  portable/cuts/error-body-under-200-streamed: {'steps[1].answer.finish_reason': stop}
  portable/cuts/web-page-under-200-streamed: {'steps[1].answer.finish_reason': stop}
  portable/endings/error-after-text: {'steps[1].answer.finish_reason': stop}
  portable/endings/out-of-resources: {'steps[1].answer.finish_reason': stop}
  portable/endings/refusal-beside-empty-text-streamed: {answer.text: ''}
  portable/endings/refusal-streamed: {answer.text: ''}
  portable/errors/retries-run-out: {error.status: 500}
  portable/framing/comment-after-id:
    answer: null
    error:
      kind: http_error
      status: 500
      message: {$contains: MidStreamFallbackError}
  portable/framing/retry-block:
    answer: null
    error:
      kind: http_error
      status: 500
      message: {$contains: MidStreamFallbackError}
  portable/hosts/content-as-parts:
    answer: null
    error:
      kind: http_error
      status: 500
      message: {$contains: InternalServerError}
  portable/hosts/content-as-parts-streamed: {answer.text: ' world'}
  portable/hosts/gemini-call:
    answer.tool_calls: []
  portable/hosts/thinking-parts:
    answer: null
    error:
      kind: http_error
      status: 500
      message: {$contains: InternalServerError}
  portable/hosts/thinking-parts-streamed: {answer.text: ' world'}
  portable/joining/two-calls-no-index:
    answer.tool_calls: {$length: 1}
  portable/joining/two-calls-one-index:
    answer.tool_calls: {$length: 1}
  responses/errors/no-retry-of-bad-request:
    requests: {$length: 3}
  responses/errors/retries-run-out: {error.status: 500}
