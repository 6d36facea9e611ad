const { after, beforeEach } = require("node:test");

const { begin, checkStrays, end, mock } = require("./hooks.js");

/** @import { TestContext } from "node:test" */

/** @type {TestContext | undefined} A subtest is part of this test, and shares its mount. */
let parent;

/** @type {typeof import("./api").useChatMock} */
exports.useChatMock = (options = {}) => {
  beforeEach((context) => {
    const test = /** @type {TestContext} */ (context);
    if (parent && test.fullName.startsWith(`${parent.fullName} > `)) return;
    if (!parent) watch((parent = test));
    begin(test, test.fullName, options);
  });
  after(checkStrays);
  return mock;
};

/** @param {TestContext} test */
function watch(test) {
  // A context does not say whether its test was skipped.
  const skip = test.skip.bind(test);
  let skipped = false;
  test.skip = (message) => {
    skipped = true;
    skip(message);
  };
  // Unlike afterEach, this runs even when one of the user's hooks has thrown.
  test.after(() => {
    parent = undefined;
    const failure = end(test, skipped ? "skipped" : test.passed ? "passed" : "failed");
    if (failure && test.passed) throw failure;
    if (failure) test.diagnostic(failure.message); // a test keeps only its first error
  });
}
