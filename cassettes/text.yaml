interactions:
- request:
    method: POST
    uri: http://127.0.0.1:18931/v1/chat/completions
    headers:
      accept: [application/json]
      content-type: [application/json]
      user-agent: [AsyncOpenAI/Python 3.76.1]
    body: '{"model":"SmolLM2-135M-Instruct","messages":[{"role":"system","content":"You are a helpful AI assistant"},{"role":"user","content":"What
      is the capital of France?"}],"temperature":0,"max_completion_tokens":80}'
  response:
    status:
      code: 200
      message: OK
    headers:
      content-type: [application/json; charset=utf-8]
    body:
      string: '{"choices":[{"finish_reason":"stop","index":0,"message":{"role":"assistant","content":"The capital
        of France is Paris. Paris is a city that is known for its historical landmarks, cultural institutions, and
        cultural attractions. It is the largest city in France and is also the political and economic center of
        France."}}],"created":1798220674,"model":"SmolLM2-135M-Instruct","system_fingerprint":"b1-3c585b3","object":"chat.completion","usage":{"completion_tokens":45,"prompt_tokens":27,"total_tokens":72,"prompt_tokens_details":{"cached_tokens":0}},"id":"chatcmpl-AsqfMoKRKHOBxEzGfBR9jqwe3PjO5c7j","timings":{"cache_n":0,"prompt_n":27,"prompt_ms":1246.369,"prompt_per_token_ms":46.16181481481481,"prompt_per_second":21.66292646880659,"predicted_n":45,"predicted_ms":7677.37,"predicted_per_token_ms":170.60822222222222,"predicted_per_second":5.8613822181293855}}'
    chat_mock:
      version: 1
      arrivals_ms: [9159]
version: 1
