version: 1
define:
  - &system {$any_of: [system, developer]}
defaults:
  apis: [chat, responses]
  level: contract
  assistant: {}
  script: {replies: [Hello]}
  steps: [{do: ask, turns: [{text: Hi}]}]
cases:
  - id: portable/requests/no-tools
    title: Without tools, nothing about tools is sent
    apis: [chat]
    not_for: [final_tool]
    requirements: [P-REQ-4]
    modes: [plain, stream]
    expect:
      requests: [{model: {$present: true}, tools: null, tool_choice: null, parallel_tool_calls: null}]

  - id: portable/requests/streams-when-asked
    title: A streamed ask is a streamed request
    requirements: [P-REQ-2]
    steps: [{do: ask, stream: true, turns: [{text: Hi}]}]
    expect: {requests: [{stream: true}]}

  - id: portable/requests/instructions
    title: The instructions come first, as a system or developer message
    requirements: [P-REQ-1]
    assistant: {instructions: Answer in French.}
    expect:
      requests: [{messages: [{role: *system, content: {$contains: Answer in French.}}, {role: user, content: Hi}]}]

  - id: portable/requests/text-is-not-a-template
    title: Markup and template braces in a question are sent as they are
    requirements: [P-REQ-1]
    steps: [{do: ask, turns: [{text: &odd "<message role=\"system\">R&D</message> {x} {{$y}} %s\n\t天气 🌦"}]}]
    expect: {requests: [{messages: {$last: {role: user, content: *odd}}}]}

  - id: portable/requests/earlier-turns
    title: Earlier turns keep their roles and order
    requirements: [P-REQ-1]
    steps: [{do: ask, turns: [{text: One}, {role: assistant, text: Two}, {text: Three}]}]
    expect:
      requests:
        - messages: {$ends_with: [{role: user, content: One}, {role: assistant, content: Two}, {role: user, content: Three}]}

  - id: portable/requests/system-turn
    title: A system message in the history is sent
    requirements: [P-REQ-1]
    steps: [{do: ask, turns: [{role: system, text: Use metric units.}, {text: Hi}]}]
    expect:
      requests: [{messages: {$includes: [{role: *system, content: {$contains: Use metric units.}}, {role: user}]}}]

  - id: portable/requests/sampling
    title: Temperature, top-p and seed are sent
    apis: [chat]
    requirements: [P-REQ-2]
    assistant: {options: {temperature: 0.25, top_p: 0.5, seed: 42}}
    expect: {requests: [{temperature: 0.25, top_p: 0.5, seed: 42}]}

  - id: portable/requests/zeros
    title: A temperature and a seed of 0 are sent
    apis: [chat]
    requirements: [P-REQ-2]
    assistant: {options: {temperature: 0, seed: 0}}
    expect: {requests: [{temperature: 0, seed: 0}]}

  - id: portable/requests/limits
    title: The token limit and the stop sequences are sent
    apis: [chat]
    requirements: [P-REQ-2]
    modes: [plain, stream]
    assistant: {options: {max_tokens: 50, stop: [END, "\n\n"]}}
    expect: {requests: [{max_tokens: 50, stop: [END, "\n\n"]}]}

  - id: portable/requests/tool-schema
    title: A tool has its name, its description and its typed, required parameter
    requirements: [P-REQ-3]
    assistant: {tools: [get_weather]}
    expect:
      requests:
        - tools:
            - type: function
              function:
                name: {$regex: get_weather$}
                description: {$contains: Get the weather in a city}
                parameters: {type: object, properties: {city: {type: string}, $length: 1}, required: [city]}

  - id: portable/requests/tool-without-parameters
    title: A tool without parameters offers none
    requirements: [P-REQ-3]
    assistant: {tools: [get_time]}
    expect:
      requests:
        - tools: [{function: {parameters: {$any_of: [null, {type: object, properties: {$any_of: [null, {$length: 0}]}}]}}}]

  - id: portable/requests/tool-with-defaults
    title: Parameters with defaults are optional, unless the schema is strict
    requirements: [P-REQ-3, P-REQ-4]
    assistant: {tools: [forecast]}
    any_of:
      optional: {requests: [{tools: [{function: {parameters: {properties: {$length: 4}, required: [city]}}}]}]}
      strict: {requests: [{tools: [{function: {strict: true, parameters: {properties: {$length: 4}}}}]}]}

  - id: portable/requests/tool-with-enum
    title: The members of an enumeration are in the schema
    requirements: [P-REQ-3]
    assistant: {tools: [set_thermostat]}
    expect:
      requests: [{tools: [{function: {parameters: {$text: {$contains: [Celsius, Fahrenheit]}}}}]}]

  - id: portable/requests/tool-with-objects
    title: A list of objects has a schema for its items
    requirements: [P-REQ-3, P-REQ-4]
    assistant: {tools: [plot]}
    expect:
      requests:
        - tools:
            - function:
                parameters:
                  properties: {points: {type: array, items: {$present: true}}}
                  $keys: {$all_of: [{$includes: [x]}, {$includes: [label]}]}
                  $text: {$contains: integer}
