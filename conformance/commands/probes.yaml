# What `check-adapter` tries. These ask nothing of an implementation but a tidy reply and an error.
version: 1
define:
  - &text "héllo 世界 🌍\nline two"
  - &echo {rules: [{when: {user: *text}, reply: {content: *text}}]}
  - &refuse {rules: [{reply: {error: {status: 400}}}]}
  - &agents [{type: openai, middleware: [{type: connector}]}]
  - &ask {do: ask, turns: [{text: *text}]}
  - &generate {do: generate, messages: [{type: text, content: *text}]}
defaults: {level: must}
cases:
  - id: probe/ask/text
    title: "ask: uses the job's base URL and model, and keeps UTF-8 text whole"
    modes: [plain, stream]
    script: *echo
    assistant: {}
    steps: [*ask]
    expect: {answer: {text: *text}, requests: [{model: gpt-4o-mini}]}
  - id: probe/ask/error
    title: "ask: reports an HTTP error as an error of the step"
    script: *refuse
    assistant: {}
    steps: [*ask]
    expect: {error: {kind: http_error}}
  - id: probe/ask/steps
    title: "ask: reports each of two steps"
    script: *echo
    assistant: {}
    steps: [*ask, *ask]
    expect: {steps: [{answer: {$present: true}}, {answer: {$present: true}}]}
  - id: probe/generate/text
    title: "generate: uses the job's base URL and model, and keeps UTF-8 text whole"
    modes: [plain, stream]
    script: *echo
    agents: *agents
    steps: [*generate]
    expect: {reply: {content: *text}, requests: [{model: gpt-4o-mini}]}
  - id: probe/generate/errors
    title: "generate: reports an HTTP error as an error of the step, and goes on to the next"
    script: *refuse
    agents: *agents
    steps: [*generate, *generate]
    expect: {steps: [{error: {kind: http_error}}, {error: {kind: http_error}}]}
