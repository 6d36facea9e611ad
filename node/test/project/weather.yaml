rules:
  - when: {user_contains: weather, last_role: user}
    reply: {tool_calls: [{name: get_weather, arguments: {city: Seattle}}]}
  - when: {last_role: tool}
    reply: It is warm.
