interactions:
- request:
    method: POST
    uri: http://127.0.0.1:18931/v1/chat/completions
    headers:
      accept: [application/json]
      content-type: [application/json]
      user-agent: [AsyncOpenAI/Python 3.76.1]
    body: '{"model":"SmolLM2-135M-Instruct","messages":[{"role":"system","content":"You are a helpful AI assistant"},{"role":"user","content":"Tell
      me the weather in Seattle"}],"stream":true,"stream_options":{"include_usage":true},"temperature":0,"max_completion_tokens":80,"tool_choice":"required","tools":[{"type":"function","function":{"name":"get_weather","parameters":{"type":"object","properties":{"location":{"type":"string"}},"required":["location"]},"description":"Get
      the current weather in a city."}}]}'
  response:
    status:
      code: 200
      message: OK
    headers:
      content-type: [text/event-stream]
    body:
      string: |+
        data: {"choices":[{"finish_reason":null,"index":0,"delta":{"role":"assistant","content":null}}],"created":1798220699,"id":"chatcmpl-MNnjQRn3BQvyeWU4gymuCpENP66Vyr34","model":"SmolLM2-135M-Instruct","system_fingerprint":"b1-3c585b3","object":"chat.completion.chunk"}

        data: {"choices":[{"finish_reason":null,"index":0,"delta":{"tool_calls":[{"index":0,"id":"R2LxnO0S4FdzizU4Sg1kXZ9Wbqoa6jg2","type":"function","function":{"name":"get_weather","arguments":"{"}}]}}],"created":1798220701,"id":"chatcmpl-MNnjQRn3BQvyeWU4gymuCpENP66Vyr34","model":"SmolLM2-135M-Instruct","system_fingerprint":"b1-3c585b3","object":"chat.completion.chunk"}

        data: {"choices":[{"finish_reason":null,"index":0,"delta":{"tool_calls":[{"index":0,"function":{"arguments":"\""}}]}}],"created":1798220702,"id":"chatcmpl-MNnjQRn3BQvyeWU4gymuCpENP66Vyr34","model":"SmolLM2-135M-Instruct","system_fingerprint":"b1-3c585b3","object":"chat.completion.chunk"}

        data: {"choices":[{"finish_reason":null,"index":0,"delta":{"tool_calls":[{"index":0,"function":{"arguments":"location"}}]}}],"created":1798220703,"id":"chatcmpl-MNnjQRn3BQvyeWU4gymuCpENP66Vyr34","model":"SmolLM2-135M-Instruct","system_fingerprint":"b1-3c585b3","object":"chat.completion.chunk"}

        data: {"choices":[{"finish_reason":null,"index":0,"delta":{"tool_calls":[{"index":0,"function":{"arguments":"\":"}}]}}],"created":1798220703,"id":"chatcmpl-MNnjQRn3BQvyeWU4gymuCpENP66Vyr34","model":"SmolLM2-135M-Instruct","system_fingerprint":"b1-3c585b3","object":"chat.completion.chunk"}

        data: {"choices":[{"finish_reason":null,"index":0,"delta":{"tool_calls":[{"index":0,"function":{"arguments":" \""}}]}}],"created":1798220703,"id":"chatcmpl-MNnjQRn3BQvyeWU4gymuCpENP66Vyr34","model":"SmolLM2-135M-Instruct","system_fingerprint":"b1-3c585b3","object":"chat.completion.chunk"}

        data: {"choices":[{"finish_reason":null,"index":0,"delta":{"tool_calls":[{"index":0,"function":{"arguments":"Se"}}]}}],"created":1798220704,"id":"chatcmpl-MNnjQRn3BQvyeWU4gymuCpENP66Vyr34","model":"SmolLM2-135M-Instruct","system_fingerprint":"b1-3c585b3","object":"chat.completion.chunk"}

        data: {"choices":[{"finish_reason":null,"index":0,"delta":{"tool_calls":[{"index":0,"function":{"arguments":"attle"}}]}}],"created":1798220704,"id":"chatcmpl-MNnjQRn3BQvyeWU4gymuCpENP66Vyr34","model":"SmolLM2-135M-Instruct","system_fingerprint":"b1-3c585b3","object":"chat.completion.chunk"}

        data: {"choices":[{"finish_reason":null,"index":0,"delta":{"tool_calls":[{"index":0,"function":{"arguments":"\""}}]}}],"created":1798220704,"id":"chatcmpl-MNnjQRn3BQvyeWU4gymuCpENP66Vyr34","model":"SmolLM2-135M-Instruct","system_fingerprint":"b1-3c585b3","object":"chat.completion.chunk"}

        data: {"choices":[{"finish_reason":null,"index":0,"delta":{"tool_calls":[{"index":0,"function":{"arguments":"}"}}]}}],"created":1798220704,"id":"chatcmpl-MNnjQRn3BQvyeWU4gymuCpENP66Vyr34","model":"SmolLM2-135M-Instruct","system_fingerprint":"b1-3c585b3","object":"chat.completion.chunk"}

        data: {"choices":[{"finish_reason":"tool_calls","index":0,"delta":{}}],"created":1798220706,"id":"chatcmpl-MNnjQRn3BQvyeWU4gymuCpENP66Vyr34","model":"SmolLM2-135M-Instruct","system_fingerprint":"b1-3c585b3","object":"chat.completion.chunk"}

        data: {"choices":[],"created":1798220706,"id":"chatcmpl-MNnjQRn3BQvyeWU4gymuCpENP66Vyr34","model":"SmolLM2-135M-Instruct","system_fingerprint":"b1-3c585b3","object":"chat.completion.chunk","usage":{"completion_tokens":32,"prompt_tokens":255,"total_tokens":287,"prompt_tokens_details":{"cached_tokens":254}},"timings":{"cache_n":254,"prompt_n":1,"prompt_ms":126.323,"prompt_per_token_ms":126.323,"prompt_per_second":7.916214782739486,"predicted_n":32,"predicted_ms":7124.817,"predicted_per_token_ms":222.65053125,"predicted_per_second":4.4913434267855585}}

        data: [DONE]

    chat_mock:
      version: 1
      arrivals_ms: [377, 2422, 3541, 3867, 4163, 4491, 4750, 5071, 5337, 5631, 7503, 7503, 7503]
