interactions:
- request:
    method: POST
    uri: http://127.0.0.1:18931/v1/chat/completions
    headers:
      accept: [application/json]
      content-type: [application/json]
      user-agent: [AsyncOpenAI/Python 3.76.1]
    body: '{"model":"SmolLM2-135M-Instruct","messages":[{"role":"system","content":"You are a helpful AI assistant"},{"role":"user","content":"What
      is the capital of Japan?"}],"stream":true,"stream_options":{"include_usage":true},"temperature":0,"max_completion_tokens":80}'
  response:
    status:
      code: 200
      message: OK
    headers:
      content-type: [text/event-stream]
    body:
      string: |+
        data: {"choices":[{"finish_reason":null,"index":0,"delta":{"role":"assistant","content":null}}],"created":1798220675,"id":"chatcmpl-Gq6nNLDRwcChVVO5pkDEb4AJDpLt8i5B","model":"SmolLM2-135M-Instruct","system_fingerprint":"b1-3c585b3","object":"chat.completion.chunk"}

        data: {"choices":[{"finish_reason":null,"index":0,"delta":{"content":"The"}}],"created":1798220675,"id":"chatcmpl-Gq6nNLDRwcChVVO5pkDEb4AJDpLt8i5B","model":"SmolLM2-135M-Instruct","system_fingerprint":"b1-3c585b3","object":"chat.completion.chunk"}

        data: {"choices":[{"finish_reason":null,"index":0,"delta":{"content":" capital"}}],"created":1798220675,"id":"chatcmpl-Gq6nNLDRwcChVVO5pkDEb4AJDpLt8i5B","model":"SmolLM2-135M-Instruct","system_fingerprint":"b1-3c585b3","object":"chat.completion.chunk"}

        data: {"choices":[{"finish_reason":null,"index":0,"delta":{"content":" of"}}],"created":1798220675,"id":"chatcmpl-Gq6nNLDRwcChVVO5pkDEb4AJDpLt8i5B","model":"SmolLM2-135M-Instruct","system_fingerprint":"b1-3c585b3","object":"chat.completion.chunk"}

        data: {"choices":[{"finish_reason":null,"index":0,"delta":{"content":" Japan"}}],"created":1798220675,"id":"chatcmpl-Gq6nNLDRwcChVVO5pkDEb4AJDpLt8i5B","model":"SmolLM2-135M-Instruct","system_fingerprint":"b1-3c585b3","object":"chat.completion.chunk"}

        data: {"choices":[{"finish_reason":null,"index":0,"delta":{"content":" is"}}],"created":1798220675,"id":"chatcmpl-Gq6nNLDRwcChVVO5pkDEb4AJDpLt8i5B","model":"SmolLM2-135M-Instruct","system_fingerprint":"b1-3c585b3","object":"chat.completion.chunk"}

        data: {"choices":[{"finish_reason":null,"index":0,"delta":{"content":" Tokyo"}}],"created":1798220676,"id":"chatcmpl-Gq6nNLDRwcChVVO5pkDEb4AJDpLt8i5B","model":"SmolLM2-135M-Instruct","system_fingerprint":"b1-3c585b3","object":"chat.completion.chunk"}

        data: {"choices":[{"finish_reason":null,"index":0,"delta":{"content":"."}}],"created":1798220676,"id":"chatcmpl-Gq6nNLDRwcChVVO5pkDEb4AJDpLt8i5B","model":"SmolLM2-135M-Instruct","system_fingerprint":"b1-3c585b3","object":"chat.completion.chunk"}

        data: {"choices":[{"finish_reason":"stop","index":0,"delta":{}}],"created":1798220676,"id":"chatcmpl-Gq6nNLDRwcChVVO5pkDEb4AJDpLt8i5B","model":"SmolLM2-135M-Instruct","system_fingerprint":"b1-3c585b3","object":"chat.completion.chunk"}

        data: {"choices":[],"created":1798220676,"id":"chatcmpl-Gq6nNLDRwcChVVO5pkDEb4AJDpLt8i5B","model":"SmolLM2-135M-Instruct","system_fingerprint":"b1-3c585b3","object":"chat.completion.chunk","usage":{"completion_tokens":8,"prompt_tokens":27,"total_tokens":35,"prompt_tokens_details":{"cached_tokens":19}},"timings":{"cache_n":19,"prompt_n":8,"prompt_ms":553.701,"prompt_per_token_ms":69.212625,"prompt_per_second":14.448231085007974,"predicted_n":8,"predicted_ms":1155.734,"predicted_per_token_ms":144.46675,"predicted_per_second":6.922008005302259}}

        data: [DONE]

    chat_mock:
      version: 1
      arrivals_ms: [747, 747, 937, 1129, 1289, 1432, 1621, 1765, 1901, 1901, 1902]
version: 1
