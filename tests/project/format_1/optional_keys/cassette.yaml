# Not real traffic: the recorder wrote this from the mock itself, serving script.yaml.
interactions:
- request:
    method: POST
    uri: http://127.0.0.1:34361/v1/responses
    headers:
      accept: [application/json]
      content-type: [application/json]
      user-agent: [OpenAI/Python 3.76.1]
    body: "{\"model\":\"gpt-4o\",\
        \"input\":\"weather\"}"
  response:
    status:
      code: 200
      message: OK
    headers:
      x-request-id: [req_a2a53a7301429a0d1c8740907d2c7fe0]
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
      string: |-
        {
          "id": "resp_02b43ed282c732d2006b30213010dcb6409d25b23b9e3779b1",
          "object": "response",
          "created_at": 1798316336,
          "status": "completed",
          "background": false,
          "billing": {
            "payer": "developer"
          },
          "completed_at": 1798316336,
          "error": null,
          "frequency_penalty": 0.0,
          "incomplete_details": null,
          "instructions": null,
          "max_output_tokens": null,
          "max_tool_calls": null,
          "model": "gpt-4o-2024-08-06",
          "moderation": null,
          "output": [
            {
              "id": "ws_02b43ed282c732d2006b30213010dcb6409d25b23b3c6ef362",
              "type": "web_search_call",
              "status": "completed",
              "action": {
                "type": "search",
                "query": "Oslo"
              }
            },
            {
              "id": "msg_02b43ed282c732d2006b30213010dcb6409d25b23bdaa66d13",
              "type": "message",
              "status": "completed",
              "content": [
                {
                  "type": "output_text",
                  "annotations": [],
                  "logprobs": [],
                  "text": "Snow."
                }
              ],
              "role": "assistant"
            }
          ],
          "parallel_tool_calls": true,
          "presence_penalty": 0.0,
          "previous_response_id": null,
          "prompt_cache_key": null,
          "prompt_cache_retention": "in_memory",
          "reasoning": {
            "context": null,
            "effort": null,
            "summary": null
          },
          "safety_identifier": null,
          "service_tier": "default",
          "store": true,
          "temperature": 1.0,
          "text": {
            "format": {
              "type": "text"
            },
            "verbosity": "medium"
          },
          "tool_choice": "auto",
          "tool_usage": {
            "image_gen": {
              "input_tokens": 0,
              "input_tokens_details": {
                "image_tokens": 0,
                "text_tokens": 0
              },
              "output_tokens": 0,
              "output_tokens_details": {
                "image_tokens": 0,
                "text_tokens": 0
              },
              "total_tokens": 0
            },
            "web_search": {
              "num_requests": 0
            }
          },
          "tools": [],
          "top_logprobs": 0,
          "top_p": 1.0,
          "truncation": "disabled",
          "usage": {
            "input_tokens": 9,
            "input_tokens_details": {
              "cache_write_tokens": 0,
              "cached_tokens": 0
            },
            "output_tokens": 13,
            "output_tokens_details": {
              "reasoning_tokens": 0
            },
            "total_tokens": 22
          },
          "user": null,
          "metadata": {}
        }
    chat_mock:
      version: 1
      arrivals_ms: [82]