- request:
    method: POST
    uri: http://127.0.0.1:18931/v1/chat/completions
    headers:
      accept: [application/json]
      content-type: [application/json]
      user-agent: [AsyncOpenAI/Python 3.76.1]
    body: '{"model":"SmolLM2-135M-Instruct","messages":[{"role":"system","content":"You are a helpful AI assistant"},{"role":"user","content":"Tell
      me the weather in Seattle"},{"role":"assistant","tool_calls":[{"id":"R2LxnO0S4FdzizU4Sg1kXZ9Wbqoa6jg2","type":"function","function":{"name":"get_weather","arguments":"{\"location\":
      \"Seattle\"}"}}]},{"role":"tool","tool_call_id":"R2LxnO0S4FdzizU4Sg1kXZ9Wbqoa6jg2","content":"75 degrees and
      sunny"}],"stream":true,"stream_options":{"include_usage":true},"temperature":0,"max_completion_tokens":80,"tool_choice":"auto","tools":[{"type":"function","function":{"name":"get_weather","parameters":{"type":"object","properties":{"location":{"type":"string"}},"required":["location"]},"description":"Get
      the current weather in a city."}}]}'
  response:
    status:
      code: 200
      message: OK
    headers:
      content-type: [text/event-stream]
    body:
      string: |+
        data: {"choices":[{"finish_reason":null,"index":0,"delta":{"role":"assistant","content":null}}],"created":1798220709,"id":"chatcmpl-ZIAqBr7kZf2zfAz2GDzaFn1m5ddHogHs","model":"SmolLM2-135M-Instruct","system_fingerprint":"b1-3c585b3","object":"chat.completion.chunk"}

        data: {"choices":[{"finish_reason":null,"index":0,"delta":{"content":"It"}}],"created":1798220709,"id":"chatcmpl-ZIAqBr7kZf2zfAz2GDzaFn1m5ddHogHs","model":"SmolLM2-135M-Instruct","system_fingerprint":"b1-3c585b3","object":"chat.completion.chunk"}

        data: {"choices":[{"finish_reason":null,"index":0,"delta":{"content":" is"}}],"created":1798220710,"id":"chatcmpl-ZIAqBr7kZf2zfAz2GDzaFn1m5ddHogHs","model":"SmolLM2-135M-Instruct","system_fingerprint":"b1-3c585b3","object":"chat.completion.chunk"}

        data: {"choices":[{"finish_reason":null,"index":0,"delta":{"content":" "}}],"created":1798220710,"id":"chatcmpl-ZIAqBr7kZf2zfAz2GDzaFn1m5ddHogHs","model":"SmolLM2-135M-Instruct","system_fingerprint":"b1-3c585b3","object":"chat.completion.chunk"}

        data: {"choices":[{"finish_reason":null,"index":0,"delta":{"content":"7"}}],"created":1798220710,"id":"chatcmpl-ZIAqBr7kZf2zfAz2GDzaFn1m5ddHogHs","model":"SmolLM2-135M-Instruct","system_fingerprint":"b1-3c585b3","object":"chat.completion.chunk"}

        data: {"choices":[{"finish_reason":null,"index":0,"delta":{"content":"5"}}],"created":1798220711,"id":"chatcmpl-ZIAqBr7kZf2zfAz2GDzaFn1m5ddHogHs","model":"SmolLM2-135M-Instruct","system_fingerprint":"b1-3c585b3","object":"chat.completion.chunk"}

        data: {"choices":[{"finish_reason":null,"index":0,"delta":{"content":" degrees"}}],"created":1798220711,"id":"chatcmpl-ZIAqBr7kZf2zfAz2GDzaFn1m5ddHogHs","model":"SmolLM2-135M-Instruct","system_fingerprint":"b1-3c585b3","object":"chat.completion.chunk"}

        data: {"choices":[{"finish_reason":null,"index":0,"delta":{"content":" and"}}],"created":1798220711,"id":"chatcmpl-ZIAqBr7kZf2zfAz2GDzaFn1m5ddHogHs","model":"SmolLM2-135M-Instruct","system_fingerprint":"b1-3c585b3","object":"chat.completion.chunk"}

        data: {"choices":[{"finish_reason":null,"index":0,"delta":{"content":" sunny"}}],"created":1798220711,"id":"chatcmpl-ZIAqBr7kZf2zfAz2GDzaFn1m5ddHogHs","model":"SmolLM2-135M-Instruct","system_fingerprint":"b1-3c585b3","object":"chat.completion.chunk"}

        data: {"choices":[{"finish_reason":null,"index":0,"delta":{"content":" in"}}],"created":1798220712,"id":"chatcmpl-ZIAqBr7kZf2zfAz2GDzaFn1m5ddHogHs","model":"SmolLM2-135M-Instruct","system_fingerprint":"b1-3c585b3","object":"chat.completion.chunk"}

        data: {"choices":[{"finish_reason":null,"index":0,"delta":{"content":" Seattle"}}],"created":1798220712,"id":"chatcmpl-ZIAqBr7kZf2zfAz2GDzaFn1m5ddHogHs","model":"SmolLM2-135M-Instruct","system_fingerprint":"b1-3c585b3","object":"chat.completion.chunk"}

        data: {"choices":[{"finish_reason":null,"index":0,"delta":{"content":"."}}],"created":1798220712,"id":"chatcmpl-ZIAqBr7kZf2zfAz2GDzaFn1m5ddHogHs","model":"SmolLM2-135M-Instruct","system_fingerprint":"b1-3c585b3","object":"chat.completion.chunk"}

        data: {"choices":[{"finish_reason":"stop","index":0,"delta":{}}],"created":1798220713,"id":"chatcmpl-ZIAqBr7kZf2zfAz2GDzaFn1m5ddHogHs","model":"SmolLM2-135M-Instruct","system_fingerprint":"b1-3c585b3","object":"chat.completion.chunk"}

        data: {"choices":[],"created":1798220713,"id":"chatcmpl-ZIAqBr7kZf2zfAz2GDzaFn1m5ddHogHs","model":"SmolLM2-135M-Instruct","system_fingerprint":"b1-3c585b3","object":"chat.completion.chunk","usage":{"completion_tokens":12,"prompt_tokens":307,"total_tokens":319,"prompt_tokens_details":{"cached_tokens":286}},"timings":{"cache_n":286,"prompt_n":21,"prompt_ms":3055.043,"prompt_per_token_ms":145.4782380952381,"prompt_per_second":6.8738803349085424,"predicted_n":12,"predicted_ms":3212.623,"predicted_per_token_ms":267.71858333333336,"predicted_per_second":3.7352655446966545}}

        data: [DONE]

    chat_mock:
      version: 1
      arrivals_ms: [3092, 3092, 3438, 3720, 4007, 4300, 4610, 4883, 5171, 5438, 5731, 6007, 6304, 6304, 6306]
version: 1
