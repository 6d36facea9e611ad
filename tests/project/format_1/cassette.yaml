# Not real traffic: the recorder wrote this from the mock itself, serving script.yaml.
interactions:
- request:
    method: POST
    uri: http://127.0.0.1:34921/v1/chat/completions
    headers:
      accept: [application/json]
      content-type: [application/json]
      user-agent: [OpenAI/Python 3.76.1]
    body: '{"model":"gpt-4o-mini","messages":[{"role":"user","content":"weather"}]}'
  response:
    status:
      code: 200
      message: OK
    headers:
      x-request-id: [req_3c344c4189eb2f1e7bd5d47e446fcec2]
      content-type: [application/json]
      openai-version: ["2020-10-01"]
      openai-processing-ms: ["1"]
      x-ratelimit-limit-requests: ["10000"]
      x-ratelimit-limit-tokens: ["2000000"]
      x-ratelimit-remaining-requests: ["9999"]
      x-ratelimit-remaining-tokens: ["1999000"]
      x-ratelimit-reset-requests: [6ms]
      x-ratelimit-reset-tokens: [30ms]
    body:
      string: |
        {
          "id": "chatcmpl-F6WW0xrdYCQxLbitUm0ZJA1A9NAdG",
          "object": "chat.completion",
          "created": 1800000000,
          "model": "gpt-4o-mini-2024-07-18",
          "choices": [
            {
              "index": 0,
              "message": {
                "role": "assistant",
                "content": "Let me look.",
                "tool_calls": [
                  {
                    "id": "call_1",
                    "type": "function",
                    "function": {
                      "name": "get_weather",
                      "arguments": "{\"city\":\"Oslo\"}"
                    }
                  }
                ],
                "refusal": null,
                "annotations": []
              },
              "logprobs": null,
              "finish_reason": "tool_calls"
            }
          ],
          "usage": {
            "prompt_tokens": 9,
            "completion_tokens": 10,
            "total_tokens": 19,
            "prompt_tokens_details": {
              "cached_tokens": 0,
              "audio_tokens": 0
            },
            "completion_tokens_details": {
              "reasoning_tokens": 0,
              "audio_tokens": 0,
              "accepted_prediction_tokens": 0,
              "rejected_prediction_tokens": 0
            }
          },
          "service_tier": "default",
          "system_fingerprint": "fp_5c0d41e7a9"
        }
    chat_mock:
      version: 1
      arrivals_ms: [101]
- request:
    method: POST
    uri: http://127.0.0.1:34921/v1/chat/completions
    headers:
      accept: [application/json]
      content-type: [application/json]
      user-agent: [OpenAI/Python 3.76.1]
    body: '{"model":"gpt-4o-mini","messages":[{"role":"user","content":"flaky"}]}'
  response:
    status:
      code: 429
      message: Too Many Requests
    headers:
      x-request-id: [req_a8c74107e66cb0e4b2b3f4d58d82ca63]
      content-type: [application/json; charset=utf-8]
      x-ratelimit-limit-requests: ["10000"]
      x-ratelimit-limit-tokens: ["2000000"]
      x-ratelimit-remaining-requests: ["9999"]
      x-ratelimit-remaining-tokens: ["1999000"]
      x-ratelimit-reset-requests: [6ms]
      x-ratelimit-reset-tokens: [30ms]
      retry-after: ["0"]
    body:
      string: |
        {
            "error": {
                "message": "Rate limit reached for gpt-4o-mini in organization REDACTED on tokens per min (TPM): Limit 30000, Used 29987, Requested 100. Please try again in 174ms. Visit https://platform.openai.com/account/rate-limits to learn more.",
                "type": "tokens",
                "param": null,
                "code": "rate_limit_exceeded"
            }
        }
    chat_mock:
      version: 1
      arrivals_ms: [4]
