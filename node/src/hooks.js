// What the three runners share. Loading this starts the mock, taps `fetch` and sets the environment.
const { runInThisContext } = require("node:vm");

const { Connection } = require("./connection.js");
const { RunningTest } = require("./running-test.js");

/** @import { ChatMock, Options } from "./api" */
/** @import { Identity, Outcome } from "./running-test" */

/** @type {typeof globalThis} Jest runs a file in a sandbox, with copies of the globals and of each module. */
const outside = runInThisContext("globalThis");
/** @type {typeof import("./tap.js")} */
const { tap, tapDispatchers } = outside.process.getBuiltinModule("module").createRequire(__filename)("./tap.js");
const { setTimeout: pause } = outside.process.getBuiltinModule("timers/promises");

const connection = new Connection();
/** @type {Map<object, RunningTest>} By the runner's own object for the test. */
const running = new Map();

connection.setVariables();
/** @type {import("./tap.js").Router} */
const router = {
  route: (request) =>
    connection.call({ type: "route", ...request, test: calling()?.id, leaveAlone: calling()?.leaveAlone }),
  refusal: (host) => connection.call({ type: "connect", host, leaveAlone: calling()?.leaveAlone }).refusal,
};
tap.router = router;
loadUndici();
tapDispatchers(require.cache);

/** The project may give a client a dispatcher from its own undici, and load that in the middle of a test. */
function loadUndici() {
  try {
    require(require.resolve("undici/lib/dispatcher/agent.js", { paths: [process.cwd()] }));
  } catch {
    // Most projects have none.
  }
}

/** The test that the calling code is part of. Code that is shared between tests counts for the only one running. */
function calling() {
  const own = running.get(tap.context.getStore() ?? {});
  return own ?? (running.size === 1 ? [...running.values()][0] : undefined);
}

/**
 * Runs once for each `useChatMock` around the test, outermost first, so the nearest wins option by option.
 * @param {object} key
 * @param {Identity} identity
 * @param {Options} options
 */
function begin(key, identity, options) {
  tapDispatchers(require.cache);
  const test = running.get(key) ?? new RunningTest(connection, identity);
  running.set(key, test);
  test.configure(options);
}

/**
 * Gives what the runner must show as this test's failure, if anything.
 * @param {object} key
 * @param {Outcome} outcome
 */
function end(key, outcome) {
  const test = running.get(key);
  if (!test) return undefined;
  running.delete(key);
  const { report, warnings } = test.end(outcome);
  if (!running.size) connection.setVariables();
  for (const warning of warnings) console.warn(`chat-mock: warning: ${warning}`);
  return report ? failure(report) : undefined;
}

/** Why the requests that came while no test had a mount fail the file. It is empty if none came. */
const lateReport = () => /** @type {string} */ (connection.call({ type: "late" }).report);

/** Throws even where the app swallowed the error. */
async function checkLateRequests() {
  await pause(10); // A call that was not awaited takes a few turns of the event loop to reach `fetch`.
  const report = lateReport();
  if (report) throw failure(report);
}

/** For a process that goes on to other files, whose requests are their own. What our tests left running is stopped. */
function close() {
  connection.close();
  tap.close();
}

/** @param {string} report */
function failure(report) {
  return Object.assign(new Error(report), { stack: report }); // The stack would show only this package.
}

function current() {
  const test = calling();
  if (test) return test;
  throw new Error(
    running.size
      ? "chat-mock: several tests are running, and this code is part of none. Concurrent tests need Vitest 4.1 or Jest 30."
      : "chat-mock: no test is running. Use the mock in beforeEach or in a test.",
  );
}

/** @type {ChatMock} */
const mock = {
  load: (source, matching) => current().load(source, matching),
  get baseUrl() {
    return calling()?.baseUrl ?? connection.baseUrl;
  },
  get requests() {
    return current().journal().requests;
  },
  get problems() {
    return current().journal().problems;
  },
  get warnings() {
    return current().journal().warnings;
  },
  get unusedReplies() {
    return current().journal().unusedReplies;
  },
  get strict() {
    return current().checks.strict;
  },
  set strict(value) {
    current().checks.strict = value;
  },
  get allowUnused() {
    return current().checks.allowUnused;
  },
  set allowUnused(value) {
    current().checks.allowUnused = value;
  },
  get failOnWarnings() {
    return current().checks.failOnWarnings;
  },
  set failOnWarnings(value) {
    current().checks.failOnWarnings = value;
  },
};

const { context } = tap;

module.exports = { begin, checkLateRequests, close, context, end, lateReport, mock, running };
