# A stream has no [DONE]. Only response.completed, .incomplete or .failed says that it is over.
# A fault's count starts with response.created and response.in_progress. An item opens with one event more.
version: 1
define:
  - &raises {error: {$present: true}}
  - &ask {do: ask, turns: [{text: Hi}]}
  - &whole {replies: [A whole reply.]}
  - &cut_call {name: get_weather, pieces: ['{"city":', '"Par', 'is"}'], resolve: true}
  # What the host keeps of a call that broke off is not known, so no follow-up request is refused over it.
  - &checks {orphan_tool_message: false, unanswered_tool_call: false}
  - &not_run
    raises: *raises
    tells-the-model: {features: [tool_loop], answer: {text: Done.}}
    reason-differs:
      features: [finish_reason]
      steps: [{answer: {finish_reason: stop}}, {answer: {finish_reason: {$not: {$any_of: [stop, tool_calls]}}}}]
defaults:
  apis: [responses]
  level: fault
  requirements: [R-END-1]
  sources: [https://github.com/openclaw/openclaw/issues/109133]
  modes: [stream]
  assistant: {}
  # A missing status is a signal only from a client that gives one for a whole reply, so that comes first.
  steps: [*ask, *ask]
  any_of:
    raises: *raises
    reason-differs: {features: [finish_reason], steps: [{answer: {finish_reason: stop}}, {answer: {finish_reason: {$not: stop}}}]}
cases:
  - id: responses/terminal/before-output
    title: The stream ends cleanly before its first item
    script: {rules: [*whole, {reply: {content: Hello world, fault: {end_after: 2}}}]}

  - id: responses/terminal/after-reasoning
    title: The stream ends cleanly after a reasoning item
    model: gpt-5-mini
    script:
      checks: {reasoning_pairing: false}  # how a client asks again is for incomplete/ask-again
      rules: [*whole, {reply: {content: Hello world, fault: {end_after: 4}}}]

  - id: responses/terminal/after-a-message
    title: The stream ends cleanly after a whole message, and the call that was to follow is lost
    assistant: {tools: [get_weather]}
    script: {rules: [*whole, {reply: {pieces: [Let me look.], tool_calls: [*cut_call], fault: {end_after: 8}}}]}

  - id: responses/terminal/in-arguments
    title: The stream ends cleanly in the middle of a call's arguments
    requirements: [R-END-1, P-ARG-2]
    assistant: {tools: [get_weather]}
    script:
      checks: *checks
      replies: [A whole reply., {tool_calls: [*cut_call], fault: {end_after: 5}}, Done.]
    expect: {invocations: []}
    any_of: *not_run

  - id: responses/terminal/before-arguments
    title: The stream ends cleanly after a call's name, and every parameter has a default
    requirements: [R-END-1, P-ARG-2]
    assistant: {tools: [list_orders]}
    script:
      checks: *checks
      replies: [A whole reply., {tool_calls: [{name: list_orders, arguments: {status: open}, resolve: true}], fault: {end_after: 3}}, Done.]
    expect: {invocations: []}
    any_of: *not_run

  - id: responses/terminal/connection-in-arguments
    title: The connection is cut in the middle of a call's arguments
    requirements: [R-END-1, P-ARG-2]
    sources: []
    assistant: {tools: [get_weather]}
    script:
      checks: *checks
      replies: [A whole reply., {tool_calls: [*cut_call], fault: {disconnect_after: 5}}, Done.]
    expect: {invocations: []}
    any_of: *not_run

  - id: responses/terminal/between-calls
    title: The stream ends cleanly after the first of two calls
    advice: The call itself is whole, so running it can be defended, though a retry then runs it twice.
    requirements: [R-END-1, P-FIN-1]
    features: [tool_loop]
    assistant: {tools: [get_weather]}
    script:
      checks: *checks
      replies: [A whole reply., {tool_calls: [*cut_call, *cut_call], fault: {end_after: first_call}}, Done.]
    expect: {invocations: []}
    any_of: *not_run
