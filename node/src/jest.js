const { afterAll, afterEach, beforeEach, expect } = require("@jest/globals");

const { begin, checkStrays, close, end, isRunning, mock } = require("./hooks.js");

const testName = () => expect.getState().currentTestName ?? "";

/** Jest tells a hook nothing of its test, so this looks at the runner's state. Without it, a test counts as passed. */
function failed() {
  const symbol = Object.getOwnPropertySymbols(globalThis).find((each) => each.description === "JEST_STATE_SYMBOL");
  return Boolean(symbol && Reflect.get(globalThis, symbol)?.currentlyRunningTest?.errors?.length);
}

// Jest loads this afresh for each file, in a process that may go on to many more.
afterAll(checkStrays);
afterAll(close);

/** @type {typeof import("./api").useChatMock} */
exports.useChatMock = (options = {}) => {
  let outermost = false;
  beforeEach(() => {
    outermost = !isRunning();
    begin(testName(), testName(), options);
  });
  afterEach(() => {
    const failure = outermost && end(testName(), failed() ? "failed" : "passed");
    if (failure) throw failure;
  });
  return mock;
};
