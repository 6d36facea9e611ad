const { afterAll, afterEach, beforeAll, beforeEach, expect } = require("@jest/globals");

const { begin, checkLateRequests, close, context, end, mock, running } = require("./hooks.js");

/** @import { Circus } from "@jest/types" */
/** @import { Options } from "./api" */

/** @type {Circus.State} Jest tells a hook nothing of its test, so this is the runner's own state. */
const state = Reflect.get(
  globalThis,
  Object.getOwnPropertySymbols(globalThis).find((each) => each.description === "JEST_STATE_SYMBOL") ?? "",
);
if (!state) throw new Error("chat-mock: this package needs Jest's default runner, jest-circus.");

/** @type {WeakMap<Circus.TestEntry, Options[]>} Outermost first. */
const optionsOf = new WeakMap();

beforeAll(() => markAll(state.rootDescribeBlock));
// Jest loads this afresh for each file, in a process that may go on to many more.
afterAll(() => checkLateRequests().finally(close));
// The user's hooks go before that one.
const { hooks } = state.rootDescribeBlock;
hooks.push = (/** @type {Circus.Hook} */ hook) => hooks.splice(-1, 0, hook).length;

/** @type {typeof import("./api").useChatMock} */
exports.useChatMock = (options = {}) => {
  const block = state.currentDescribeBlock;
  let outermost = false;
  beforeAll(() => testsIn(block).forEach((test) => optionsOf.set(test, [...(optionsOf.get(test) ?? []), options])));
  beforeEach(() => {
    const test = state.currentlyRunningTest;
    if (!test || test.concurrent) return;
    outermost = !running.has(test);
    begin(test, identity(test), options);
  });
  afterEach(() => {
    const test = state.currentlyRunningTest;
    const failure = test && !test.concurrent && outermost && end(test, test.errors.length ? "failed" : "passed");
    if (failure) throw failure;
  });
  return mock;
};

/**
 * @param {Circus.DescribeBlock} block
 * @returns {Circus.TestEntry[]}
 */
function testsIn(block) {
  return block.children.flatMap((child) => (child.type === "test" ? [child] : testsIn(child)));
}

/**
 * Makes all that a test or a hook starts part of it.
 * @param {Circus.DescribeBlock} block
 */
function markAll(block) {
  for (const each of [...block.hooks, ...block.children]) {
    if (each.type === "describeBlock") markAll(each);
    else if (each.fn) {
      each.fn = new Proxy(each.fn, {
        apply(body, self, args) {
          const run = () => Reflect.apply(body, self, args);
          const needsMount = each.type === "test" && each.concurrent && optionsOf.has(each);
          return context.run(each, needsMount ? () => runMounted(each, run) : run);
        },
      });
    }
  }
}

/**
 * Jest runs no beforeEach or afterEach for a concurrent test.
 * @param {Circus.TestEntry} test
 * @param {() => unknown} run
 */
async function runMounted(test, run) {
  try {
    for (const options of optionsOf.get(test) ?? []) begin(test, identity(test), options);
    await run();
  } catch (error) {
    const failure = end(test, "failed");
    if (failure) test.errors.push(failure);
    throw error;
  }
  const failure = end(test, "passed");
  if (failure) throw failure;
}

/** @param {Circus.TestEntry} test */
function identity(test) {
  const names = [test.name];
  for (let block = test.parent; block.parent; block = block.parent) names.unshift(block.name);
  return { name: names.join(" > "), file: expect.getState().testPath ?? "" };
}
