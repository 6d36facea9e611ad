interactions:
- request:
    method: POST
    uri: http://127.0.0.1:18931/v1/chat/completions
    headers:
      accept: [application/json]
      content-type: [application/json]
      user-agent: [AsyncOpenAI/Python 3.76.1]
    body: '{"model":"SmolLM2-135M-Instruct","messages":[{"role":"system","content":"You are a helpful AI assistant"},{"role":"user","content":"Tell
      me a long story about a lighthouse."}],"temperature":0,"max_completion_tokens":8}'
  response:
    status:
      code: 200
      message: OK
    headers:
      content-type: [application/json; charset=utf-8]
    body:
      string: '{"choices":[{"finish_reason":"length","index":0,"message":{"role":"assistant","content":"Once upon
        a time, there lived a"}}],"created":1798220683,"model":"SmolLM2-135M-Instruct","system_fingerprint":"b1-3c585b3","object":"chat.completion","usage":{"completion_tokens":8,"prompt_tokens":29,"total_tokens":37,"prompt_tokens_details":{"cached_tokens":14}},"id":"chatcmpl-t9QUY06sMwZK0arPLoZ9is7RsJWzkB1Y","timings":{"cache_n":14,"prompt_n":15,"prompt_ms":842.099,"prompt_per_token_ms":56.13993333333334,"prompt_per_second":17.81263248145408,"predicted_n":8,"predicted_ms":1075.362,"predicted_per_token_ms":134.42025,"predicted_per_second":7.439355305469228}}'
    chat_mock:
      version: 1
      arrivals_ms: [2126]
version: 1
