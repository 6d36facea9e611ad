version: 1
host: openai
checks: {reasoning_pairing: false}
variations: [crlf]
embeddings:
  vectors: {Oslo: [0.5, 0.5, 0.5, 0.5]}
  errors: [429]
rules:
  - when: {api: responses, user: weather}
    reply:
      intended: true
      items:
        - {type: web_search_call, action: {type: search, query: Oslo}}
        - {type: message, content: Snow.}
  - when: {user_contains: degrees, turn: 2}
    reply: {output: {degrees: -3}}
  - when: {user: flaky}
    replies:
      - {pieces: [Hel, lo], fault: {error_after: half_text, error_as: response.failed}}
