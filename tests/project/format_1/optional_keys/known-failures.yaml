version: 1
defects:
  wrong-language:
    reason: It expects the wrong language on purpose.
    cases: [stored/greeting/fails]
pins:
  stored/greeting/fails: {answer.text: Bonjour}
