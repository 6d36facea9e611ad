const { AsyncResource, executionAsyncResource } = require("node:async_hooks");
const { after, beforeEach } = require("node:test");

const { begin, checkLateRequests, context, end, lateReport, mock, running } = require("./hooks.js");

/** @import { TestContext } from "node:test" */

let wrapped = false;

/** @type {typeof import("./api").useChatMock} */
exports.useChatMock = (options = {}) => {
  beforeEach((given) => {
    const test = /** @type {TestContext} */ (given);
    if (!wrapped) wrapTests();
    if (parentOf(test)) return;
    if (!running.has(test)) watch(test);
    begin(test, { name: test.fullName, file: test.filePath ?? process.argv[1] }, options);
  });
  after(checkLateRequests);
  return mock;
};

// The process lives on until all that the tests left running has ended.
process.once("beforeExit", () => {
  const report = lateReport();
  if (!report) return;
  console.error(report);
  process.exitCode ||= 1;
});

/** @param {TestContext} test A subtest is part of its parent, and shares its mount. */
function parentOf(test) {
  const tests = /** @type {TestContext[]} */ ([...running.keys()]);
  return tests.find((each) => test.fullName.startsWith(`${each.fullName} > `));
}

/**
 * Makes all that a test or its hooks start part of that test. node:test has no hook that runs around a test.
 * But hooks and tests are resources of one class, which runs each with its test's context as `this`.
 */
function wrapTests() {
  wrapped = true;
  const hook = executionAsyncResource();
  if (hook.constructor.name !== "TestHook") return;
  const { runInAsyncScope } = AsyncResource.prototype;
  /** @type {(this: AsyncResource, body: () => unknown, self: TestContext, ...args: unknown[]) => unknown} */
  Object.getPrototypeOf(Object.getPrototypeOf(hook)).runInAsyncScope = function (body, self, ...args) {
    const run = () => Reflect.apply(body, self, args);
    return runInAsyncScope.call(this, running.has(self) ? () => context.run(self, run) : run);
  };
}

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
    const failure = end(test, skipped ? "skipped" : test.passed ? "passed" : "failed");
    if (failure && test.passed) throw failure;
    if (failure) test.diagnostic(failure.message); // A test keeps only its first error.
  });
}
