version: 1
dialect: openai
checks: {empty_array: false}
api_key: sk-stored
models: [gpt-4o-mini]
context_window: 8000
seed: 1
clock: 1800000000
stream: {piece_size: 3}
rules:
  - name: weather
    when: {user_contains: weather, last_role: user, model: gpt-4o-mini, turn: 1, tools: false}
    reply:
      content: Let me look.
      tool_calls: [{name: get_weather, arguments: {city: Oslo}, id: call_1}]
  - when: {user_regex: ^flaky}
    replies:
      - error: {status: 429, retry_after: 0}
      - {pieces: [Hel, lo], stream: {chunk_delay: 0.01}, fault: {disconnect_after: 2}}
  - when: {user: two, body: {model: gpt-4o-mini}}
    reply:
      choices: [{json: {a: 1}}, {refusal: I cannot., finish_reason: content_filter}]
      usage: {prompt_tokens: 5, completion_tokens: 7}
      dialect: azure
