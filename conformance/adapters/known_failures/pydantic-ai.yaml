version: 1
failures:
  portable/choices/two-calls-streamed: The calls of two streamed choices are glued into one. No tool runs, and the
    model is told that `get_weatherget_weather` is unknown.
  portable/choices/two-texts-streamed: The pieces of two streamed choices are joined into one text, `HelloOther
    world answer`.
  portable/cuts/end-before-arguments: A stream that ends after a call's header is taken for a whole call with no
    arguments, and the tool runs on its defaults. The profile setting `openai_chat_streaming_requires_finish_reason`
    is off by default.
  portable/cuts/end-in-an-event: A stream that ends early is given the finish reason `stop`. The profile setting
    `openai_chat_streaming_requires_finish_reason` is off by default.
  portable/cuts/end-in-text: A stream that ends early is given the finish reason `stop`. The profile setting `openai_chat_streaming_requires_finish_reason`
    is off by default.
  portable/framing/byte-order-mark: The openai SDK underneath does not strip a byte order mark, so the first event
    and its text are dropped. The standard allows the mark; we know of no host that sends one.
  portable/framing/comment-after-id: The openai SDK underneath parses a block without data as JSON and raises JSONDecodeError.
  portable/framing/event-without-data: The openai SDK underneath parses a block without data as JSON and raises
    JSONDecodeError.
  portable/framing/retry-block: The openai SDK underneath parses a block without data as JSON and raises JSONDecodeError.
  portable/joining/repeated-header: A name that every fragment repeats is appended each time (`get_weatherget_weather`),
    so the tool never runs and the model is told that it does not exist.
  portable/joining/repeated-name: A name that every fragment repeats is appended each time (`get_weatherget_weather`),
    so the tool never runs and the model is told that it does not exist.
  portable/joining/two-calls-one-index: Two calls with one index are glued into one. Neither runs, and the model
    is told that `get_weatherget_weather` is unknown.
  portable/usage/running-totals: 'Running totals are added up: 11 prompt tokens are reported as 33. The profile
    setting `openai_chat_streaming_repeats_usage_totals` is off by default.'
