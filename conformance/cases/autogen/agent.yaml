version: 1
define:
  - &hi {type: text, content: hi}
  - &raw-hi {type: envelope, message: {role: user, content: hi}}
  - &connector [{type: connector}]
  - &bare [{type: openai}]
  - &ask {do: generate, messages: [*hi]}
  - &own-system [{type: openai, system_message: Be brief., middleware: *connector}]
  - &person {title: Person, description: A person, type: object, properties: {name: {type: string}}, required: [name]}
  - &ask-for-person {do: generate, messages: [*hi], options: {output_schema: *person}}
  - &tuned [{type: openai, temperature: 0.5, max_tokens: 100, middleware: *connector}]
  - &stopping [{type: openai, options: {stop: [END, HALT]}, middleware: *connector}]
  - &json-mode [{type: openai, system_message: Reply in JSON., response_format: {type: json_object}, middleware: *connector}]
  - &wire-tool
    type: function
    function:
      name: lookup
      description: Look a word up.
      strict: true
      parameters: {type: object, properties: {word: {type: string}}, required: [word], additionalProperties: false}
  - &two-choices-in-one-chunk
    replies:
      - events:
          - choices: [{index: 0, delta: {role: assistant, content: A}}, {index: 1, delta: {role: assistant, content: B}}]
          - choices: [{index: 0, delta: {}, finish_reason: stop}, {index: 1, delta: {}, finish_reason: stop}]
defaults:
  level: must
  modes: [plain, stream]
  script: {rules: [{reply: ok}]}
  agents: [{type: openai, middleware: *connector}]
  steps: [*ask]
