// Finds the code that led to a request. An SDK awaits many times before it calls `fetch`, and by then the app's
// line has left the stack. So each promise keeps the stack that made it, and a link to the promise before it.
const { createHook, executionAsyncResource } = require("node:async_hooks");

const KEPT_LINKS = 500;
const FRAME = /^\s*at (?:async )?(?:.*? \()?(.+?):(\d+):\d+\)?$/gm;
const origins = new WeakMap();
let lastTest;

function init(_id, type, _trigger, resource) {
  if (type !== "PROMISE") return;
  const running = executionAsyncResource();
  if (running.constructor?.name === "Test") lastTest = running;
  const before = origins.get(running);
  const origin = { before, depth: (before?.depth ?? 0) + 1, oldest: before?.oldest };
  if (origin.depth % KEPT_LINKS === 0) {
    if (origin.oldest) origin.oldest.before = origin.oldest.oldest = undefined;
    origin.oldest = origin;
  }
  origins.set(resource, capture(origin, init));
}

function capture(holder, above) {
  const { stackTraceLimit } = Error;
  Error.stackTraceLimit = 20;
  Error.captureStackTrace(holder, above);
  Error.stackTraceLimit = stackTraceLimit;
  return holder;
}

/** Each frame as [file, line], innermost first. */
function frames(stack) {
  return [...String(stack).matchAll(FRAME)].map(([, file, line]) => [file, Number(line)]);
}

const isTheProjects = ([file]) => !/^node:|[/\\]node_modules[/\\]/.test(file) && !file.startsWith(__dirname);

/** The nearest stack on which the project's own code was running, and whether this is its first request. */
function caller() {
  const here = capture({ before: origins.get(executionAsyncResource()) }, caller);
  for (let origin = here; origin; origin = origin.before) {
    const [running] = String(origin.stack).split("at async ");
    if (!frames(running).some(isTheProjects)) continue;
    const byApp = !origin.hasAsked; // A later one is a library's retry, or the next step of its loop.
    origin.hasAsked = true;
    return { stack: frames(origin.stack), byApp };
  }
  return { stack: frames(here.stack), byApp: true };
}

/** The file and name of the test that node:test began last. */
function nodeTest() {
  const names = [];
  for (let each = lastTest; each?.parent; each = each.parent) names.unshift(each.name);
  return [process.argv[1], names.join(" > ")];
}

createHook({ init }).enable();

module.exports = { caller, capture, frames, nodeTest };
