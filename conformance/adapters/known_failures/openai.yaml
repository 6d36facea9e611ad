version: 1
failures:
  portable/framing/byte-order-mark: The SSE decoder does not strip a byte order mark, so the first event and its
    text are dropped. The standard allows the mark; we know of no host that sends one.
  portable/framing/comment-after-id: The SSE decoder parses a block without data as JSON and raises JSONDecodeError.
  portable/framing/event-without-data: The SSE decoder parses a block without data as JSON and raises JSONDecodeError.
  portable/framing/retry-block: The SSE decoder parses a block without data as JSON and raises JSONDecodeError.
  portable/history/empty-tool-calls: 'A reply that the caller appends to the history keeps its `tool_calls: []`,
    and the API refuses an empty list.'
  portable/hosts/content-as-parts-streamed: Content streamed as a list of parts is missing from the final text.
  portable/hosts/gemini-call: The stream helper raises TypeError on a tool call without an index.
  portable/joining/first-index-is-one: The stream helper uses a call's index as a list position and raises IndexError.
  portable/joining/gap-in-indexes: The stream helper uses a call's index as a list position and raises IndexError.
  portable/joining/no-index: The stream helper raises TypeError on a tool call without an index.
  portable/joining/null-id-and-name: A null `type` on a later fragment makes the stream helper fail an assertion.
  portable/joining/repeated-header: The stream helper appends an id or name that every fragment repeats (`call_Acall_A`,
    `get_weatherget_weather`).
  portable/joining/repeated-id: The stream helper appends an id or name that every fragment repeats (`call_Acall_A`,
    `get_weatherget_weather`).
  portable/joining/repeated-name: The stream helper appends an id or name that every fragment repeats (`call_Acall_A`,
    `get_weatherget_weather`).
  portable/joining/two-calls-no-index: The stream helper raises TypeError on a tool call without an index.
  portable/joining/two-calls-one-index: The stream helper glues two calls with one index into one, with the id `call_Acall_B`
    and both names and arguments in a row.
  portable/usage/before-the-last-chunk: The stream helper overwrites the counts with a later chunk's null.
