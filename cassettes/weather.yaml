interactions:
- request:
    method: POST
    uri: http://127.0.0.1:18931/v1/chat/completions
    headers:
      accept: [application/json]
      content-type: [application/json]
      user-agent: [AsyncOpenAI/Python 3.76.1]
    body: '{"model":"SmolLM2-135M-Instruct","messages":[{"role":"system","content":"You are a helpful AI assistant"},{"role":"user","content":"Tell
      me the weather in Seattle"}],"temperature":0,"max_completion_tokens":80,"tool_choice":"required","tools":[{"type":"function","function":{"name":"get_weather","parameters":{"type":"object","properties":{"location":{"type":"string"}},"required":["location"]},"description":"Get
      the current weather in a city."}}]}'
  response:
    status:
      code: 200
      message: OK
    headers:
      content-type: [application/json; charset=utf-8]
    body:
      string: '{"choices":[{"finish_reason":"tool_calls","index":0,"message":{"role":"assistant","content":"","tool_calls":[{"type":"function","function":{"name":"get_weather","arguments":"{\"location\":
        \"Seattle\"}"},"id":"BioZUitxWC59JTUyQkOu6wkircto1Wwc"}]}}],"created":1798220694,"model":"SmolLM2-135M-Instruct","system_fingerprint":"b1-3c585b3","object":"chat.completion","usage":{"completion_tokens":32,"prompt_tokens":255,"total_tokens":287,"prompt_tokens_details":{"cached_tokens":9}},"id":"chatcmpl-iz5Ud8tcTB0ccuHVlu4IqkFLjFYABTvq","timings":{"cache_n":9,"prompt_n":246,"prompt_ms":3143.425,"prompt_per_token_ms":12.778150406504066,"prompt_per_second":78.25858736887311,"predicted_n":32,"predicted_ms":7571.363,"predicted_per_token_ms":236.60509375,"predicted_per_second":4.226451697006206}}'
    chat_mock:
      version: 1
      arrivals_ms: [10877]
- request:
    method: POST
    uri: http://127.0.0.1:18931/v1/chat/completions
    headers:
      accept: [application/json]
      content-type: [application/json]
      user-agent: [AsyncOpenAI/Python 3.76.1]
    body: '{"model":"SmolLM2-135M-Instruct","messages":[{"role":"system","content":"You are a helpful AI assistant"},{"role":"user","content":"Tell
      me the weather in Seattle"},{"role":"assistant","tool_calls":[{"id":"BioZUitxWC59JTUyQkOu6wkircto1Wwc","type":"function","function":{"name":"get_weather","arguments":"{\"location\":
      \"Seattle\"}"}}]},{"role":"tool","tool_call_id":"BioZUitxWC59JTUyQkOu6wkircto1Wwc","content":"75 degrees and
      sunny"}],"temperature":0,"max_completion_tokens":80,"tool_choice":"auto","tools":[{"type":"function","function":{"name":"get_weather","parameters":{"type":"object","properties":{"location":{"type":"string"}},"required":["location"]},"description":"Get
      the current weather in a city."}}]}'
  response:
    status:
      code: 200
      message: OK
    headers:
      content-type: [application/json; charset=utf-8]
    body:
      string: '{"choices":[{"finish_reason":"stop","index":0,"message":{"role":"assistant","content":"It is 75 degrees
        and sunny in Seattle."}}],"created":1798220699,"model":"SmolLM2-135M-Instruct","system_fingerprint":"b1-3c585b3","object":"chat.completion","usage":{"completion_tokens":12,"prompt_tokens":307,"total_tokens":319,"prompt_tokens_details":{"cached_tokens":286}},"id":"chatcmpl-iGn5GKDoGDj7dOyCYYm4AVGJcP5dxJf1","timings":{"cache_n":286,"prompt_n":21,"prompt_ms":2104.22,"prompt_per_token_ms":100.20095238095237,"prompt_per_second":9.979945062778608,"predicted_n":12,"predicted_ms":1977.964,"predicted_per_token_ms":164.83033333333333,"predicted_per_second":6.066844492619683}}'
    chat_mock:
      version: 1
      arrivals_ms: [4102]
version: 1
