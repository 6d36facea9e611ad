version: 1
topics: {stored/greeting: Opening a conversation}
defaults:
  level: contract
  assistant: {}
  script: {replies: [Bonjour]}
  steps: [{do: ask, turns: [{text: Hello}]}]
cases:
  - id: stored/greeting/on-both
    title: A case for both APIs
    apis: [chat, responses]
    api_key: sk-stored
    script: {api_key: sk-stored, replies: [Bonjour]}
    expect:
      answer: {text: Bonjour}
      requests: [{$unlisted: {temprature: null}}]
  - id: stored/greeting/advice
    title: Advice that is not followed
    advice: Some prefer Spanish.
    expect:
      answer: {text: Hola}
  - id: stored/greeting/fails
    title: An expectation that does not hold
    expect:
      answer: {text: Ciao}
