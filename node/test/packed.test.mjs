// Installs the packed tarball in a project, and runs that project's tests in each runner.
import assert from "node:assert/strict";
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { before, describe, test } from "node:test";
import { setTimeout } from "node:timers/promises";

const PACKAGE = join(import.meta.dirname, "..");
const PROJECT = join(PACKAGE, "build", "project"); // in here, so that it finds the runners and the SDKs
const MARK = `CHAT_MOCK_TEST_RUN=${process.pid}`;
const env = { ...process.env, CHAT_MOCK_TEST_RUN: `${process.pid}`, NODE_TEST_CONTEXT: undefined, NO_COLOR: "1" };
// A client that missed the mock must not leave this machine.
env.OPENAI_BASE_URL = "missed-the-mock:";

const tool = (path) => join(PACKAGE, "node_modules", path);
const node = (args, more) =>
  spawnSync(process.execPath, args, { cwd: PROJECT, env: { ...env, ...more }, encoding: "utf8", timeout: 240_000 });

const vitest = (pool) => ({
  suffix: `${pool}.test.mjs`,
  head: `import { useChatMock } from "chat-conformance/vitest"; import * as runner from "vitest";
    import scenarios from "./scenarios.js";`,
  args: [tool("vitest/vitest.mjs"), "run", `--pool=${pool}`, "--maxWorkers=2", "--root=.", "--testTimeout=60000"],
  report: ["--reporter=default", "--reporter=json", "--outputFile=results.json"],
  concurrent: `runner.test.concurrent("a", pause); runner.test.concurrent("b", pause);`,
});
const RUNNERS = {
  "Vitest in processes": vitest("forks"),
  "Vitest in threads": vitest("threads"),
  Jest: {
    suffix: "jest.test.js",
    head: `const { useChatMock } = require("chat-conformance/jest"); const runner = require("@jest/globals");
      const scenarios = require("./scenarios.js");`,
    args: [tool("jest/bin/jest.js"), "--maxWorkers=2", "--testTimeout=60000"],
    report: ["--json", "--outputFile=results.json"],
    concurrent: `runner.test.concurrent("a", pause); runner.test.concurrent("b", pause);`,
  },
  "node:test": {
    suffix: "node.test.mjs",
    head: `import { useChatMock } from "chat-conformance/node-test"; import * as runner from "node:test";
      import scenarios from "./scenarios.js";`,
    args: ["--test", "--test-concurrency=2"],
    report: [`--test-reporter=${import.meta.resolve("./reporter.mjs")}`, "--test-reporter-destination=results.json"],
    concurrent: `runner.describe("both", { concurrency: 2 }, () => { runner.it("a", pause); runner.it("b", pause); });`,
  },
};

const FAILURES = {
  "bad: rejected": /400 rejected: .*tool[^]*strict: false/,
  "bad: unmatched": /unmatched[^]*user: a question with no rule/,
  "bad: changed prompt": /unmatched[^]*ping/,
  "bad: unused": /chat-mock: never given: replies\[0\]/,
  "bad: assertion": /^(?![^]*never given)[^]*another[^]*user: the first question[^]*the first reply/,
  "bad: warning": /cut\.yaml:3.*can never answer/,
  "bad: hook": /from the hook/,
  "bad: option": /no option 'strikt'/,
  "bad: half used": /never given: replies\[1\]/,
};

function run({ suffix, head, args, report }, ...files) {
  const names = files.map((_, index) => `${index}.${suffix}`);
  names.forEach((name, index) => writeFileSync(join(PROJECT, name), `${head}\n${files[index]}`));
  rmSync(join(PROJECT, "results.json"), { force: true });
  const { status, stdout, stderr } = node([...args, ...report, ...names]);
  const json = readFileSync(join(PROJECT, "results.json"), "utf8");
  const results = JSON.parse(json).testResults.flatMap((file) => file.assertionResults);
  return { status, report: stdout + stderr + json, results };
}

/** The processes that these tests started, and their descendants. */
function started() {
  return readdirSync("/proc").filter((pid) => {
    try {
      return readFileSync(`/proc/${pid}/environ`, "utf8").split("\0").includes(MARK);
    } catch {
      return false; // not a process, or not ours
    }
  });
}

async function noneLeft() {
  for (let tries = 0; started().length && tries < 300; tries++) await setTimeout(100);
  assert.deepEqual(started(), []);
}

const ON_LINUX = { skip: process.platform !== "linux" };

before(() => {
  rmSync(PROJECT, { recursive: true, force: true });
  cpSync(join(import.meta.dirname, "project"), PROJECT, { recursive: true });
  writeFileSync(join(PROJECT, "package.json"), "{}");
  const npm = (...args) => execFileSync("npm", [...args, "--silent"], { cwd: PROJECT, encoding: "utf8" }).trim();
  npm("install", "--offline", "--no-audit", "--prefix", PROJECT, `./${npm("pack", PACKAGE)}`);
});

