version: 1
defaults:
  apis: [responses]
  level: contract
  requirements: [P-REQ-2]
  script: {replies: [Hello]}
  steps: [{do: ask, turns: [{text: Hi}]}]
cases:
  - id: responses/settings/sampling
    title: Temperature and top-p are sent
    assistant: {options: {temperature: 0.25, top_p: 0.5}}
    expect: {requests: [{temperature: 0.25, top_p: 0.5}]}

  - id: responses/settings/zero
    title: A temperature of 0 is sent
    assistant: {options: {temperature: 0}}
    expect: {requests: [{temperature: 0}]}

  - id: responses/settings/token-limit
    title: The token limit is sent as max_output_tokens
    modes: [plain, stream]
    assistant: {options: {max_tokens: 50}}
    expect: {requests: [{max_output_tokens: 50}]}

  - id: responses/settings/strict-is-stated
    title: A tool with optional parameters says whether it is strict, as this API otherwise makes them required
    advice: The API accepts the tool, and the model can still fill in every parameter.
    requirements: [P-REQ-3]
    not_for: [raw_completion]
    assistant: {tools: [forecast]}
    expect: {requests: [{tools: [{function: {strict: {$present: true}}}]}]}
