import * as vitest from "vitest";

import { begin, checkLateRequests, context, end, mock, running } from "./hooks.js";

/** @typedef {import("vitest").TestContext["task"]} Task */

vitest.afterAll(checkLateRequests); // These hooks run in reverse, so this comes after the user's.

/** @type {typeof import("./api.js").useChatMock} */
export function useChatMock(options = {}) {
  vitest.aroundEach?.((runTest, { task }) => context.run(task, runTest)); // It is new in Vitest 4.1.
  vitest.beforeEach(({ task, onTestFinished }) => {
    // Vitest 3.0 runs no hook after skip().
    for (const other of running.keys()) if (outcome(other) === "skipped") end(other, "skipped");
    // Unlike afterEach, this runs last, and even when one of the user's hooks has thrown.
    onTestFinished(() => {
      const failure = end(task, outcome(task) ?? "skipped");
      if (failure) throw failure;
    });
    begin(task, { name: nameOf(task), file: task.file.filepath }, options);
  });
  vitest.afterAll(checkLateRequests); // Without isolation, only the first file has the one above.
  return mock;
}

/** @param {Partial<Task>} task */
function outcome({ result }) {
  const state = result?.state;
  return state === "fail" ? "failed" : state === "pass" ? "passed" : state === "skip" ? "skipped" : undefined;
}

/**
 * @param {Pick<Task, "name" | "suite">} task
 * @returns {string}
 */
function nameOf({ name, suite }) {
  return suite ? `${nameOf(suite)} > ${name}` : name;
}