for (const [name, runner] of Object.entries(RUNNERS)) {
  describe(name, () => {
    test("passes and fails the right tests, in two files at once", () => {
      const file = `scenarios({ ...runner, useChatMock, canSkip: ${name !== "Jest"} });`;
      const { status, report, results } = run(runner, file, file);
      const failed = results.filter((result) => result.status === "failed");
      const expected = Object.keys(FAILURES).flatMap((title) => [title, title]);
      assert.deepEqual(failed.map((result) => result.title).sort(), expected.sort(), report);
      for (const { title, failureMessages } of failed) assert.match(failureMessages.join("\n"), FAILURES[title]);
      assert.equal(results.length, name === "Jest" ? 46 : 48);
      assert.equal(status, 1);
      assert.match(report, /warning: .*calls dropped_tool, but the request offers no tools/);
      assert.match(report, /warning: load\(\) replaced .* never given: replies\[1\], replies\[2\]/);
      assert.match(report, /warning: No request reached/);
    });

    test("refuses concurrent tests", () => {
      const pause = "const pause = () => new Promise((resolve) => setTimeout(resolve, 200, mock.load({})));";
      const { status, report } = run(runner, `const mock = useChatMock(); ${pause} ${runner.concurrent}`);
      assert.match(report, /chat-mock: .* concurrent/);
      assert.equal(status, 1);
    });

    test("fails a file that made a request outside its tests", () => {
      const early = `const early = fetch(process.env.OPENAI_BASE_URL + "/chat/completions", { method: "POST" });`;
      const file = `useChatMock(); ${early} (runner.beforeAll ?? runner.before)(() => early); runner.test("a", () => {});`;
      const { status, report } = run(runner, file);
      assert.match(report, /These requests had no script/);
      assert.equal(status, 1);
    });

    test("leaves no process behind", ON_LINUX, noneLeft);
  });
}

test("the manual's example passes", () => {
  const [, example] = readFileSync(join(PACKAGE, "../docs/node.md"), "utf8").match(/```js\n([^]*?)```/);
  const { status, report, results } = run({ ...vitest("forks"), head: "" }, example);
  assert.deepEqual([status, results.length], [0, 1], report);
});

test("the Vercel AI SDK's agent runs at its defaults", () => {
  const examples = join(PACKAGE, "../examples/frameworks");
  cpSync(join(examples, "with_vercel_ai.mjs"), join(PROJECT, "agent.mjs"));
  const command = ["run", "--fail-warnings", join(examples, "agent.yaml"), "--", process.execPath, "agent.mjs"];
  assert.equal(execFileSync("chat-mock", command, { cwd: PROJECT, env, encoding: "utf8" }), "plain 5\nstreamed 5\n");
});

test("a subtest shares its parent's mount", () => {
  const file = `const mock = useChatMock();
    runner.test("parent", async (t) => {
      mock.load({ replies: ["a"] });
      await t.test("child", async () => { await (await import("./app.js")).ask("hi"); });
    });`;
  const { status, results } = run(RUNNERS["node:test"], file);
  assert.deepEqual([status, results.length], [0, 2]);
});

test("the mock ends when its runner is killed", ON_LINUX, async () => {
  const program = `require("chat-conformance/node-test"); console.log("up"); setInterval(() => {}, 1000);`;
  const runner = spawn(process.execPath, ["-e", program], { cwd: PROJECT, env });
  await once(runner.stdout, "data");
  const running = started().length;
  runner.kill("SIGKILL");
  assert.equal(running, 2);
  await noneLeft();
});

test("a missing command is explained", () => {
  const { status, stderr } = node(["-e", `require("chat-conformance/node-test")`], { PATH: PROJECT });
  assert.match(stderr, /cannot start chat-mock .*Install the Python package chat-conformance/);
  assert.equal(status, 1);
});

test("a command from an older release is explained", ON_LINUX, () => {
  const folder = join(PROJECT, "old");
  mkdirSync(folder);
  writeFileSync(join(folder, "chat-mock"), `#!/bin/sh\necho "invalid choice: '$1'" >&2; exit 2`, { mode: 0o755 });
  const { stderr } = node(["-e", `require("chat-conformance/node-test")`], { PATH: folder + delimiter + env.PATH });
  assert.match(stderr, /older than this package/);
});

test("the types reach a user's compiler", () => {
  const options = ["--ignoreConfig", "--noEmit", "--strict", "--module", "nodenext", "types.mts"];
  const { status, stdout } = node([tool("typescript/bin/tsc"), ...options]);
  assert.equal(status, 0, stdout);
});
