// What the three runners share. Loading this starts the mock and points the environment at it,
// so that a client which the app makes at import time already has the mock's URL.
const { Connection } = require("./connection.js");
const { RunningTest } = require("./running-test.js");

/** @import { ChatMock, Options } from "./api" */
/** @import { Outcome } from "./running-test" */

const NO_TEST =
  "These requests had no script. Look for a call that is not awaited, one in beforeAll, " +
  "or a test that is concurrent or outside useChatMock().";

const connection = new Connection();
Object.assign(process.env, connection.environment);

/** @type {{ key: unknown, test: RunningTest } | undefined} */
let running;
/** Once a test has opted out of the checks, a late request may be its own. */
let lenient = false;

/**
 * Runs once for each `useChatMock` around the test, outermost first, so the nearest wins option by option.
 * @param {unknown} key what tells this test from another
 * @param {string} name
 * @param {Options} options
 */
function begin(key, name, options) {
  if (running && running.key !== key) {
    throw new Error("chat-mock: the tests of one file share process.env, so they cannot run concurrently.");
  }
  running ??= { key, test: new RunningTest(connection, name) };
  running.test.configure(options);
}

/**
 * Gives what the runner must show as this test's failure, if anything.
 * @param {unknown} key
 * @param {Outcome} outcome
 */
function end(key, outcome) {
  if (!running || running.key !== key) return undefined;
  const { test } = running;
  running = undefined;
  lenient ||= !test.checks.strict;
  const { report, warnings } = test.end(outcome);
  for (const warning of warnings) console.warn(`chat-mock: warning: ${warning}`);
  return report ? failure(report) : undefined;
}

/** Throws if a request came while no test had a mount, even where the app swallowed the error. */
function checkStrays() {
  const { problems } = connection.call({ type: "strays" });
  if (problems.length && !lenient) throw failure(`chat-mock: ${problems.join("\n  ")}\n${NO_TEST}`);
}

/** @param {string} report */
function failure(report) {
  return Object.assign(new Error(report), { stack: report }); // the stack would show only this package
}

function current() {
  if (running) return running.test;
  throw new Error("chat-mock: no test is running. Use the mock in beforeEach or in a test that is not concurrent.");
}

/** @type {ChatMock} */
const mock = {
  load: (source, matching) => current().load(source, matching),
  get baseUrl() {
    return running?.test.baseUrl ?? connection.environment.OPENAI_BASE_URL;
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
    return current().journal().unused_replies;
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

const close = () => connection.close();
const isRunning = () => running !== undefined;

module.exports = { begin, checkStrays, close, end, isRunning, mock };
