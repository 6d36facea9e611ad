version: 1
defects:
  arguments-repaired:
    reason: 'Streamed arguments that are cut or broken are repaired and run: `{"city":"Par` runs with the city `Par`.
      Unstreamed, the tool does not run.'
    cases:
    - portable/arguments/two-objects-streamed
    - portable/arguments/cut-in-a-text-streamed
    - portable/arguments/cut-in-a-number-streamed
    - portable/cuts/end-in-arguments
    - portable/finishing/empty-object-first
    - portable/finishing/cut-call-said-to-be-whole
    - responses/arguments/two-objects-streamed
    - responses/arguments/cut-in-a-text-streamed
    - responses/arguments/cut-in-a-number-streamed
    - responses/finishing/cut-call-said-to-be-whole
  unfinished-call-runs:
    reason: A call is run although its reply did not finish. When the token limit, a failure or the end of the stream
      comes before the arguments, the tool runs on its defaults. `require_finish_signal` catches the ended stream,
      and is on by default only for OpenAI's own URL.
    cases:
    - portable/cuts/end-before-arguments
    - portable/endings/error-in-arguments
    - portable/finishing/length-before-arguments
    - portable/finishing/length-before-arguments-streamed
    - responses/finishing/length-before-arguments-streamed
    - responses/terminal/in-arguments
    - responses/terminal/before-arguments
  repeated-name:
    reason: A name that every fragment repeats becomes `get_weatherget_weather`, and the tool does not run.
    cases:
    - portable/joining/repeated-name
    - portable/joining/repeated-header
  reason-doubled:
    reason: A finish reason that comes twice, as OpenRouter's can, is reported as `stopstop`.
    cases:
    - portable/endings/reason-twice
    - portable/hosts/openrouter-text
  split-choices:
    reason: Only the first choice is read, so the calls that Copilot puts in later choices are lost.
    cases:
    - portable/hosts/copilot-call
    - portable/hosts/copilot-two-calls
  usage-summed:
    reason: 'Running totals are added up: 11 prompt tokens are reported as 33.'
    cases:
    - portable/usage/running-totals
  no-choices:
    reason: A reply with no choices raises IndexError.
    cases:
    - portable/choices/none
  bad-name-sent:
    reason: An agent's name with a space is put on its messages, so the API refuses its second request.
    cases:
    - portable/names/assistant-with-space
    - portable/names/assistant-with-space-streamed
  index-twice:
    reason: Two entries for one call in a chunk become two calls, and the one without an id raises ValidationError.
    cases:
    - portable/joining/index-twice-in-a-chunk
  missing-id:
    reason: A streamed call without an id raises TypeError in the tool node.
    cases:
    - portable/joining/no-ids
  dataless-event:
    reason: The openai SDK underneath parses a block without data as JSON.
    inherited_from: openai
    cases:
    - portable/framing/comment-after-id
    - portable/framing/retry-block
  body-not-a-response:
    reason: A web page under status 200 raises AttributeError.
    cases:
    - responses/cuts/web-page-under-200
  lone-reasoning-sent:
    reason: After a response that is only a reasoning item, that item goes back with nothing after it, so the API
      refuses the next request.
    cases:
    - responses/incomplete/ask-again
    - responses/incomplete/ask-again-streamed
  null-output:
    reason: A terminal event whose `output` is null, as on ChatGPT's Codex host, raises TypeError.
    cases:
    - responses/events/null-output
  commentary-parsed:
    reason: Commentary that comes before structured output is parsed as part of it, which raises.
    cases:
    - responses/items/commentary-before-output
    - responses/items/commentary-before-output-streamed
pins:
  portable/arguments/cut-in-a-number-streamed:
    invocations: {$length: 1}
  portable/arguments/cut-in-a-text-streamed:
    invocations: {$length: 1}
  portable/arguments/two-objects-streamed:
    invocations: {$length: 1}
  portable/choices/none:
    steps[1].error:
      kind: other
      crash: true
      message: {$contains: IndexError}
  portable/cuts/end-before-arguments:
    invocations: {$length: 1}
  portable/cuts/end-in-arguments:
    invocations: {$length: 1}
  portable/endings/error-in-arguments:
    invocations: {$length: 1}
  portable/endings/reason-twice: {answer.finish_reason: stopstop}
  portable/finishing/cut-call-said-to-be-whole:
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
      message: {$contains: JSONDecodeError}
  portable/framing/retry-block:
    answer: null
    error:
      kind: other
      message: {$contains: JSONDecodeError}
  portable/hosts/copilot-call:
    answer.text: Let me look.
    invocations: []
  portable/hosts/copilot-two-calls:
    invocations: []
  portable/hosts/openrouter-text: {answer.finish_reason: stopstop}
  portable/joining/index-twice-in-a-chunk:
    error:
      kind: other
      message: {$contains: ValidationError}
    invocations: []
    requests: {$length: 1}
  portable/joining/no-ids:
    error:
      kind: other
      message: {$contains: TypeError}
    requests: {$length: 1}
  portable/joining/repeated-header:
    invocations: []
    requests[1].messages[1].tool_calls[0].function.name: get_weatherget_weather
  portable/joining/repeated-name:
    invocations: []
    requests[1].messages[1].tool_calls[0].function.name: get_weatherget_weatherget_weather
  portable/names/assistant-with-space:
    answer.text: Done.
    requests[1]: {$contains: 'rejected: Invalid ''messages[1].name'': string does not match '}
    steps[0].error:
      kind: http_error
      status: 400
      message: {$contains: OpenAIInvalidRequestError}
  portable/names/assistant-with-space-streamed:
    answer.text: Done.
    requests[1]: {$contains: 'rejected: Invalid ''messages[1].name'': string does not match '}
    steps[0].error:
      kind: http_error
      status: 400
      message: {$contains: OpenAIInvalidRequestError}
  portable/usage/running-totals: {answer.usage.completion_tokens: 17, answer.usage.prompt_tokens: 33}
  responses/arguments/cut-in-a-number-streamed:
    invocations: {$length: 1}
  responses/arguments/cut-in-a-text-streamed:
    invocations: {$length: 1}
  responses/arguments/two-objects-streamed:
    invocations: {$length: 1}
  responses/cuts/web-page-under-200:
    steps[1].error:
      kind: other
      crash: true
      message: {$contains: AttributeError}
  responses/events/null-output:
    answer: null
    error:
      kind: other
      crash: true
      message: {$contains: TypeError}
  responses/finishing/cut-call-said-to-be-whole:
    invocations: {$length: 1}
  responses/finishing/length-before-arguments-streamed:
    invocations: {$length: 1}
  responses/incomplete/ask-again:
    answer: null
    requests[1]:
      $contains: ['rejected: Item ''rs_', ''' of type ''reasoning'' was provided without its required foll']
    steps[1].error:
      kind: http_error
      status: 400
      message: {$contains: OpenAIInvalidRequestError}
  responses/incomplete/ask-again-streamed:
    answer: null
    requests[1]:
      $contains: ['rejected: Item ''rs_', ''' of type ''reasoning'' was provided without its required foll']
    steps[1].error:
      kind: http_error
      status: 400
      message: {$contains: OpenAIInvalidRequestError}
  responses/items/commentary-before-output:
    answer: null
    error:
      kind: other
      message: {$contains: StructuredOutputValidationError}
  responses/items/commentary-before-output-streamed:
    answer: null
    error:
      kind: other
      message: {$contains: StructuredOutputValidationError}
  responses/terminal/before-arguments:
    invocations: {$length: 1}
  responses/terminal/in-arguments:
    invocations: {$length: 1}
