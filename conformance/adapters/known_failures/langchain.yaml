version: 1
failures:
  portable/arguments/cut-in-a-number-streamed: 'Streamed arguments that the token limit cut are completed and run:
    `{"city":"Par` runs with the city `Par`. Unstreamed, the tool does not run.'
  portable/arguments/cut-in-a-text-streamed: 'Streamed arguments that the token limit cut are completed and run:
    `{"city":"Par` runs with the city `Par`. Unstreamed, the tool does not run.'
  portable/arguments/not-json: When arguments are not JSON, the agent ends with an empty answer. It neither raises
    nor tells the model; only `invalid_tool_calls` on the last message shows why.
  portable/arguments/not-json-streamed: When arguments are not JSON, the agent ends with an empty answer. It neither
    raises nor tells the model; only `invalid_tool_calls` on the last message shows why.
  portable/arguments/not-json-with-defaults: When arguments are not JSON, the agent ends with an empty answer. It
    neither raises nor tells the model; only `invalid_tool_calls` on the last message shows why.
  portable/arguments/not-json-with-defaults-streamed: When arguments are not JSON, the agent ends with an empty
    answer. It neither raises nor tells the model; only `invalid_tool_calls` on the last message shows why.
  portable/arguments/two-objects: When arguments are not JSON, the agent ends with an empty answer. It neither raises
    nor tells the model; only `invalid_tool_calls` on the last message shows why.
  portable/arguments/two-objects-streamed: Of two streamed JSON objects in a row, the second is dropped and the
    tool runs on the first.
  portable/choices/two-calls-streamed: The arguments of two streamed choices' calls are mixed. No tool runs, and
    the model gets errors.
  portable/choices/two-texts-streamed: The pieces of two streamed choices are joined into one text, `HelloOther
    world answer`.
  portable/cuts/end-before-arguments: A stream that ends after a call's header is taken for a whole call with no
    arguments, and the tool runs on its defaults. `require_finish_signal` is on by default only for OpenAI's own
    URL.
  portable/cuts/end-in-arguments: When the stream ends inside the arguments, `{"city":"Par` is completed and run.
    `require_finish_signal` is on by default only for OpenAI's own URL.
  portable/endings/reason-twice: A finish reason that comes twice, as OpenRouter can send it, is reported as `stopstop`.
  portable/framing/byte-order-mark: The openai SDK underneath does not strip a byte order mark, so the first event
    and its text are dropped. The standard allows the mark; we know of no host that sends one.
  portable/framing/comment-after-id: The openai SDK underneath parses a block without data as JSON and raises JSONDecodeError.
  portable/framing/event-without-data: The openai SDK underneath parses a block without data as JSON and raises
    JSONDecodeError.
  portable/framing/retry-block: The openai SDK underneath parses a block without data as JSON and raises JSONDecodeError.
  portable/hosts/openrouter-text: A finish reason that comes twice, as OpenRouter can send it, is reported as `stopstop`.
  portable/joining/empty-ids: Both tools run, but both calls and both results go back with the id `""`, so only
    their order pairs them.
  portable/joining/empty-ids-streamed: Both tools run, but both calls and both results go back with the id `""`,
    so only their order pairs them.
  portable/joining/index-twice-in-a-chunk: Two entries for one call in a chunk become two calls, and the one without
    an id raises ValidationError.
  portable/joining/no-ids: A call without an id raises TypeError in the tool node.
  portable/joining/repeated-header: A name that every fragment repeats is appended each time (`get_weatherget_weather`),
    so the tool never runs and the model is told that it does not exist.
  portable/joining/repeated-name: A name that every fragment repeats is appended each time (`get_weatherget_weather`),
    so the tool never runs and the model is told that it does not exist.
  portable/names/assistant-with-space: An author's or agent's name with a space or a slash is sent unchanged, and
    the API refuses it.
  portable/names/assistant-with-space-streamed: An author's or agent's name with a space or a slash is sent unchanged,
    and the API refuses it.
  portable/names/author-with-slash: An author's or agent's name with a space or a slash is sent unchanged, and the
    API refuses it.
  portable/names/author-with-space: An author's or agent's name with a space or a slash is sent unchanged, and the
    API refuses it.
  portable/names/author-with-space-streamed: An author's or agent's name with a space or a slash is sent unchanged,
    and the API refuses it.
  portable/usage/running-totals: 'Running totals are added up: 11 prompt tokens are reported as 33.'
