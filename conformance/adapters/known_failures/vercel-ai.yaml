version: 1
failures:
  portable/choices/two-calls-streamed: The arguments of two streamed choices' calls are mixed. No tool runs, and
    the model gets an error.
  portable/choices/two-texts-streamed: The pieces of two streamed choices are joined into one text, `HelloOther
    world answer`.
  portable/hosts/content-as-parts: The OpenAI provider's schema refuses content given as a list of parts.
  portable/hosts/content-as-parts-streamed: The OpenAI provider's schema refuses content given as a list of parts.
  portable/hosts/gemini-call: The OpenAI provider's chunk schema refuses a tool call without an index.
  portable/joining/no-index: The OpenAI provider's chunk schema refuses a tool call without an index.
  portable/joining/two-calls-no-index: The OpenAI provider's chunk schema refuses a tool call without an index.
