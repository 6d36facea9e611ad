version: 1
failures:
  portable/arguments/fraction-for-integer: 3.9 for a whole number reaches the tool as 3.
  portable/arguments/null-for-optional: Null for a text parameter reaches the tool as the text `"None"`, whether
    or not the parameter is optional.
  portable/arguments/null-for-required: Null for a text parameter reaches the tool as the text `"None"`, whether
    or not the parameter is optional.
  portable/arguments/quoted-false: '`"false"` for a boolean reaches the tool as true.'
  portable/choices/only-done: A stream that holds no reply becomes an empty answer, and an error in its body is
    lost.
  portable/choices/two-in-each-chunk: The pieces of two streamed choices are joined into one text, `HelloOther world
    answer`. Each piece does carry its `choice_index`, but the thread stores the mix.
  portable/choices/two-texts-streamed: The pieces of two streamed choices are joined into one text, `HelloOther
    world answer`. Each piece does carry its `choice_index`, but the thread stores the mix.
  portable/cuts/end-before-arguments: A stream that ends after a call's header is taken for a whole call with no
    arguments, and the tool runs on its defaults.
  portable/cuts/end-in-an-event: '`invoke_stream` drops the chunk that holds the finish reason, so finished, filtered,
    cut and token-limited replies all look alike. `get_response` reports the reason.'
  portable/cuts/end-in-text: '`invoke_stream` drops the chunk that holds the finish reason, so finished, filtered,
    cut and token-limited replies all look alike. `get_response` reports the reason.'
  portable/cuts/error-body-under-200-streamed: A stream that holds no reply becomes an empty answer, and an error
    in its body is lost.
  portable/cuts/web-page-under-200-streamed: A stream that holds no reply becomes an empty answer, and an error
    in its body is lost.
  portable/endings/filter-after-text-streamed: '`invoke_stream` drops the chunk that holds the finish reason, so
    finished, filtered, cut and token-limited replies all look alike. `get_response` reports the reason.'
  portable/endings/filter-before-text-streamed: '`invoke_stream` drops the chunk that holds the finish reason, so
    finished, filtered, cut and token-limited replies all look alike. `get_response` reports the reason.'
  portable/endings/length-after-text-streamed: '`invoke_stream` drops the chunk that holds the finish reason, so
    finished, filtered, cut and token-limited replies all look alike. `get_response` reports the reason.'
  portable/endings/length-before-text-streamed: '`invoke_stream` drops the chunk that holds the finish reason, so
    finished, filtered, cut and token-limited replies all look alike. `get_response` reports the reason.'
  portable/endings/refusal-beside-empty-text-streamed: A streamed refusal becomes an empty answer. Unstreamed, it
    is kept.
  portable/endings/refusal-streamed: A streamed refusal becomes an empty answer. Unstreamed, it is kept.
  portable/endings/stop-after-tools-streamed: '`invoke_stream` drops the chunk that holds the finish reason, so
    finished, filtered, cut and token-limited replies all look alike. `get_response` reports the reason.'
  portable/endings/stop-streamed: '`invoke_stream` drops the chunk that holds the finish reason, so finished, filtered,
    cut and token-limited replies all look alike. `get_response` reports the reason.'
  portable/endings/unknown-reason: A finish reason outside its enumeration raises ValueError, and the reply is lost.
  portable/endings/unknown-reason-streamed: A finish reason outside its enumeration raises ValueError, and the reply
    is lost.
  portable/framing/byte-order-mark: The openai SDK underneath does not strip a byte order mark, so the first event
    and its text are dropped. The standard allows the mark; we know of no host that sends one.
  portable/framing/comment-after-id: The openai SDK underneath parses a block without data as JSON and raises JSONDecodeError.
  portable/framing/event-without-data: The openai SDK underneath parses a block without data as JSON and raises
    JSONDecodeError.
  portable/framing/retry-block: The openai SDK underneath parses a block without data as JSON and raises JSONDecodeError.
  portable/history/answer-after-tools-streamed: Streamed text that came before a tool call is stored as the start
    of the final answer (`Let me look.First answer`).
  portable/hosts/content-as-parts: Content given as a list of parts fails validation.
  portable/hosts/content-as-parts-streamed: Content given as a list of parts fails validation.
  portable/hosts/gemini-call: A call without an id is answered with the id `unknown`, which matches no call. The
    mock refuses that request, as OpenAI would.
  portable/joining/empty-arguments-sent-back: Arguments of `""` are sent back unchanged, and a host that parses
    them answers 400.
  portable/joining/empty-arguments-sent-back-streamed: Arguments of `""` are sent back unchanged, and a host that
    parses them answers 400.
  portable/joining/empty-ids: A call without an id is answered with the id `unknown`, which matches no call. The
    mock refuses that request, as OpenAI would.
  portable/joining/empty-ids-streamed: A call without an id is answered with the id `unknown`, which matches no
    call. The mock refuses that request, as OpenAI would.
  portable/joining/empty-object-inside: 'A fragment that is exactly `{}` is dropped, even inside a string: the tool
    gets `x = ; y` for `x = {}; y`.'
  portable/joining/index-twice-in-a-chunk: Two entries for one call in a chunk become two calls. The tool does not
    run, and the mock refuses the follow-up, whose second call has no id.
  portable/joining/no-ids: A call without an id is answered with the id `unknown`, which matches no call. The mock
    refuses that request, as OpenAI would.
  portable/loop/text-with-call: Text that came with a tool call is left out of the follow-up request.
  portable/loop/text-with-call-streamed: Text that came with a tool call is left out of the follow-up request.
  portable/names/author-with-slash: An author's name with a space or a slash is sent unchanged, and the API refuses
    it.
  portable/names/author-with-space: An author's name with a space or a slash is sent unchanged, and the API refuses
    it.
  portable/names/author-with-space-streamed: An author's name with a space or a slash is sent unchanged, and the
    API refuses it.