- request:
    method: POST
    uri: http://127.0.0.1:34921/v1/chat/completions
    headers:
      accept: [application/json]
      content-type: [application/json]
      user-agent: [OpenAI/Python 3.76.1]
    body: '{"model":"gpt-4o-mini","stream":true,"messages":[{"role":"user","content":"flaky"}]}'
  response:
    status:
      code: 200
      message: OK
    headers:
      x-request-id: [req_fed8b6b8357e44cd3129903ac1d45597]
      content-type: [text/event-stream; charset=utf-8]
      openai-version: ["2020-10-01"]
      openai-processing-ms: ["1"]
      x-ratelimit-limit-requests: ["10000"]
      x-ratelimit-limit-tokens: ["2000000"]
      x-ratelimit-remaining-requests: ["9999"]
      x-ratelimit-remaining-tokens: ["1999000"]
      x-ratelimit-reset-requests: [6ms]
      x-ratelimit-reset-tokens: [30ms]
    body:
      string: |+
        data: {"id":"chatcmpl-F6WW09Fa9RpcAg5E0QQYsjh4q5zk6","object":"chat.completion.chunk","created":1800000000,"model":"gpt-4o-mini-2024-07-18","service_tier":"default","system_fingerprint":"fp_5c0d41e7a9","choices":[{"index":0,"delta":{"role":"assistant","content":"","refusal":null},"logprobs":null,"finish_reason":null}],"obfuscation":"q7ZkT2"}

        data: {"id":"chatcmpl-F6WW09Fa9RpcAg5E0QQYsjh4q5zk6","object":"chat.completion.chunk","created":1800000000,"model":"gpt-4o-mini-2024-07-18","service_tier":"default","system_fingerprint":"fp_5c0d41e7a9","choices":[{"index":0,"delta":{"content":"Hel"},"logprobs":null,"finish_reason":null}],"obfuscation":"q7ZkT"}

    chat_mock:
      version: 1
      severed: true
      arrivals_ms: [3, 16]
- request:
    method: POST
    uri: http://127.0.0.1:34921/v1/chat/completions
    headers:
      accept: [application/json]
      content-type: [application/json]
      user-agent: [OpenAI/Python 3.76.1]
    body: '{"model":"gpt-4o-mini","messages":[{"role":"user","content":"two"}]}'
  response:
    status:
      code: 200
      message: OK
    headers:
      x-request-id: [8a9a021e-025b-4f06-ae19-afbd619699cf]
      apim-request-id: [37730edf-f813-46c0-ab9d-8712076f3787]
      content-type: [application/json]
      x-ms-region: [East US]
      x-ratelimit-remaining-requests: ["9999"]
      x-ratelimit-remaining-tokens: ["1999000"]
    body:
      string: |
        {"choices":[{"content_filter_results":{"hate":{"filtered":false,"severity":"safe"},"self_harm":{"filtered":false,"severity":"safe"},"sexual":{"filtered":false,"severity":"safe"},"violence":{"filtered":false,"severity":"safe"}},"finish_reason":"stop","index":0,"logprobs":null,"message":{"annotations":[],"content":"{\"a\":1}","refusal":null,"role":"assistant"}},{"content_filter_results":{"hate":{"filtered":false,"severity":"safe"},"self_harm":{"filtered":false,"severity":"safe"},"sexual":{"filtered":false,"severity":"safe"},"violence":{"filtered":true,"severity":"medium"}},"finish_reason":"content_filter","index":1,"logprobs":null,"message":{"annotations":[],"content":null,"refusal":"I cannot.","role":"assistant"}}],"created":1800000000,"id":"chatcmpl-F6WW0vv9iNH5JY4Q7fiw5zY76ZhAg","model":"gpt-4o-mini-2024-07-18","object":"chat.completion","prompt_filter_results":[{"content_filter_results":{"hate":{"filtered":false,"severity":"safe"},"jailbreak":{"detected":false,"filtered":false},"self_harm":{"filtered":false,"severity":"safe"},"sexual":{"filtered":false,"severity":"safe"},"violence":{"filtered":false,"severity":"safe"}},"prompt_index":0}],"system_fingerprint":"fp_5c0d41e7a9","usage":{"completion_tokens":7,"completion_tokens_details":{"accepted_prediction_tokens":0,"audio_tokens":0,"reasoning_tokens":0,"rejected_prediction_tokens":0},"prompt_tokens":5,"prompt_tokens_details":{"audio_tokens":0,"cached_tokens":0},"total_tokens":12}}
    chat_mock:
      version: 1
      arrivals_ms: [4]
version: 1
