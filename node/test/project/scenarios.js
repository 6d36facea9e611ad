// The same tests for each runner. A name that starts with "bad" must fail.
const assert = require("node:assert/strict");
const { pathToFileURL } = require("node:url");

const { agent, ask } = require("./app.js");

const swallow = (promise) => promise.catch(() => {});
const CALL = { tool_calls: [{ name: "dropped_tool" }] };

module.exports = ({ afterEach, describe, test, useChatMock, canSkip }) => {
  const mock = useChatMock();

  for (const text of ["one", "two\u2028°"]) {
    test(`own script and journal ${text.length}`, async () => {
      mock.load({ replies: [text] });
      assert.equal(mock.unusedReplies.join(), "replies[0]");
      assert.equal(await ask(text), text);
      assert.equal(mock.requests.map((entry) => entry.body.messages[0].content).join(), text);
      assert.equal(process.env.OPENAI_BASE_URL, mock.baseUrl);
    });
  }
  for (const stream of [false, true]) {
    test(`tool loop, stream ${stream}`, async () => {
      mock.load(pathToFileURL("weather.yaml"));
      assert.equal(await agent("How is the weather?", stream), "It is warm.");
      assert.equal(mock.requests[1].body.messages.at(-1).content, "75°F in Seattle");
    });
  }
  test("cassette", async () => {
    mock.load("cassette.yaml");
    assert.equal(await ask("ping"), "pong");
    mock.load("cassette.yaml", { inOrder: true });
    assert.equal(await ask("anything"), "pong");
  });
  test("mistakes throw", () => {
    assert.throws(() => mock.load({ replys: [] }), /replys/);
    assert.throws(() => mock.load("absent.yaml"), /absent\.yaml/);
    assert.throws(() => mock.load("cassette.yaml", { inOdrer: true }), /inOdrer/);
    assert.throws(() => mock.load("weather.yaml", { inOrder: true }), /this is a script/);
    assert.throws(() => mock.load({ rules: [{ when: { user_matches: /a/ }, reply: "a" }] }), /as a string/);
    assert.throws(() => mock.load({ rules: [{ when: { model: undefined }, reply: "a" }] }), /'model' is undefined/);
  });
  test("a reply that is meant to be odd", async () => {
    mock.load({ replies: [{ ...CALL, intended: true }] });
    await ask("hi");
  });
  test("not strict", async () => {
    mock.strict = false;
    await swallow(ask("hi"));
    assert.equal(mock.problems.length, 1);
  });
  test("unused replies allowed", () => {
    mock.allowUnused = true;
    mock.load({ replies: ["a"] });
  });
  test("warns of a reply when not strict", async () => {
    mock.strict = false;
    mock.load({ replies: [CALL] });
    await ask("hi");
    assert.equal(mock.warnings.length, 1);
  });
  test("bad: replaced script", async () => {
    mock.load({ replies: ["a", "b", "c"] });
    await ask("hi");
    mock.load({ replies: ["d"] });
    await ask("hi");
  });
  test("bad: no request", () => mock.load("weather.yaml"));
  if (canSkip) {
    test("skipped", (context) => {
      mock.load({ replies: ["a"] });
      context.skip();
    });
  }

  test("bad: rejected", () => swallow(ask("75°F", "tool")));
  test("bad: unmatched", () => swallow(ask("a question with no rule")));
  test("bad: changed prompt", async () => {
    mock.load("cassette.yaml");
    await swallow(ask("pang"));
  });
  test("bad: reply that no model would give", async () => {
    mock.load({ replies: [CALL] });
    await ask("hi");
  });
  test("bad: unused", () => mock.load({ replies: ["a"] }));
  test("bad: assertion", async () => {
    mock.load({ replies: ["the first reply", "never reached"] });
    assert.equal(await ask("the first question"), "another");
  });
  test("bad: warning", async () => {
    Object.assign(mock, { strict: false, failOnWarnings: true });
    mock.load("cut.yaml");
    await ask("hi");
  });

  describe("a hook that throws", () => {
    afterEach(() => assert.fail("from the hook"));
    test("bad: hook", () => {});
  });
  describe("a misspelt option", () => {
    useChatMock({ strikt: false });
    test("bad: option", () => {});
  });
  describe("one script for a block", () => {
    useChatMock({ script: { replies: ["first", "second"] } });
    test("needs no mock", () => {});
    test("replaces the default", async () => {
      mock.load({ replies: ["own"] });
      await ask("hi");
    });
    test("bad: half used", () => ask("hi"));
    describe("the nearest option wins", () => {
      useChatMock({ allowUnused: true });
      afterEach(() => assert.equal(mock.requests.length, 1));
      test("starts afresh", async () => assert.equal(await ask("hi"), "first"));
    });
  });
};
