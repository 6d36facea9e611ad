# Made up for these tests.
version: 1
interactions:
  - request:
      method: POST
      uri: https://api.openai.com/v1/chat/completions
      body: '{"model": "gpt-4o-mini", "messages": [{"role": "user", "content": "ping"}]}'
    response:
      status: {code: 200, message: OK}
      headers: {content-type: [application/json]}
      body:
        string: '{"choices": [{"index": 0, "message": {"role": "assistant", "content": "pong"}}]}'