- request:
    method: POST
    uri: http://127.0.0.1:34361/v1/responses
    headers:
      accept: [application/json]
      content-type: [application/json]
      user-agent: [OpenAI/Python 3.76.1]
    body: "{\"model\":\"gpt-4o\",\
        \"input\":\"How many degrees?\",\
        \"previous_response_id\":\"resp_02b43ed282c732d2006b30213010dcb6409d25b23b9e3779b1\"}"
  response:
    status:
      code: 200
      message: OK
    headers:
      x-request-id: [req_bc7546b2e6e9d9b977737caaad66c9fc]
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
      string: |-
        {
          "id": "resp_02b43ed282c732d2006b30213077f17b070a2a85479e3779b1",
          "object": "response",
          "created_at": 1798316336,
          "status": "completed",
          "background": false,
          "billing": {
            "payer": "developer"
          },
          "completed_at": 1798316336,
          "error": null,
          "frequency_penalty": 0.0,
          "incomplete_details": null,
          "instructions": null,
          "max_output_tokens": null,
          "max_tool_calls": null,
          "model": "gpt-4o-2024-08-06",
          "moderation": null,
          "output": [
            {
              "id": "msg_02b43ed282c732d2006b30213077f17b070a2a85473c6ef362",
              "type": "message",
              "status": "completed",
              "content": [
                {
                  "type": "output_text",
                  "annotations": [],
                  "logprobs": [],
                  "text": "{\"degrees\":-3}"
                }
              ],
              "role": "assistant"
            }
          ],
          "parallel_tool_calls": true,
          "presence_penalty": 0.0,
          "previous_response_id": "resp_02b43ed282c732d2006b30213010dcb6409d25b23b9e3779b1",
          "prompt_cache_key": null,
          "prompt_cache_retention": "in_memory",
          "reasoning": {
            "context": null,
            "effort": null,
            "summary": null
          },
          "safety_identifier": null,
          "service_tier": "default",
          "store": true,
          "temperature": 1.0,
          "text": {
            "format": {
              "type": "text"
            },
            "verbosity": "medium"
          },
          "tool_choice": "auto",
          "tool_usage": {
            "image_gen": {
              "input_tokens": 0,
              "input_tokens_details": {
                "image_tokens": 0,
                "text_tokens": 0
              },
              "output_tokens": 0,
              "output_tokens_details": {
                "image_tokens": 0,
                "text_tokens": 0
              },
              "total_tokens": 0
            },
            "web_search": {
              "num_requests": 0
            }
          },
          "tools": [],
          "top_logprobs": 0,
          "top_p": 1.0,
          "truncation": "disabled",
          "usage": {
            "input_tokens": 23,
            "input_tokens_details": {
              "cache_write_tokens": 0,
              "cached_tokens": 0
            },
            "output_tokens": 5,
            "output_tokens_details": {
              "reasoning_tokens": 0
            },
            "total_tokens": 28
          },
          "user": null,
          "metadata": {}
        }
    chat_mock:
      version: 1
      arrivals_ms: [6]
