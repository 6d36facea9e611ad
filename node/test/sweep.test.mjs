// Sweeps tests that know nothing of this project, and have nock or msw answer their requests.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { cpSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { before, test } from "node:test";

import { PACKAGE, env, tool } from "./support.mjs";

const PROJECT = join(PACKAGE, "build", "swept");
const APP = readFileSync(join(import.meta.dirname, "swept/app.js"), "utf8").split("\n");
const lineOf = (code) => `app.js:${APP.findIndex((line) => line.includes(code)) + 1}`;
const ASKS = lineOf("const stream = await");
const CRASHES = lineOf("chunk.choices[0]");

function sweep(only, ...command) {
  const words = [
    "sweep",
    `--only=${only}`,
    "--json=../swept.json",
    "--timeout=120",
    "--",
    process.execPath,
    ...command,
  ];
  const { status, stdout, stderr } = spawnSync("chat-mock", words, { cwd: PROJECT, env, encoding: "utf8" });
  assert.equal(status, 1, stdout + stderr);
  const report = JSON.parse(readFileSync(join(PROJECT, "../swept.json"), "utf8"));
  const name = (id) => id.split(" > ")[1];
  return {
    findings: report.findings.map((each) => `${each.verdict} ${each.place} ${each.tests.map(name)}`).sort(),
    unchecked: report.unchecked.map((each) => `${name(each.test)} ${each.change}`),
    coverage: Object.fromEntries(report.coverage.map((each) => [name(each.test), each.status])),
  };
}

before(() => {
  rmSync(PROJECT, { recursive: true, force: true });
  cpSync(join(import.meta.dirname, "swept"), PROJECT, { recursive: true });
});

test("node:test with nock 15", () => {
  assert.deepEqual(sweep("azure,stall", "--test", "node.test.mjs"), {
    findings: [
      `broke ${CRASHES} careless`,
      `broke ${lineOf("events.map")} older`,
      `hung ${ASKS} careless`,
      `hung ${lineOf("node-fetch")} older`,
      `refused ${lineOf(".chat.completions.create(")} refused`,
    ],
    unchecked: ["snapshot azure"],
    coverage: {
      ...Object.fromEntries(["careful", "careless", "older", "refused", "snapshot"].map((name) => [name, "swept"])),
      "careless again": "covered",
    },
  });
});

for (const [name, command] of Object.entries({
  "Vitest with msw": [tool("vitest/vitest.mjs"), "run", "--root=.", "vitest.test.mjs"],
  "Jest with nock 14": [tool("jest/bin/jest.js"), "--rootDir=.", "--transform={}", "jest.test.js"],
})) {
  test(name, () => {
    assert.deepEqual(sweep("azure,cut-text", ...command), {
      findings: [`broke ${CRASHES} careless`, `silent ${ASKS} careless`],
      unchecked: [],
      coverage: { careful: "swept", careless: "swept" },
    });
  });
}