cases:
  - id: autogen/agent/bare-takes-envelope
    title: The bare agent sends an enveloped chat message
    requirements: [AGT-1]
    agents: *bare
    steps: [{do: generate, messages: [*raw-hi]}]
    expect: {requests: [{model: gpt-4o-mini, messages: [{role: system}, {role: user, content: hi}]}]}

  - id: autogen/agent/bare-refuses-text
    title: The bare agent refuses a text message
    requirements: [AGT-1]
    agents: *bare
    expect: {error: {kind: invalid_message}, requests: []}

  - id: autogen/agent/bare-refuses-text-among-envelopes
    title: One text message among envelopes is enough for the bare agent to refuse
    requirements: [AGT-1]
    agents: *bare
    steps: [{do: generate, messages: [*raw-hi, *hi, *raw-hi]}]
    expect: {error: {kind: invalid_message}, requests: []}

  - id: autogen/agent/bare-returns-completion
    title: The bare agent returns the completion in an envelope from itself
    requirements: [AGT-2]
    modes: [plain]
    agents: [{type: openai, name: alice}]
    steps: [{do: generate, messages: [*raw-hi]}]
    expect: {reply: {type: completion, sender: alice, content: ok}}

  - id: autogen/agent/bare-yields-chunks
    title: The bare agent yields each chunk in an envelope from itself
    requirements: [AGT-2]
    modes: [stream]
    script: {replies: [{pieces: [Hel, lo]}]}
    agents: [{type: openai, name: alice}]
    steps: [{do: generate, messages: [*raw-hi]}]
    expect:
      updates:
        $every: {type: chunk, sender: alice}
        $includes: [{content: Hel}, {content: lo}, {finish_reason: stop}]

  - id: autogen/agent/system-message-first
    title: The agent's system message opens the request
    requirements: [AGT-3]
    agents: *own-system
    expect: {requests: [{messages: [{role: system, content: Be brief.}, {role: user, content: hi}]}]}

  - id: autogen/agent/system-message-in-history
    title: A system message at the start of the history replaces the agent's
    requirements: [AGT-3]
    agents: *own-system
    steps: [{do: generate, messages: [{type: text, role: system, content: Be long.}, *hi]}]
    expect: {requests: [{messages: [{role: system, content: Be long.}, {role: user}]}]}

  - id: autogen/agent/system-message-later-in-history
    title: A system message later in the history also replaces the agent's
    requirements: [AGT-3]
    agents: *own-system
    steps: [{do: generate, messages: [*hi, {type: text, role: system, content: Be long.}]}]
    expect: {requests: [{messages: [{role: user}, {role: system, content: Be long.}]}]}

  - id: autogen/agent/system-message-in-envelope
    title: An enveloped system message replaces the bare agent's
    requirements: [AGT-3]
    agents: *bare
    steps: [{do: generate, messages: [{type: envelope, message: {role: system, content: Be long.}}, *raw-hi]}]
    expect: {requests: [{messages: [{role: system, content: Be long.}, {role: user}]}]}

  - id: autogen/agent/keeps-no-history
    title: A second call sends one system message and nothing of the first call
    requirements: [AGT-3]
    steps: [*ask, {do: generate, messages: [{type: text, content: again}]}]
    expect: {requests: [{}, {messages: [{role: system}, {role: user, content: again}]}]}

  - id: autogen/agent/default-system-message
    title: The default system message is AutoGen's
    requirements: [AGT-4]
    expect: {requests: [{messages: {$first: {role: system, content: You are a helpful AI assistant}}}]}

  - id: autogen/agent/null-system-message
    title: A null system message adds nothing
    level: should
    requirements: [AGT-4]
    agents: [{type: openai, system_message: null, middleware: *connector}]
    expect: {requests: [{messages: [{role: user, content: hi}]}]}

  - id: autogen/agent/default-temperature
    title: The temperature is 0.7 by default
    requirements: [AGT-5]
    expect: {requests: [{temperature: 0.7}]}

  - id: autogen/agent/default-token-limit
    title: The token limit is 1024 by default
    requirements: [AGT-5]
    expect: {requests: [{max_tokens: 1024}]}

  - id: autogen/agent/given-temperature-and-limit
    title: A temperature and a limit given to the agent replace the defaults
    requirements: [AGT-5]
    agents: *tuned
    expect: {requests: [{temperature: 0.5, max_tokens: 100}]}

  - id: autogen/agent/nothing-unasked
    title: No seed, response format or tools are sent by default
    requirements: [AGT-6]
    expect: {requests: [{seed: null, response_format: null, tools: null}]}

  - id: autogen/agent/seed
    title: A seed is sent
    requirements: [AGT-6]
    agents: [{type: openai, seed: 42, middleware: *connector}]
    expect: {requests: [{seed: 42}]}

  - id: autogen/agent/seed-zero
    title: A seed of 0 is sent
    requirements: [AGT-6]
    agents: [{type: openai, seed: 0, middleware: *connector}]
    expect: {requests: [{seed: 0}]}

  - id: autogen/agent/temperature-zero
    title: A temperature of 0 is sent
    requirements: [AGT-6]
    agents: [{type: openai, temperature: 0, middleware: *connector}]
    expect: {requests: [{temperature: 0}]}

  - id: autogen/agent/response-format
    title: A response format is sent
    requirements: [AGT-6]
    script: {replies: ["{}"]}
    agents: *json-mode
    expect: {requests: [{response_format: {type: json_object}}]}

  - id: autogen/agent/own-tools
    title: Functions given to the agent are sent as tools
    requirements: [AGT-6]
    agents: [{type: openai, functions: [{name: first}, {name: second}], middleware: *connector}]
    expect: {requests: [{tools: [{function: {name: first}}, {function: {name: second}}]}]}

  - id: autogen/agent/wire-tools
    title: A tool given in the API's form is sent as it is
    requirements: [AGT-6]
    agents: [{type: openai, tools: [*wire-tool], middleware: *connector}]
    expect: {requests: [{tools: [{$exact: *wire-tool}]}]}

  - id: autogen/agent/options-penalties
    title: The full options send both penalties
    requirements: [AGT-7]
    agents: [{type: openai, options: {frequency_penalty: 0.5, presence_penalty: -0.75}, middleware: *connector}]
    expect: {requests: [{frequency_penalty: 0.5, presence_penalty: -0.75}]}

  - id: autogen/agent/options-top-p
    title: The full options send top-p
    requirements: [AGT-7]
    agents: [{type: openai, options: {top_p: 0.25}, middleware: *connector}]
    expect: {requests: [{top_p: 0.25}]}

  - id: autogen/agent/options-tool-choice
    title: The full options send the tool choice
    requirements: [AGT-7]
    agents: [{type: openai, functions: [{name: f}], options: {tool_choice: none}, middleware: *connector}]
    expect: {requests: [{tool_choice: none}]}

  - id: autogen/agent/options-parallel-tool-calls
    title: The full options send parallel tool calls, even when false
    requirements: [AGT-7]
    agents: [{type: openai, functions: [{name: f}], options: {parallel_tool_calls: false}, middleware: *connector}]
    expect: {requests: [{parallel_tool_calls: false}]}

  - id: autogen/agent/options-seed
    title: The full options send a seed, even when it is 0
    requirements: [AGT-7]
    agents: [{type: openai, options: {seed: 0}, middleware: *connector}]
    expect: {requests: [{seed: 0}]}

  - id: autogen/agent/options-response-format
    title: The full options send a response format
    requirements: [AGT-7]
    script: {replies: ["{}"]}
    agents: [{type: openai, system_message: Reply in JSON., options: {response_format: {type: json_object}}, middleware: *connector}]
    expect: {requests: [{response_format: {type: json_object}}]}

  - id: autogen/agent/options-tools
    title: The full options send their tools as they are
    requirements: [AGT-7]
    agents: [{type: openai, options: {tools: [*wire-tool]}, middleware: *connector}]
    expect: {requests: [{tools: [{$exact: *wire-tool}]}]}

  - id: autogen/agent/options-temperature-and-limit
    title: The full options send their temperature and token limit
    requirements: [AGT-7]
    agents: [{type: openai, options: {temperature: 1.5, max_completion_tokens: 99}, middleware: *connector}]
    expect: {requests: [{temperature: 1.5, max_tokens: 99}]}

  - id: autogen/agent/options-keep-system-message
    title: An agent built from full options still sends its system message
    requirements: [AGT-3, AGT-7]
    agents: [{type: openai, system_message: Be brief., options: {top_p: 0.25}, middleware: *connector}]
    expect: {requests: [{messages: {$first: {role: system, content: Be brief.}}}]}

  - id: autogen/agent/call-temperature
    title: A call's temperature wins, even when it is 0
    requirements: [AGT-8]
    agents: *tuned
    steps: [{do: generate, messages: [*hi], options: {temperature: 0}}]
    expect: {requests: [{temperature: 0, max_tokens: 100}]}

  - id: autogen/agent/call-token-limit
    title: A call's token limit wins
    requirements: [AGT-8]
    agents: *tuned
    steps: [{do: generate, messages: [*hi], options: {max_tokens: 7}}]
    expect: {requests: [{temperature: 0.5, max_tokens: 7}]}

  - id: autogen/agent/call-beats-full-options
    title: A call's temperature and limit win over the full options too
    requirements: [AGT-8]
    agents: [{type: openai, options: {temperature: 1.5, max_completion_tokens: 99}, middleware: *connector}]
    steps: [{do: generate, messages: [*hi], options: {temperature: 0.25, max_tokens: 7}}]
    expect: {requests: [{temperature: 0.25, max_tokens: 7}]}

  - id: autogen/agent/call-options-do-not-stick
    title: The next call has the agent's temperature and limit again
    requirements: [AGT-8]
    agents: *tuned
    steps: [{do: generate, messages: [*hi], options: {temperature: 1, max_tokens: 7}}, *ask]
    expect: {requests: [{temperature: 1, max_tokens: 7}, {temperature: 0.5, max_tokens: 100}]}

  - id: autogen/agent/call-functions
    title: A call's functions follow the agent's own
    requirements: [AGT-9]
    agents: [{type: openai, functions: [{name: own}], middleware: *connector}]
    steps: [{do: generate, messages: [*hi], options: {functions: [{name: extra}]}}]
    expect: {requests: [{tools: [{function: {name: own}}, {function: {name: extra}}]}]}

  - id: autogen/agent/call-functions-after-options-tools
    title: A call's functions follow the tools of the full options
    requirements: [AGT-9]
    agents: [{type: openai, options: {tools: [*wire-tool]}, middleware: *connector}]
    steps: [{do: generate, messages: [*hi], options: {functions: [{name: extra}]}}]
    expect: {requests: [{tools: [{function: {name: lookup}}, {function: {name: extra}}]}]}

  - id: autogen/agent/call-functions-do-not-stick
    title: The next call offers only the agent's functions again
    requirements: [AGT-9]
    agents: [{type: openai, functions: [{name: own}], middleware: *connector}]
    steps: [{do: generate, messages: [*hi], options: {functions: [{name: extra}]}}, *ask]
    expect: {requests: [{tools: {$length: 2}}, {tools: [{function: {name: own}}]}]}

  - id: autogen/agent/call-functions-empty
    title: An empty list of functions sends no tools
    requirements: [AGT-9]
    steps: [{do: generate, messages: [*hi], options: {functions: []}}]
    expect: {requests: [{tools: null}]}

  - id: autogen/agent/output-schema
    title: An output schema is sent as a format named by its title
    requirements: [AGT-10]
    script: {replies: ['{"name":"Ada"}']}
    steps: [*ask-for-person]
    expect: {requests: [{response_format: {type: json_schema, json_schema: {name: Person, schema: *person}}}]}

  - id: autogen/agent/output-schema-description
    title: An output schema's description also describes the format
    level: should
    requirements: [AGT-10]
    script: {replies: ['{"name":"Ada"}']}
    steps: [*ask-for-person]
    expect: {requests: [{response_format: {json_schema: {description: A person}}}]}

  - id: autogen/agent/output-schema-replaces-format
    title: An output schema takes the place of the agent's format for one call
    requirements: [AGT-10]
    script: {rules: [{reply: '{"name":"Ada"}'}]}
    agents: *json-mode
    steps: [*ask-for-person, *ask]
    expect: {requests: [{response_format: {type: json_schema}}, {response_format: {type: json_object}}]}

  - id: autogen/agent/output-schema-untitled
    title: An output schema without a title is refused
    requirements: [AGT-11]
    steps: [{do: generate, messages: [*hi], options: {output_schema: {type: object}}}]
    expect: {error: {kind: invalid_schema}, requests: []}

  - id: autogen/agent/call-stop
    title: A call's stop sequences are sent
    requirements: [AGT-12]
    steps: [{do: generate, messages: [*hi], options: {stop: [DONE]}}]
    expect: {requests: [{stop: [DONE]}]}

  - id: autogen/agent/stop-joined
    title: The stop sequences of the agent and the call are both sent
    requirements: [AGT-12]
    agents: *stopping
    steps: [{do: generate, messages: [*hi], options: {stop: [DONE]}}]
    expect: {requests: [{stop: {$unordered: [END, HALT, DONE]}}]}

  - id: autogen/agent/stop-as-one-string
    title: The agent's stop sequence may be one string, which stays whole beside the call's
    requirements: [AGT-12]
    agents: [{type: openai, options: {stop: END}, middleware: *connector}]
    steps: [{do: generate, messages: [*hi], options: {stop: [HALT]}}]
    expect: {requests: [{stop: {$unordered: [END, HALT]}}]}

  - id: autogen/agent/stop-order
    title: The call's stop sequences come last, and a repeat stays
    level: should
    requirements: [AGT-12]
    agents: *stopping
    steps: [{do: generate, messages: [*hi], options: {stop: [DONE, END]}}]
    expect: {requests: [{stop: [END, HALT, DONE, END]}]}

  - id: autogen/agent/stop-does-not-stick
    title: The next call has only the agent's stop sequences
    level: should
    requirements: [AGT-12]
    agents: *stopping
    steps: [{do: generate, messages: [*hi], options: {stop: [DONE]}}, *ask]
    expect: {requests: [{stop: {$length: 3}}, {stop: [END, HALT]}]}

  - id: autogen/agent/two-choices-in-one-chunk
    title: A chunk with two choices is an error
    requirements: [AGT-13]
    modes: [stream]
    script: *two-choices-in-one-chunk
    expect: {error: {kind: multiple_choices}}

  - id: autogen/agent/bare-two-choices-in-one-chunk
    title: The agent itself refuses a chunk with two choices, with no connector
    requirements: [AGT-13]
    modes: [stream]
    script: *two-choices-in-one-chunk
    agents: *bare
    steps: [{do: generate, messages: [*raw-hi]}]
    expect: {error: {kind: multiple_choices}}

  - id: autogen/agent/second-choice-in-own-chunks
    title: A chunk of the second choice is an error, and its text is never yielded
    level: should
    requirements: [AGT-14]
    modes: [stream]
    script:
      replies:
        - events:
            - {delta: {role: assistant, content: one}}
            - {index: 1, delta: {role: assistant, content: two}}
            - {delta: {}, finish_reason: stop}
            - {index: 1, delta: {}, finish_reason: stop}
    expect: {error: {kind: multiple_choices}, text_updates: {$not: {$includes: [two]}}}

  - id: autogen/agent/options-logprobs-and-user
    title: The full options send log probabilities and the user
    level: should
    requirements: [AGT-15]
    agents: [{type: openai, options: &logprobs {logprobs: true, top_logprobs: 2, user: u1}, middleware: *connector}]
    expect: {requests: [*logprobs]}

  - id: autogen/agent/options-bias-and-storage
    title: The full options send the logit bias, storage flag and metadata
    level: should
    requirements: [AGT-15]
    agents: [{type: openai, options: &stored {logit_bias: {"50256": -100}, store: true, metadata: {k: v}}, middleware: *connector}]
    expect: {requests: [*stored]}

  - id: autogen/agent/null-temperature
    title: A null temperature is left out
    level: should
    requirements: [AGT-15]
    agents: [{type: openai, temperature: null, max_tokens: 100, middleware: *connector}]
    expect: {requests: [{temperature: {$absent: true}, max_tokens: 100}]}

  - id: autogen/agent/null-token-limit
    title: A null token limit is left out
    level: should
    requirements: [AGT-15]
    agents: [{type: openai, temperature: 0.5, max_tokens: null, middleware: *connector}]
    expect: {requests: [{temperature: 0.5, max_tokens: {$absent: true}}]}
