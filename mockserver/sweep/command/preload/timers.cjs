// Lets the app's time pass quickly, so that neither a back-off nor a timeout is waited out.
// While nothing else happens, it fires the app's timers early, in their order. A test runner's timers keep real time.
const { createHook } = require("node:async_hooks");

const { capture, frames } = require("./stacks.cjs");

const QUIET_MS = 50;
const LONGEST_BACK_OFF_MS = 240_000;
const NOT_THE_APPS =
  /^node:internal\/(deps|test_runner)\/|[/\\]node_modules[/\\](@?vitest|@?jest|mocha|ava|nock|@?msw|undici|chat-conformance)/;
const { clearInterval, setInterval } = globalThis;

/** When each of the app's timers was started, by the app's clock. */
const started = new Map();
let skipped = 0;
/** Those that run until the app's next request. */
const tickers = new Set();

const clock = () => performance.now() + skipped;

function init(_id, type, _trigger, timer) {
  if (type !== "Timeout" || timer._idleTimeout <= QUIET_MS) return;
  const files = frames(capture({}, init).stack).map(([file]) => file);
  const maker = files.find((file) => !file.startsWith("node:") || NOT_THE_APPS.test(file));
  if (!maker || NOT_THE_APPS.test(maker)) return;
  for (const each of started.keys()) if (each._destroyed) started.delete(each);
  started.set(timer, clock());
}

/** Fires the next timer that was started after `since` and is due by `until`. Says whether there was one. */
function fireNext(since, until) {
  const pending = [...started].filter(([timer, start]) => !timer._destroyed && start >= since);
  const [timer, due] =
    pending.map(([each, start]) => [each, start + each._idleTimeout]).sort((a, b) => a[1] - b[1])[0] ?? [];
  if (!timer || due > until) return false;
  const wait = Math.max(0, due - clock());
  skipped += wait;
  if (timer._repeat) started.set(timer, clock());
  else started.delete(timer);
  timer._idleTimeout = 1;
  timer.refresh();
  return true;
}

/** After a fault, the timers that the app starts before its next request, and then only waits for, are taken for a back-off. */
function skipBackOff(isIdle) {
  const since = clock();
  const ticker = setInterval(() => isIdle() && fireNext(since, since + LONGEST_BACK_OFF_MS), QUIET_MS).unref();
  tickers.add(ticker);
}

/**
 * During a stall, any timer may be the app's timeout. `hasNone` is called if no timer is due within `seconds`.
 * Gives a function that stops it.
 */
function skipTimeouts(seconds, hasNone) {
  const until = clock() + seconds * 1000;
  const ticker = setInterval(() => {
    if (fireNext(0, until)) return void tickers.add(ticker);
    clearInterval(ticker);
    if (!tickers.has(ticker)) hasNone();
  }, QUIET_MS / 2);
  return () => clearInterval(ticker);
}

function keepRealTime() {
  for (const ticker of tickers) clearInterval(ticker);
  tickers.clear();
}

/** Makes a realm's Date.now count the time that was skipped. */
function shiftClock({ Date }) {
  const { now } = Date;
  Date.now = () => now() + Math.round(skipped);
}

createHook({ init }).enable();

module.exports = { keepRealTime, shiftClock, skipBackOff, skipTimeouts, skippedSeconds: () => skipped / 1000 };
