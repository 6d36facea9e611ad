// Installs the packed tarball in a project, and runs that project's tests in each runner.
import assert from "node:assert/strict";
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { before, describe, test } from "node:test";
import { setTimeout } from "node:timers/promises";

import { PACKAGE, env, tool } from "./support.mjs";

const PROJECT = join(PACKAGE, "build", "project"); // in here, so that it finds the runners and the SDKs
const MARK = `CHAT_MOCK_TEST_RUN=${process.pid}`;

const node = (args, more) =>
  spawnSync(process.execPath, args, { cwd: PROJECT, env: { ...env, ...more }, encoding: "utf8", timeout: 240_000 });

const esm = (entry, runner) => `import early from "./early.js"; import { useChatMock } from "chat-conformance/${entry}";
  import * as runner from "${runner}"; import { createRequire } from "node:module";
  const require = createRequire(import.meta.url);
  const loadNock = async () => (await import("nock")).default;
  const loadMsw = () => Promise.all([import("msw"), import("msw/node")]);`;
const CONCURRENT = `for (const [name, body] of bodies) runner.test.concurrent(name, body);`;

const vitest = (pool) => ({
  suffix: `${pool}.test.mjs`,
  head: esm("vitest", "vitest"),
  args: [tool("vitest/vitest.mjs"), "run", `--pool=${pool}`, "--maxWorkers=2", "--root=.", "--testTimeout=60000"],
  report: ["--reporter=default", "--reporter=json", "--outputFile=results.json"],
  concurrent: CONCURRENT,
});
const RUNNERS = {
  "Vitest in processes": vitest("forks"),
  "Vitest in threads": vitest("threads"),
  Jest: {
    suffix: "jest.test.js",
    // Jest cannot load nock 15 or msw's dependencies, which are ES modules.
    head: `const early = require("./early.js"); const { useChatMock } = require("chat-conformance/jest");
      const runner = require("@jest/globals"); const loadNock = async () => require("nock14"); let loadMsw;`,
    args: [tool("jest/bin/jest.js"), "--runInBand", "--transform={}", "--testTimeout=60000"],
    report: ["--json", "--outputFile=results.json"],
    concurrent: CONCURRENT,
  },
  "node:test": {
    suffix: "node.test.mjs",
    head: esm("node-test", "node:test"),
    args: ["--test", "--test-concurrency=2"],
    report: [`--test-reporter=${import.meta.resolve("./reporter.mjs")}`, "--test-reporter-destination=results.json"],
    concurrent: `runner.describe("all", { concurrency: 3 }, () => bodies.forEach((each) => runner.it(...each)));`,
  },
};

const FAILURES = {
  "bad: rejected": /400 rejected: .*tool[^]*strict: false/,
  "bad: unmatched": /unmatched[^]*user: a question with no rule/,
  "bad: changed prompt": /unmatched[^]*ping/,
  "bad: unused": /never given: replies\[0\]/,
  "bad: no request": /chat-mock: no request reached the script/,
  "bad: replaced script": /load\(\) replaced .* never given: replies\[1\], replies\[2\]/,
  "bad: reply that no model would give": /calls dropped_tool, but the request offers no tools/,
  "bad: concurrent": /never given: replies\[0\]/,
  "bad: assertion": /^(?![^]*never given)[^]*another[^]*user: the first question[^]*the first reply/,
  "bad: warning": /cut\.yaml:3.*can never answer/,
  "bad: hook": /from the hook/,
  "bad: option": /no option 'strikt'/,
  "bad: half used": /never given: replies\[1\]/,
};

