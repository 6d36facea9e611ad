interactions:
- request:
    method: POST
    uri: http://127.0.0.1:18931/v1/chat/completions
    headers:
      accept: [application/json]
      content-type: [application/json]
      user-agent: [AsyncOpenAI/Python 3.76.1]
    body: '{"model":"SmolLM2-135M-Instruct","messages":[{"role":"user","content":"Give the capital of France as
      JSON with the keys country and capital."}],"temperature":0,"max_completion_tokens":80,"response_format":{"type":"json_object"}}'
  response:
    status:
      code: 200
      message: OK
    headers:
      content-type: [application/json; charset=utf-8]
    body:
      string: '{"choices":[{"finish_reason":"stop","index":0,"message":{"role":"assistant","content":"{\n  \"country\":
        \"FRANCE\",\n  \"capital\": \"Paris\"\n}"}}],"created":1798220680,"model":"SmolLM2-135M-Instruct","system_fingerprint":"b1-3c585b3","object":"chat.completion","usage":{"completion_tokens":19,"prompt_tokens":34,"total_tokens":53,"prompt_tokens_details":{"cached_tokens":7}},"id":"chatcmpl-x49N5AhAzy4lzU2j6lnOkdcwYtP8mRFN","timings":{"cache_n":7,"prompt_n":27,"prompt_ms":1403.13,"prompt_per_token_ms":51.96777777777778,"prompt_per_second":19.242693121806248,"predicted_n":19,"predicted_ms":2705.532,"predicted_per_token_ms":142.39642105263158,"predicted_per_second":7.022648410737704}}'
    chat_mock:
      version: 1
      arrivals_ms: [4263]
version: 1
