version: 1
defects:
  split-choices:
    reason: Only the first choice is read, so the calls that Copilot puts in later choices are lost.
    cases:
    - portable/hosts/copilot-call
    - portable/hosts/copilot-two-calls
  content-parts:
    reason: The OpenAI provider's schema refuses content that comes as a list of parts, as Mistral's can.
    cases:
    - portable/hosts/content-as-parts
    - portable/hosts/content-as-parts-streamed
    - portable/hosts/thinking-parts
    - portable/hosts/thinking-parts-streamed
    - portable/hosts/thinking-before-call
  missing-index:
    reason: The OpenAI provider's schema refuses a streamed call without an index.
    cases:
    - portable/hosts/gemini-call
    - portable/joining/no-index
    - portable/joining/two-calls-no-index