function run({ suffix, head, args, report, variables }, ...files) {
  const names = files.map((_, index) => `${index}.${suffix}`);
  names.forEach((name, index) => writeFileSync(join(PROJECT, name), `${head}\n${files[index]}`));
  rmSync(join(PROJECT, "results.json"), { force: true });
  const { status, stdout, stderr } = node([...args, ...report, ...names], variables);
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
    test("passes and fails the right tests, in several files", () => {
      const given = `{ ...runner, useChatMock, early, loadNock, loadMsw, canSkip: ${name !== "Jest"} }`;
      const { status, report, results } = run(
        runner,
        `require("./scenarios.js")(${given});`,
        `require("./routing.js")(${given});`,
        `const bodies = require("./concurrent.js")(useChatMock()); ${runner.concurrent}`,
      );
      const failed = results.filter((result) => result.status === "failed");
      assert.deepEqual(failed.map((result) => result.title).sort(), Object.keys(FAILURES).sort(), report);
      for (const { title, failureMessages } of failed) assert.match(failureMessages.join("\n"), FAILURES[title]);
      assert.equal(results.length, name === "Jest" ? 39 : 41);
      assert.equal(status, 1);
      assert.match(report, /warning: .*calls dropped_tool, but the request offers no tools/);
    });

    test("fails a file whose request comes after its last test", () => {
      const late = `const ask = () => early.gateway.responses.create({ model: "m", input: "hi" }).catch(() => {});`;
      const file = `${late} (runner.afterAll ?? runner.after)(() => void ask()); useChatMock(); runner.test("a", () => {});`;
      const { status, report } = run(runner, file);
      assert.match(report, /POST \S*\/team\/v1\/responses[^]*These requests had no script/);
      assert.equal(status, 1);
    });

    test("leaves no process behind", ON_LINUX, noneLeft);
  });
}

test("the manual's example passes", () => {
  const [, example] = readFileSync(join(PACKAGE, "../docs/guides/node.md"), "utf8").match(/```js\n([^]*?)```/);
  const { status, report, results } = run({ ...vitest("forks"), head: "" }, example);
  assert.deepEqual([status, results.length], [0, 1], report);
});

test("the Vercel AI SDK's agent runs at its defaults", () => {
  const examples = join(PACKAGE, "../examples/frameworks");
  cpSync(join(examples, "with_vercel_ai.mjs"), join(PROJECT, "agent.mjs"));
  const command = ["run", "--fail-warnings", join(examples, "agent.yaml"), "--", process.execPath, "agent.mjs"];
  assert.equal(execFileSync("chat-mock", command, { cwd: PROJECT, env, encoding: "utf8" }), "plain 5\nstreamed 5\n");
});

test("a request from a timer that outlives its file is stopped, and fails the run", () => {
  const ask = `early.openai.responses.create({ model: "m", input: "hi" }).catch(() => {})`;
  const file = `useChatMock(); runner.test("a", () => void setTimeout(() => ${ask}, 1500));`;
  const [inNode, inJest] = [run(RUNNERS["node:test"], file), run(RUNNERS.Jest, file)];
  assert.match(inNode.report, /These requests had no script/);
  assert.match(inJest.report, /POST https:\/\/api\.openai\.com\/v1\/responses was stopped/);
  assert.deepEqual([inNode.status, inJest.status], [1, 1]);
});

test("a cassette is recorded, kept when its test fails, and replayed", async () => {
  const script = { api_key: "the-real-key-of-the-upstream", replies: ["recorded", "from a failing test"] };
  writeFileSync(join(PROJECT, "upstream.json"), JSON.stringify(script));
  const upstream = spawn("chat-mock", ["serve", "upstream.json", "--port", "0"], { cwd: PROJECT, env });
  const file = `useChatMock({ cassette: true });
    runner.test("asks: once", async (t) => t.assert.equal(await require("./app.js").ask(process.env.QUESTION), "recorded"));`;
  const attempt = (variables) => run({ ...RUNNERS["node:test"], variables: { QUESTION: "hi", ...variables } }, file);
  const cassette = () => readFileSync(join(PROJECT, "cassettes/0.node.test/asks- once.yaml"), "utf8");
  try {
    const [url] = String(await once(upstream.stdout, "data")).match(/http:\S+\/v1/);
    const real = { CHAT_MOCK_UPSTREAM: url, OPENAI_API_KEY: script.api_key };
    assert.match(attempt(real).report, /Nothing is recorded .* CHAT_MOCK_RECORD=once/);
    assert.equal(attempt({ ...real, CHAT_MOCK_RECORD: "once" }).status, 0);
    assert.doesNotMatch(cassette(), /real-key/);
    assert.equal(attempt({ ...real, CHAT_MOCK_RECORD: "rewrite", QUESTION: "another" }).status, 1);
  } finally {
    upstream.kill();
    await once(upstream, "exit");
  }
  assert.doesNotMatch(cassette(), /failing test/);
  assert.equal(attempt({}).status, 0);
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
