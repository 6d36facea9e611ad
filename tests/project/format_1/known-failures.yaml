version: 1
failures:
  stored/greeting/fails: It expects the wrong language on purpose.
