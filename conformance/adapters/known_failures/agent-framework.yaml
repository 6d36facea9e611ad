version: 1
failures:
  portable/arguments/not-json-with-defaults: Arguments that are not JSON are ignored when no parameter is required,
    and the tool runs on its defaults.
  portable/arguments/not-json-with-defaults-streamed: Arguments that are not JSON are ignored when no parameter
    is required, and the tool runs on its defaults.
  portable/choices/two-calls: The calls of both choices run, and go back as two assistant messages in a row, which
    the API refuses.
  portable/choices/two-calls-streamed: The calls of both streamed choices run, as if they were parallel calls.
  portable/choices/two-in-each-chunk: The texts of two choices are joined into one answer, streamed or not.
  portable/choices/two-texts: The texts of two choices are joined into one answer, streamed or not.
  portable/choices/two-texts-streamed: The texts of two choices are joined into one answer, streamed or not.
  portable/cuts/end-before-arguments: A stream that ends after a call's header is taken for a whole call with no
    arguments, and the tool runs on its defaults.
  portable/framing/byte-order-mark: The openai SDK underneath does not strip a byte order mark, so the first event
    and its text are dropped. The standard allows the mark; we know of no host that sends one.
  portable/framing/comment-after-id: The openai SDK underneath parses a block without data as JSON and raises JSONDecodeError.
  portable/framing/event-without-data: The openai SDK underneath parses a block without data as JSON and raises
    JSONDecodeError.
  portable/framing/retry-block: The openai SDK underneath parses a block without data as JSON and raises JSONDecodeError.
  portable/hosts/content-as-parts: Content given as a list of parts is dropped, and the reply ends with `stop`.
  portable/hosts/content-as-parts-streamed: Content given as a list of parts is dropped, and the reply ends with
    `stop`.
  portable/joining/empty-arguments-sent-back: Arguments of `""` are sent back unchanged, and a host that parses
    them answers 400.
  portable/joining/empty-arguments-sent-back-streamed: Arguments of `""` are sent back unchanged, and a host that
    parses them answers 400.
  portable/joining/two-calls-one-index: Two calls with one index raise ContentError.
