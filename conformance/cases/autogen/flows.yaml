version: 1
define:
  - &connector {type: connector}
  - &question Tell me the weather in Seattle
  - &report The weather in Seattle is 75 degrees Fahrenheit.
  - &teacher {type: openai, name: teacher, middleware: [*connector, {type: function_call, derived: [check_answer]}]}
  - &pupil {type: openai, name: pupil, middleware: [*connector, {type: function_call, derived: [add]}]}
  - &adds {tool_calls: [{name: add, arguments: {a: 2, b: 3}}]}
defaults:
  level: must
  script:
    replies:
      - tool_calls: [{id: c1, name: GetWeather, arguments: {location: Seattle}}]
      - It is 75 degrees in Seattle.
  agents:
    - type: openai
      middleware:
        - *connector
        - type: kernel_plugin
          functions:
            - name: GetWeather
              description: Get the weather for a location.
              parameters: [{name: location}]
              result: The weather in {location} is 75 degrees Fahrenheit.
        - {type: print}
cases:
  - id: autogen/flows/weather
    title: The question returns an aggregate, and the aggregate returns the answer
    requirements: [E2E-1]
    steps: [{do: send, message: *question}, {do: send, message: {type: reply_of, step: 0}}]
    expect: &two-sends
      steps:
        - reply: {type: aggregate, result: {calls: [{id: c1, result: *report}]}}
          invocations: [{name: GetWeather, arguments: {location: Seattle}}]
          printed: {$contains: *report}
        - reply: {type: text, content: It is 75 degrees in Seattle.}
          invocations: []
          printed: {$contains: It is 75 degrees in Seattle.}
      requests:
        - messages: [{role: system}, {role: user, content: *question}]
          tools: [{function: {name: GetWeather}}]
        - messages: [{role: system}, {role: assistant, tool_calls: [{id: c1}]}, {role: tool, tool_call_id: c1, content: *report}]

  - id: autogen/flows/weather-streamed
    title: The weather flow also works with streamed calls
    requirements: [E2E-1, PLG-9]
    features: [plugin_stream]
    modes: [stream]
    steps: [{do: generate, messages: [{type: text, content: *question}]}, {do: generate, messages: [{type: reply_of, step: 0}]}]
    expect: *two-sends

  - id: autogen/flows/json-mode
    title: Seed 0 and the JSON format reach the model, and the reply parses
    requirements: [E2E-2]
    modes: [plain, stream]
    script: {replies: [{json: &john {name: John, age: 25, city: Seattle}}]}
    agents:
      - type: openai
        system_message: You reply in JSON.
        seed: 0
        response_format: {type: json_object}
        middleware: [*connector, {type: print}]
    steps: [{do: generate, messages: [{type: text, content: "I am John, 25, of Seattle."}]}]
    expect:
      reply: {type: text, content: {$json: {$exact: *john}}}
      requests: [{seed: 0, response_format: {type: json_object}}]

  - id: autogen/flows/maths-pupil
    title: A pupil works a sum through a derived function and then answers
    requirements: [E2E-3]
    modes: [plain, stream]
    script: {replies: [*adds, It is 5.]}
    agents: [*pupil]
    steps:
      - {do: generate, messages: [&sum {type: text, content: "What is 2 + 3?", sender: teacher}]}
      - {do: generate, messages: [*sum, {type: reply_of, step: 0}]}
    expect:
      steps: [{invocations: [{name: add, arguments: {a: 2, b: 3}}]}, {reply: {sender: pupil, content: It is 5.}}]
      requests: [{tools: [{function: {name: add}}]}, {messages: {$last: {role: tool, content: "5"}}}]

  - id: autogen/flows/maths-class
    title: In a group chat the pupil adds, the teacher marks, and the class ends
    level: should
    requirements: [E2E-3]
    script: {replies: [*adds, {tool_calls: [{name: check_answer, arguments: {answer: 5}}]}]}
    agents: [*teacher, *pupil]
    steps: [{do: group_chat, history: [*sum], graph: [{source: teacher, target: pupil}, {source: pupil, target: teacher}]}]
    expect:
      invocations: [{name: add}, {name: check_answer, arguments: {answer: 5}}]
      added: [{type: aggregate, sender: pupil}, {type: aggregate, sender: teacher}]
      requests:
        - {tools: [{function: {name: add}}], messages: {$last: {role: user, name: teacher}}}
        - {tools: [{function: {name: check_answer}}], messages: {$last: {role: user, name: pupil, content: "5"}}}
