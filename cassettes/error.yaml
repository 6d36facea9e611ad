interactions:
- request:
    method: POST
    uri: http://127.0.0.1:18931/v1/chat/completions
    headers:
      accept: [application/json]
      content-type: [application/json]
      user-agent: [AsyncOpenAI/Python 3.76.1]
    body: '{"model":"SmolLM2-135M-Instruct","messages":[{"role":"system","content":"You are a helpful AI assistant"},{"role":"user","content":"Hello"}],"temperature":0,"max_completion_tokens":80,"tool_choice":"sometimes","tools":[{"type":"function","function":{"name":"get_weather","parameters":{"type":"object","properties":{"location":{"type":"string"}},"required":["location"]},"description":"Get
      the current weather in a city."}}]}'
  response:
    status:
      code: 400
      message: Bad Request
    headers:
      content-type: [application/json; charset=utf-8]
    body:
      string: '{"error":{"code":400,"message":"Invalid tool_choice: sometimes","type":"invalid_request_error"}}'
    chat_mock:
      version: 1
      arrivals_ms: [313]
version: 1
