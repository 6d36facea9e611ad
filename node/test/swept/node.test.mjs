import assert from "node:assert/strict";
import { test } from "node:test";

import nock from "nock";

import app from "./app.js";
import replies from "./replies.js";

const { PLAIN, STREAM, TEXT } = replies;
const answer = (body, type) =>
  nock("https://api.openai.com").post("/v1/chat/completions").reply(200, body, { "content-type": type });

for (const [name, call] of [["careless"], ["careless again", "careless"], ["careful"], ["older"]]) {
  test(name, async () => {
    const scope = answer(STREAM, "text/event-stream");
    assert.equal(await app[call ?? name](), TEXT);
    scope.done();
  });
}

test("snapshot", async () => {
  answer(PLAIN, "application/json");
  assert.deepEqual(await app.raw(), PLAIN);
});

test("refused", async () => {
  answer(PLAIN, "application/json");
  assert.equal(await app.refused(), TEXT);
});
