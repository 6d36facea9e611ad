rules:
  - when: {tool_result_contains: [Paris, London]}
    reply: It is 21 °C in Paris and 14 °C in London.
  - when: {last_role: tool}
    reply: I could not find the weather for both.
  - when: {tools: get_weather}
    reply:
      tool_calls:
        - {name: get_weather, arguments: {city: Paris}}
        - {name: get_weather, arguments: {city: London}}
  - reply: It is 21 °C in Paris and 14 °C in London.
