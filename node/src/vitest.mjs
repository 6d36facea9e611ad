import { afterAll, beforeEach } from "vitest";

import { begin, checkStrays, end, mock } from "./hooks.js";

/** @type {import("vitest").TestContext["task"] | undefined} */
let previous;

/** @type {typeof import("./api.js").useChatMock} */
export function useChatMock(options = {}) {
  beforeEach(({ task, onTestFinished }) => {
    if (previous?.result?.state === "skip") end(previous, "skipped"); // Vitest 3.0 runs no hook after skip()
    previous = task;
    // Unlike afterEach, this runs last, and even when one of the user's hooks has thrown.
    onTestFinished(() => {
      const state = task.result?.state;
      const failure = end(task, state === "fail" ? "failed" : state === "pass" ? "passed" : "skipped");
      if (failure) throw failure;
    });
    begin(task, task.name, options);
  });
  afterAll(checkStrays);
  return mock;
}