- request:
    method: POST
    uri: http://127.0.0.1:34361/v1/responses
    headers:
      accept: [application/json]
      content-type: [application/json]
      user-agent: [OpenAI/Python 3.76.1]
    body: "{\"model\":\"gpt-4o\",\
        \"stream\":true,\
        \"input\":\"flaky\"}"
  response:
    status:
      code: 200
      message: OK
    headers:
      x-request-id: [req_c1d8d7747d3f4c6484e1e6e6f15bd4f5]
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
      string: "event: response.created\r\ndata: {\"type\":\"response.created\",\"response\":{\"id\":\"resp_02b43ed282c732d2006b30213039e3d0e36de5aed69e3779b1\",\"object\":\"response\",\"created_at\":1798316336,\"status\":\"in_progress\",\"background\":false,\"completed_at\":null,\"error\":null,\"frequency_penalty\":0.0,\"incomplete_details\":null,\"instructions\":null,\"max_output_tokens\":null,\"max_tool_calls\":null,\"model\":\"gpt-4o-2024-08-06\",\"moderation\":null,\"output\":[],\"parallel_tool_calls\":true,\"presence_penalty\":0.0,\"previous_response_id\":null,\"prompt_cache_key\":null,\"prompt_cache_retention\":\"in_memory\",\"reasoning\":{\"context\":null,\"effort\":null,\"summary\":null},\"safety_identifier\":null,\"service_tier\":\"auto\",\"store\":true,\"temperature\":1.0,\"text\":{\"format\":{\"type\":\"text\"},\"verbosity\":\"medium\"},\"tool_choice\":\"auto\",\"tool_usage\":{\"image_gen\":{\"input_tokens\":0,\"input_tokens_details\":{\"image_tokens\":0,\"text_tokens\":0},\"output_tokens\":0,\"output_tokens_details\":{\"image_tokens\":0,\"text_tokens\":0},\"total_tokens\":0},\"web_search\":{\"num_requests\":0}},\"tools\":[],\"top_logprobs\":0,\"top_p\":1.0,\"truncation\":\"disabled\",\"usage\":null,\"user\":null,\"metadata\":{}},\"sequence_number\":0}\r\n\r\nevent:
        response.in_progress\r\ndata: {\"type\":\"response.in_progress\",\"response\":{\"id\":\"resp_02b43ed282c732d2006b30213039e3d0e36de5aed69e3779b1\",\"object\":\"response\",\"created_at\":1798316336,\"status\":\"in_progress\",\"background\":false,\"completed_at\":null,\"error\":null,\"frequency_penalty\":0.0,\"incomplete_details\":null,\"instructions\":null,\"max_output_tokens\":null,\"max_tool_calls\":null,\"model\":\"gpt-4o-2024-08-06\",\"moderation\":null,\"output\":[],\"parallel_tool_calls\":true,\"presence_penalty\":0.0,\"previous_response_id\":null,\"prompt_cache_key\":null,\"prompt_cache_retention\":\"in_memory\",\"reasoning\":{\"context\":null,\"effort\":null,\"summary\":null},\"safety_identifier\":null,\"service_tier\":\"auto\",\"store\":true,\"temperature\":1.0,\"text\":{\"format\":{\"type\":\"text\"},\"verbosity\":\"medium\"},\"tool_choice\":\"auto\",\"tool_usage\":{\"image_gen\":{\"input_tokens\":0,\"input_tokens_details\":{\"image_tokens\":0,\"text_tokens\":0},\"output_tokens\":0,\"output_tokens_details\":{\"image_tokens\":0,\"text_tokens\":0},\"total_tokens\":0},\"web_search\":{\"num_requests\":0}},\"tools\":[],\"top_logprobs\":0,\"top_p\":1.0,\"truncation\":\"disabled\",\"usage\":null,\"user\":null,\"metadata\":{}},\"sequence_number\":1}\r\n\r\nevent:
        response.output_item.added\r\ndata: {\"type\":\"response.output_item.added\",\"item\":{\"id\":\"msg_02b43ed282c732d2006b30213039e3d0e36de5aed63c6ef362\",\"type\":\"message\",\"status\":\"in_progress\",\"content\":[],\"role\":\"assistant\"},\"output_index\":0,\"sequence_number\":2}\r\n\r\nevent:
        response.content_part.added\r\ndata: {\"type\":\"response.content_part.added\",\"content_index\":0,\"item_id\":\"msg_02b43ed282c732d2006b30213039e3d0e36de5aed63c6ef362\",\"output_index\":0,\"part\":{\"type\":\"output_text\",\"annotations\":[],\"logprobs\":[],\"text\":\"\"},\"sequence_number\":3}\r\n\r\nevent:
        response.output_text.delta\r\ndata: {\"type\":\"response.output_text.delta\",\"content_index\":0,\"delta\":\"Hel\",\"item_id\":\"msg_02b43ed282c732d2006b30213039e3d0e36de5aed63c6ef362\",\"logprobs\":[],\"obfuscation\":\"q7ZkT2mXw9RbN\",\"output_index\":0,\"sequence_number\":4}\r\n\r\nevent:
        response.failed\r\ndata: {\"type\":\"response.failed\",\"response\":{\"id\":\"resp_02b43ed282c732d2006b30213039e3d0e36de5aed69e3779b1\",\"object\":\"response\",\"created_at\":1798316336,\"status\":\"failed\",\"background\":false,\"completed_at\":null,\"error\":{\"code\":\"server_error\",\"message\":\"The
        server had an error processing your request. Sorry about that!\"},\"frequency_penalty\":0.0,\"incomplete_details\":null,\"instructions\":null,\"max_output_tokens\":null,\"max_tool_calls\":null,\"model\":\"gpt-4o-2024-08-06\",\"moderation\":null,\"output\":[],\"parallel_tool_calls\":true,\"presence_penalty\":0.0,\"previous_response_id\":null,\"prompt_cache_key\":null,\"prompt_cache_retention\":\"in_memory\",\"reasoning\":{\"context\":null,\"effort\":null,\"summary\":null},\"safety_identifier\":null,\"service_tier\":\"auto\",\"store\":true,\"temperature\":1.0,\"text\":{\"format\":{\"type\":\"text\"},\"verbosity\":\"medium\"},\"tool_choice\":\"auto\",\"tool_usage\":{\"image_gen\":{\"input_tokens\":0,\"input_tokens_details\":{\"image_tokens\":0,\"text_tokens\":0},\"output_tokens\":0,\"output_tokens_details\":{\"image_tokens\":0,\"text_tokens\":0},\"total_tokens\":0},\"web_search\":{\"num_requests\":0}},\"tools\":[],\"top_logprobs\":0,\"top_p\":1.0,\"truncation\":\"disabled\",\"usage\":null,\"user\":null,\"metadata\":{}},\"sequence_number\":5}\r\n\r\n"
    chat_mock:
      version: 1
      arrivals_ms: [5, 5, 5, 5, 5, 5]
- request:
    method: POST
    uri: http://127.0.0.1:34361/v1/embeddings
    headers:
      accept: [application/json]
      content-type: [application/json]
      user-agent: [OpenAI/Python 3.76.1]
    body: "{\"model\":\"text-embedding-3-small\",\
        \"input\":\"Oslo\",\
        \"encoding_format\":\"base64\"}"
  response:
    status:
      code: 429
      message: Too Many Requests
    headers:
      x-request-id: [req_c511dd0e472a2f43267068e98ad6ac29]
      content-type: [application/json; charset=utf-8]
      x-ratelimit-limit-requests: ["10000"]
      x-ratelimit-limit-tokens: ["2000000"]
      x-ratelimit-remaining-requests: ["9999"]
      x-ratelimit-remaining-tokens: ["1999000"]
      x-ratelimit-reset-requests: [6ms]
      x-ratelimit-reset-tokens: [30ms]
    body:
      string: |
        {
            "error": {
                "message": "Rate limit reached for text-embedding-3-small in organization REDACTED on tokens per min (TPM): Limit 30000, Used 29987, Requested 100. Please try again in 174ms. Visit https://platform.openai.com/account/rate-limits to learn more.",
                "type": "tokens",
                "param": null,
                "code": "rate_limit_exceeded"
            }
        }
    chat_mock:
      version: 1
      arrivals_ms: [18]
- request:
    method: POST
    uri: http://127.0.0.1:34361/v1/embeddings
    headers:
      accept: [application/json]
      content-type: [application/json]
      user-agent: [OpenAI/Python 3.76.1]
    body: "{\"model\":\"text-embedding-3-small\",\
        \"input\":\"Oslo\",\
        \"encoding_format\":\"base64\"}"
  response:
    status:
      code: 200
      message: OK
    headers:
      x-request-id: [req_3825dfab3c73237c115e93580c0dd2f0]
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
          "object": "list",
          "data": [
            {
              "object": "embedding",
              "index": 0,
              "embedding": "AAAAPwAAAD8AAAA/AAAAPw=="
            }
          ],
          "model": "text-embedding-3-small",
          "usage": {
            "prompt_tokens": 1,
            "total_tokens": 1
          }
        }
    chat_mock:
      version: 1
      arrivals_ms: [2]
version: 1
