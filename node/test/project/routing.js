// Where each request goes. The same tests run in each runner, and all of them must pass.
const assert = require("node:assert/strict");
const { once } = require("node:events");
const http = require("node:http");
const https = require("node:https");

const { AzureOpenAI, OpenAI } = require("openai");
const undici = require("undici");

const CHAT = { model: "gpt-4o-mini", messages: [{ role: "user", content: "hi" }] };
const said = async (client, more) =>
  (await client.chat.completions.create({ ...CHAT, ...more })).choices[0].message.content;
const post = (url, body) => fetch(url, { method: "POST", body: JSON.stringify(body) });
const causes = (error) => (error ? `${error.message} ${causes(error.cause)}` : "");

/** Runs `use` with the URL of a server of the test's own. Gives the requests that it got. */
async function serving(use) {
  const seen = [];
  const server = http.createServer((request, response) => {
    seen.push(request.url);
    response.setHeader("connection", "close").end("own");
  });
  server.on("connect", (request, socket) => (seen.push(request.url), socket.destroy()));
  await once(server.listen(0, "127.0.0.1"), "listening");
  await use(`http://127.0.0.1:${server.address().port}`).finally(() => server.close());
  return seen;
}

module.exports = ({ describe, test, useChatMock, early, loadNock, loadMsw }) => {
  const mock = useChatMock({ script: { rules: [{ reply: "mocked" }] } });

  test("a client made before the import, for any host", async () => {
    assert.deepEqual([await said(early.openai), await said(early.gateway)], ["mocked", "mocked"]);
    assert.deepEqual(
      mock.requests.map((entry) => entry.url),
      ["https://api.openai.com/v1/chat/completions", "https://llm.example.test/team/v1/chat/completions"],
    );
  });

  test("Anthropic's API, by its variable and by its host", async () => {
    const headers = { "anthropic-version": "2023-06-01", "x-api-key": process.env.ANTHROPIC_API_KEY };
    const body = JSON.stringify({ ...CHAT, model: "claude-haiku-4-5", max_tokens: 9 });
    for (const base of [process.env.ANTHROPIC_BASE_URL, "https://api.anthropic.com"]) {
      const reply = await fetch(`${base}/v1/messages`, { method: "POST", headers, body });
      // Under Jest, what `fetch` parses belongs to another realm, and is never deeply equal to a literal.
      assert.deepEqual(JSON.parse(await reply.text()).content, [{ type: "text", text: "mocked" }]);
    }
  });

  test("the named host gives the refusals", async () => {
    mock.strict = false;
    const call = { id: "call_1", type: "function", function: { name: "f", arguments: "{}" } };
    const turns = [
      { role: "assistant", tool_calls: [call] },
      { role: "tool", tool_call_id: "call_1", content: "1" },
    ];
    const messages = [...CHAT.messages, ...turns];
    assert.equal(await said(early.openai, { messages }), "mocked");
    await assert.rejects(said(early.mistral, { messages }), { status: 400 });
  });

  test("a script that demands a key", async () => {
    mock.load({ api_key: "demanded", rules: [{ reply: "let in" }] });
    assert.equal(await said(new OpenAI()), "let in");
    assert.equal(await require("./app.js").ask("hi"), "let in");
  });

  test("AzureOpenAI, with an endpoint and without", async () => {
    const options = { apiKey: "own", apiVersion: "2024-10-21", maxRetries: 0 };
    assert.equal(await said(new AzureOpenAI({ ...options, endpoint: "https://team.openai.azure.com" })), "mocked");
    assert.equal(await said(new AzureOpenAI(options)), "mocked");
    assert.match(mock.requests[0].url, /^https:\/\/team\.openai\.azure\.com\/openai\/deployments\/gpt-4o-mini\//);
  });

  test("a proxy is passed by", async () => {
    const seen = await serving(async (url) => {
      const dispatcher = new undici.ProxyAgent(url);
      const own = { baseURL: "https://api.openai.com/v1", maxRetries: 0, fetchOptions: { dispatcher } };
      assert.equal(await said(new OpenAI({ ...own, fetch: undici.fetch })), "mocked");
      const usual = undici.getGlobalDispatcher();
      undici.setGlobalDispatcher(dispatcher);
      assert.equal(await said(new OpenAI()).finally(() => undici.setGlobalDispatcher(usual)), "mocked");
    });
    assert.deepEqual(seen, []);
  });

  test("a stream that is severed is severed", async () => {
    mock.load({ replies: [{ content: "one two three", fault: { disconnect_after: 2 } }] });
    const stream = await early.openai.chat.completions.create({ ...CHAT, stream: true });
    await assert.rejects(async () => {
      for await (const chunk of stream) assert.ok(chunk.choices);
    }, /terminated/);
  });

  test("the app's own services are left alone", async () => {
    const seen = await serving(async (url) => {
      assert.equal(await (await post(`${url}/v1/chat/completions`, CHAT)).text(), "own");
    });
    assert.deepEqual(seen, ["/v1/chat/completions"]);
    const survey = await post("https://forms.example.test/responses", { answer: 1 }).catch(causes);
    assert.match(survey, /guard stopped forms\.example\.test/);
    assert.equal((await post("https://llm.example.test/responses", { model: "gpt-4o", input: "hi" })).status, 200);
    assert.equal(mock.requests.length, 1);
  });

  test("nothing else reaches a vendor's host", async () => {
    assert.equal((await post("https://api.openai.com/v1/traces/ingest", {})).status, 204);
    const [error] = await once(https.request("https://api.openai.com/v1/models").end(), "error");
    assert.match(error.message, /chat-mock: refused a connection to api\.openai\.com/);
  });

  if (loadMsw)
    test("the test's own msw answers first", async () => {
      const [{ http: route, HttpResponse }, { setupServer }] = await loadMsw();
      const reply = () => HttpResponse.json({ choices: [{ message: { content: "msw" } }] });
      const server = setupServer(route.post("https://api.openai.com/v1/chat/completions", reply, { once: true }));
      server.listen({ onUnhandledRequest: "bypass" });
      const client = new OpenAI({ baseURL: "https://api.openai.com/v1", maxRetries: 0 });
      try {
        assert.deepEqual([await said(client), await said(client)], ["msw", "mocked"]);
      } finally {
        server.close();
      }
    });

  test("the test's own nock answers first", async () => {
    const nock = await loadNock();
    const reply = { choices: [{ message: { content: "nock" } }] };
    nock("https://api.openai.com").post("/v1/chat/completions").reply(200, reply);
    const client = (baseURL) => new OpenAI({ baseURL, maxRetries: 0 });
    try {
      assert.equal(await said(client("https://api.openai.com/v1")), "nock");
      assert.equal(await said(client("https://llm.example.test/v1")), "mocked");
    } finally {
      nock.restore();
    }
  });

  describe("a host that is left alone", () => {
    useChatMock({ leaveAlone: ["api.mistral.ai"] });
    test("is called", async () =>
      assert.match(await said(early.mistral).catch(causes), /guard stopped api\.mistral\.ai/));
  });
};
