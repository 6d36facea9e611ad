// The bodies of tests that run at once. Each goes on only when all have loaded their scripts.
const assert = require("node:assert/strict");

const { OpenAI } = require("openai");

const { ask } = require("./app.js");

module.exports = (mock) => {
  let waiting = 3;
  let release;
  const all = new Promise((resolve) => (release = resolve));
  const load = (replies) => {
    mock.load({ replies });
    if (--waiting === 0) release();
    return all;
  };
  const own = (text) => async () => {
    await load([text, `${text} again`]);
    assert.equal(await ask(text), text);
    // The environment now has the URL of the test that began last.
    const reply = await new OpenAI().responses.create({ model: "gpt-4o-mini", input: text });
    assert.equal(reply.output_text, `${text} again`);
    assert.equal(mock.requests.length, 2);
  };
  return Object.entries({ first: own("one"), "bad: concurrent": () => load(["unused"]), last: own("two") });
};
