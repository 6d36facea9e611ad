version: 1
failures:
  portable/choices/only-done: A stream that holds no reply becomes an empty answer, and an error in its body is
    lost.
  portable/choices/two-calls-streamed: The calls of two streamed choices are glued into one broken call. No tool
    runs, and the model gets a JSON error.
  portable/choices/two-texts-streamed: The pieces of two streamed choices are joined into one text, `HelloOther
    world answer`.
  portable/cuts/end-in-an-event: 'A stream that ends early is returned as a finished answer: the agent''s result
    has no finish reason.'
  portable/cuts/end-in-text: 'A stream that ends early is returned as a finished answer: the agent''s result has
    no finish reason.'
  portable/cuts/error-body-under-200-streamed: A stream that holds no reply becomes an empty answer, and an error
    in its body is lost.
  portable/cuts/web-page-under-200-streamed: A stream that holds no reply becomes an empty answer, and an error
    in its body is lost.
  portable/endings/filter-after-text: The agent's result drops the model client's finish reason, so a reply that
    was filtered or ran out of tokens looks complete.
  portable/endings/filter-after-text-streamed: The agent's result drops the model client's finish reason, so a reply
    that was filtered or ran out of tokens looks complete.
  portable/endings/filter-before-text: The agent's result drops the model client's finish reason, so a reply that
    was filtered or ran out of tokens looks complete.
  portable/endings/filter-before-text-streamed: The agent's result drops the model client's finish reason, so a
    reply that was filtered or ran out of tokens looks complete.
  portable/endings/length-after-text: The agent's result drops the model client's finish reason, so a reply that
    was filtered or ran out of tokens looks complete.
  portable/endings/length-after-text-streamed: The agent's result drops the model client's finish reason, so a reply
    that was filtered or ran out of tokens looks complete.
  portable/endings/length-before-text: The agent's result drops the model client's finish reason, so a reply that
    was filtered or ran out of tokens looks complete.
  portable/endings/length-before-text-streamed: The agent's result drops the model client's finish reason, so a
    reply that was filtered or ran out of tokens looks complete.
  portable/endings/refusal: A refusal becomes an empty answer.
  portable/endings/refusal-beside-empty-text: A refusal becomes an empty answer.
  portable/endings/refusal-beside-empty-text-streamed: A refusal becomes an empty answer.
  portable/endings/refusal-streamed: A refusal becomes an empty answer.
  portable/framing/byte-order-mark: The openai SDK underneath does not strip a byte order mark, so the first event
    and its text are dropped. The standard allows the mark; we know of no host that sends one.
  portable/framing/comment-after-id: The openai SDK underneath parses a block without data as JSON and raises JSONDecodeError.
  portable/framing/event-without-data: The openai SDK underneath parses a block without data as JSON and raises
    JSONDecodeError.
  portable/framing/retry-block: The openai SDK underneath parses a block without data as JSON and raises JSONDecodeError.
  portable/hosts/azure-annotation-after-finish: A choice without a delta, from Azure's asynchronous filter, raises
    AttributeError.
  portable/hosts/azure-choice-without-delta: A choice without a delta, from Azure's asynchronous filter, raises
    AttributeError.
  portable/hosts/content-as-parts: Content given as a list of parts raises a type error.
  portable/hosts/content-as-parts-streamed: Content given as a list of parts raises a type error.
  portable/joining/empty-arguments: Arguments of `""` are answered with a JSON error, and the tool does not run.
  portable/joining/empty-arguments-sent-back: Arguments of `""` are sent back unchanged, and a host that parses
    them answers 400.
  portable/joining/empty-arguments-sent-back-streamed: Arguments of `""` are sent back unchanged, and a host that
    parses them answers 400.
  portable/joining/empty-arguments-streamed: Arguments of `""` are answered with a JSON error, and the tool does
    not run.
  portable/joining/empty-ids: Both tools run, but both calls and both results go back with the id `""`, so only
    their order pairs them.
  portable/joining/empty-ids-streamed: Both tools run, but both calls and both results go back with the id `""`,
    so only their order pairs them.
  portable/joining/no-ids: Both tools run, but both calls and both results go back with the id `""`, so only their
    order pairs them.
  portable/joining/repeated-header: A name that every fragment repeats is appended each time (`get_weatherget_weather`),
    so the tool never runs and the model is told that it does not exist.
  portable/joining/repeated-id: An id that every fragment repeats is appended each time, and goes back as `call_Acall_Acall_A`.
  portable/joining/repeated-name: A name that every fragment repeats is appended each time (`get_weatherget_weather`),
    so the tool never runs and the model is told that it does not exist.
  portable/joining/two-calls-no-index: Two calls with no index, or the same one, are glued into one (`call_Acall_B`).
    Neither runs, and the model gets a JSON error.
  portable/joining/two-calls-one-index: Two calls with no index, or the same one, are glued into one (`call_Acall_B`).
    Neither runs, and the model gets a JSON error.
  portable/usage/before-the-last-chunk: Only the last chunk's counts are read, so earlier ones are reported as 0.
