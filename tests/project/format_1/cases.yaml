version: 1
requirements:
  - {id: STORED-1, level: must, text: The answer is the model's text.}
defaults:
  level: must
  requirements: [STORED-1]
  assistant: {instructions: Answer in French.}
  script: {replies: [Bonjour]}
  steps: [{do: ask, turns: [{text: Hello}]}]
cases:
  - id: stored/greeting/holds
    title: An expectation that holds
    modes: [plain, stream]
    expect:
      answer: {text: Bonjour}
      requests:
        - messages: [{role: system, content: Answer in French.}, {role: user, content: Hello}]
  - id: stored/greeting/fails
    title: An expectation that does not hold
    expect:
      answer: {text: Hola}
