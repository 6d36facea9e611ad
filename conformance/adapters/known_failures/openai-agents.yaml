version: 1
failures:
  portable/choices/only-done: A stream that holds no reply becomes an empty answer, and an error in its body is
    lost. A finish reason is required only from OpenAI's own URL.
  portable/cuts/end-before-arguments: A stream that ends after a call's header is taken for a whole call with no
    arguments, and the tool runs on its defaults. A finish reason is required only from OpenAI's own URL.
  portable/cuts/end-in-an-event: A stream that ends early is returned as a finished answer. A finish reason is required
    only from OpenAI's own URL.
  portable/cuts/end-in-text: A stream that ends early is returned as a finished answer. A finish reason is required
    only from OpenAI's own URL.
  portable/cuts/error-body-under-200-streamed: A stream that holds no reply becomes an empty answer, and an error
    in its body is lost. A finish reason is required only from OpenAI's own URL.
  portable/cuts/web-page-under-200-streamed: A stream that holds no reply becomes an empty answer, and an error
    in its body is lost. A finish reason is required only from OpenAI's own URL.
  portable/endings/filter-after-text: The result has no finish reason, so text that a filter or the token limit
    cut short looks complete. With no text at all, it raises.
  portable/endings/filter-after-text-streamed: The result has no finish reason, so text that a filter or the token
    limit cut short looks complete. With no text at all, it raises.
  portable/endings/length-after-text: The result has no finish reason, so text that a filter or the token limit
    cut short looks complete. With no text at all, it raises.
  portable/endings/length-after-text-streamed: The result has no finish reason, so text that a filter or the token
    limit cut short looks complete. With no text at all, it raises.
  portable/framing/byte-order-mark: The openai SDK underneath does not strip a byte order mark, so the first event
    and its text are dropped. The standard allows the mark; we know of no host that sends one.
  portable/framing/comment-after-id: The openai SDK underneath parses a block without data as JSON and raises JSONDecodeError.
  portable/framing/event-without-data: The openai SDK underneath parses a block without data as JSON and raises
    JSONDecodeError.
  portable/framing/retry-block: The openai SDK underneath parses a block without data as JSON and raises JSONDecodeError.
  portable/hosts/content-as-parts: Content given as a list of parts fails validation.
  portable/hosts/content-as-parts-streamed: Content given as a list of parts fails validation.
  portable/hosts/gemini-call: A call without an id raises ModelBehaviorError.
  portable/joining/empty-ids: A call without an id raises ModelBehaviorError.
  portable/joining/empty-ids-streamed: A call without an id raises ModelBehaviorError.
  portable/joining/no-ids: A call without an id raises ModelBehaviorError.
  portable/joining/two-calls-no-index: The arguments of two calls with no index, or the same one, are glued together.
    Neither runs, and the model is told that the tool failed.
  portable/joining/two-calls-one-index: The arguments of two calls with no index, or the same one, are glued together.
    Neither runs, and the model is told that the tool failed.
