import { HttpResponse, http } from "msw";
import { setupServer } from "msw/node";
import { afterAll, beforeAll, expect, test } from "vitest";

import app from "./app.js";
import { STREAM, TEXT } from "./replies.js";

const stream = () => new HttpResponse(STREAM, { headers: { "content-type": "text/event-stream" } });
const server = setupServer();
beforeAll(() => server.listen({ onUnhandledRequest: "error" }));
afterAll(() => server.close());

test.each(["careless", "careful"])("%s", async (name) => {
  server.use(http.post("https://api.openai.com/v1/chat/completions", stream, { once: true }));
  expect(await app[name]()).toBe(TEXT);
});
