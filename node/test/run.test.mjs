// An app that does not import the package, under `chat-mock run`.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { PACKAGE, env } from "./support.mjs";

const APP = `const { AzureOpenAI } = require("openai");
  new AzureOpenAI({ endpoint: process.env.AZURE_OPENAI_ENDPOINT, apiVersion: "2024-10-21" }).chat.completions
    .create({ model: "gpt-4.1", messages: [{ role: "user", content: "Hi" }] })
    .then((reply) => console.log(reply.choices[0].message.content));`;

test("AzureOpenAI with an endpoint reaches the mock, as the manual starts it", () => {
  const cwd = join(PACKAGE, "build", "run");
  mkdirSync(cwd, { recursive: true });
  writeFileSync(join(cwd, "hello.yaml"), "replies: [Hello]");
  const azure = { AZURE_OPENAI_ENDPOINT: "https://team.openai.azure.com", AZURE_OPENAI_API_KEY: "theirs" };
  const args = ["run", "hello.yaml", "--", "env", "-u", "OPENAI_BASE_URL", process.execPath, "-e", APP];

  const run = spawnSync("chat-mock", args, { cwd, env: { ...env, ...azure }, encoding: "utf8" });

  assert.equal(run.status, 0, run.stderr);
  assert.equal(run.stdout, "Hello\n");
});
