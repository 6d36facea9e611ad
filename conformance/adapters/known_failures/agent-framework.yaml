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
  broken-arguments-ignored:
    reason: Arguments that are not JSON are ignored when no parameter is required, and the tool runs on its defaults.
    cases:
    - portable/arguments/not-json-with-defaults
    - portable/arguments/not-json-with-defaults-streamed
    - portable/finishing/empty-object-first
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
    - portable/hosts/copilot-call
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
