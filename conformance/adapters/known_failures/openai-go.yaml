version: 1
defects:
  reason-overwritten:
    reason: The accumulator overwrites the finish reason with a later chunk's null, so `length` is lost.
    cases:
    - portable/endings/chunk-after-reason
  content-parts:
    reason: Content that comes as a list of parts, as Mistral's can, becomes the raw JSON of that list in the `Content`
      string.
    cases:
    - portable/hosts/content-as-parts
    - portable/hosts/content-as-parts-streamed
    - portable/hosts/thinking-parts
    - portable/hosts/thinking-parts-streamed
  reused-index:
    reason: The accumulator glues two calls with one index, or with none, into a call of `get_weatherget_weather`.
    cases:
    - portable/joining/two-calls-no-index
    - portable/joining/two-calls-one-index
  index-as-position:
    reason: The accumulator uses a call's index as a list position, and fills a gap with a call that has no id or
      name.
    cases:
    - portable/joining/first-index-is-one
    - portable/joining/gap-in-indexes
  repeated-name:
    reason: The accumulator joins names as it joins arguments. One that is repeated comes out as `get_weatherget_weather`.
    cases:
    - portable/joining/repeated-name
    - portable/joining/repeated-header
  usage-added-up:
    reason: The accumulator adds up token counts that are running totals.
    cases:
    - portable/usage/running-totals
  chunk-id:
    reason: '`AddChunk` returns false for a chunk whose id is not the first one''s. A caller that ignores this gets
      past Azure''s filter chunks, but loses text where the id changes.'
    cases:
    - portable/hosts/azure-choice-without-delta
    - portable/hosts/azure-annotation-after-finish
    - portable/hosts/changing-id
  empty-answer:
    reason: '`ToParam` leaves out the content of an empty answer, so the API refuses the next request.'
    cases:
    - portable/history/after-empty-answer
    - portable/history/after-empty-answer-streamed
pins:
  portable/endings/chunk-after-reason: {answer.finish_reason: null}
  portable/history/after-empty-answer:
    answer: null
    requests[1]: {$contains: 'rejected: Invalid value for ''content'': expected a string, go'}
    steps[1].error: {kind: http_error, status: 400}
  portable/history/after-empty-answer-streamed:
    answer: null
    requests[1]: {$contains: 'rejected: Invalid value for ''content'': expected a string, go'}
    steps[1].error: {kind: http_error, status: 400}
  portable/hosts/azure-annotation-after-finish:
    answer: null
    error: {kind: other}
  portable/hosts/azure-choice-without-delta:
    answer: null
    error: {kind: other}
  portable/hosts/changing-id:
    answer: null
    error: {kind: other}
  portable/hosts/content-as-parts:
    answer.text: {$contains: "[\n          {\n            \"type\": \"text\",\n            \"text\""}
  portable/hosts/content-as-parts-streamed: {answer.text: '[{"type":"text","text":"Hello"}] world'}
  portable/hosts/thinking-parts:
    answer.text: {$contains: "[\n          {\n            \"type\": \"thinking\",\n            \"t"}
  portable/hosts/thinking-parts-streamed:
    answer.text: {$contains: '[{"type":"thinking","thinking":[{"type":"text","text":"They '}
  portable/joining/first-index-is-one:
    answer.tool_calls: {$length: 2}
  portable/joining/gap-in-indexes:
    answer.tool_calls: {$length: 3}
  portable/joining/repeated-header: {'answer.tool_calls[0].name': get_weatherget_weather}
  portable/joining/repeated-name: {'answer.tool_calls[0].name': get_weatherget_weatherget_weather}
  portable/joining/two-calls-no-index:
    answer.tool_calls: {$length: 1}
  portable/joining/two-calls-one-index:
    answer.tool_calls: {$length: 1}
  portable/usage/running-totals: {answer.usage.completion_tokens: 17, answer.usage.prompt_tokens: 33}
