# What `check-adapter` tries for the autogen suite: each feature, and each key of an observation.
version: 1
define:
  - &text "héllo 世界 🌍\nline two"
  - &message {type: text, content: *text}
  - &generate {do: generate, messages: [*message]}
  - &connector {type: connector}
  - &alice {type: scripted, name: alice, replies: [{type: text, role: assistant, content: I am Alice., sender: alice}]}
  - &bob {type: scripted, name: bob, replies: [{type: text, role: assistant, content: I am Bob., sender: bob}]}
  - &weather {name: weather, parameters: [{name: city}]}
  - &calls_weather {replies: [{tool_calls: [{name: weather, arguments: {city: Oslo}}]}]}
  - &plugin [{type: openai, middleware: [*connector, {type: kernel_plugin, functions: [{<<: *weather, result: "Snow in {city}"}]}]}]
defaults:
  level: must
  script: {rules: [{reply: *text}]}
  agents: [{type: openai, name: alice, middleware: [*connector]}]
  steps: [*generate]
cases:
  - id: probe/generate/text
    title: "generate: uses the job's base URL and model, and keeps UTF-8 text whole"
    modes: [plain, stream]
    expect: {reply: {content: *text}, requests: [{model: gpt-4o-mini, messages: {$last: {content: *text}}}]}

  - id: probe/generate/errors
    title: "generate: reports an HTTP error as an error of the step, and goes on to the next"
    script: {rules: [{reply: {error: {status: 400}}}]}
    steps: [*generate, *generate]
    expect: {steps: [{error: {kind: http_error}}, {error: {kind: http_error}}]}

  - id: probe/generate/messages
    title: "generate: passes every message and the options on, and reports `agent_name`"
    steps: [{do: generate, messages: [{type: text, content: First turn}, *message], options: {temperature: 0.25}}]
    expect: {agent_name: alice, requests: [{temperature: 0.25, messages: {$text: {$contains: First turn}}}]}

  - id: probe/generate/send
    title: "send: passes the history on, with an earlier step's reply in it"
    script: {replies: [First answer, Second answer]}
    steps: [*generate, {do: send, message: Next, history: [{type: reply_of, step: 0}]}]
    expect: {reply: {content: Second answer}, requests: [{}, {messages: {$text: {$contains: [First answer, Next]}}}]}

  - id: probe/generate/images
    title: "images: builds an image message"
    steps: [{do: generate, messages: [{type: image, url: "https://images.example/cat.png"}]}]
    expect: {requests: [{messages: {$text: {$contains: images.example/cat.png}}}]}

  - id: probe/generate/gpt-agent
    title: "gpt_agent: points it at the job's base URL"
    agents: [{type: gpt}]
    expect: {reply: {content: *text}}

  - id: probe/generate/kernel-agent
    title: "kernel_agent: points it at the job's base URL"
    agents: [{type: kernel, middleware: [*connector]}]
    expect: {reply: {content: *text}}

  - id: probe/generate/scripted-agent
    title: "scripted_agent: gives its reply, and reports `received`"
    script: {}
    agents: [*alice]
    expect: {reply: {content: I am Alice.}, received: [{agent: alice, messages: [{content: *text}]}]}

  - id: probe/generate/function-call
    title: "function_call: reports `invocations`"
    script: *calls_weather
    agents: [{type: openai, middleware: [*connector, {type: function_call, functions: [*weather], function_map: [{name: weather}]}]}]
    expect: {invocations: [{name: weather, text: {$json: {city: Oslo}}}], reply: {type: aggregate}}

  - id: probe/generate/derived-functions
    title: "derived_functions: offers a catalogue function, and reports its typed arguments"
    script: {replies: [{tool_calls: [{name: add, arguments: {a: 2, b: 3}}]}]}
    agents: [{type: openai, middleware: [*connector, {type: function_call, derived: [add]}]}]
    expect: {invocations: [{name: add, arguments: {a: 2, b: 3}}], requests: [{tools: [{function: {name: add}}]}]}

  - id: probe/generate/kernel-plugin
    title: "kernel_plugin: reports `invocations`, and fills in the result"
    modes: [plain, stream]
    stream_features: [plugin_stream]
    script: *calls_weather
    agents: *plugin
    expect: {invocations: [{name: weather, arguments: {city: Oslo}}], reply: {$text: {$contains: Snow in Oslo}}}

  - id: probe/generate/print
    title: "print: reports `printed`"
    script: {replies: [Hello there]}
    agents: [{type: openai, middleware: [*connector, {type: print}]}]
    expect: {printed: {$contains: Hello there}}

  - id: probe/generate/trace
    title: "trace: reports `trace`"
    modes: [plain, stream]
    agents: [{type: openai, middleware: [*connector, {type: trace, label: A}]}]
    expect: {trace: ["A:before", "A:after"]}

  - id: probe/generate/orchestrator
    title: "orchestrator: reports `next_speaker`"
    script: {}
    agents: []
    steps: [{do: next_speaker, candidates: [bob]}]
    expect: {next_speaker: bob}

  - id: probe/generate/group-chat
    title: "group_chat: reports `added`"
    script: {}
    agents: [*alice, *bob]
    steps: [{do: group_chat, history: [{type: text, content: Hi, sender: alice}], max_rounds: 1, graph: [{source: alice, target: bob}]}]
    expect: {added: [{content: I am Bob.}]}

  - id: probe/generate/kernel-content
    title: "kernel_content: registers the kernel's connector on a scripted agent"
    script: {}
    agents: [{type: scripted, replies: [{type: kernel_envelope, role: assistant, content: Hello}], middleware: [{type: kernel_connector}]}]
    expect: {reply: {type: text, content: Hello}, received: [{messages: [{type: kernel_envelope}]}]}

  - id: probe/generate/web-search
    title: "web_search_plugin: offers the plugin"
    agents: [{type: openai, middleware: [*connector, {type: kernel_plugin, builtin: web_search}]}]
    expect: {requests: [{tools: {$text: {$regex: (?i)search}}}]}

  - id: probe/generate/wire-tools
    title: "wire_tools: passes them on"
    agents: [{type: openai, tools: [{type: function, function: {name: clock}}], middleware: [*connector]}]
    expect: {requests: [{tools: [{function: {name: clock}}]}]}

  - id: probe/generate/cancellation
    title: "cancellation: cancels the call, and reports the kind `cancelled`"
    script: {rules: [{reply: {content: Late, delay: 10}}]}
    steps: [{<<: *generate, cancel: {after_seconds: 0.5}}]
    expect: {error: {kind: cancelled}, requests: {$length: {$max: 1}}}
