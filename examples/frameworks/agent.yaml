# One script for every framework. The second rule matches only if retrieval found the right document.
rules:
  - when: {last_role: user, user_contains: refund}
    reply:
      tool_calls: [{name: search, arguments: {query: How long do refunds take?}, resolve: true}]
  - when: {tool_result_contains: five days}
    reply:
      output: {text: Refunds take five days., days: 5}
