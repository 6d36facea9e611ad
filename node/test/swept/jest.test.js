const { expect, test } = require("@jest/globals");
const nock = require("nock14");

const app = require("./app.js");
const { STREAM, TEXT } = require("./replies.js");

nock.disableNetConnect();

for (const name of ["careless", "careful"]) {
  test(name, async () => {
    const headers = { "content-type": "text/event-stream" };
    const scope = nock("https://api.openai.com").post("/v1/chat/completions").reply(200, STREAM, headers);
    expect(await app[name]()).toBe(TEXT);
    scope.done();
  });
}
