// An app as people write it: both clients are made at import time.
const { openai } = require("@ai-sdk/openai");
const { generateText, stepCountIs, streamText, tool } = require("ai");
const { OpenAI } = require("openai");
const { z } = require("zod");

const client = new OpenAI({ maxRetries: 0 });
const model = openai.chat("gpt-4o-mini");
const tools = {
  get_weather: tool({ inputSchema: z.object({ city: z.string() }), execute: ({ city }) => `75°F in ${city}` }),
};

exports.ask = async (content, role = "user") => {
  const reply = await client.chat.completions.create({ model: "gpt-4o-mini", messages: [{ role, content }] });
  return reply.choices[0].message.content;
};

exports.agent = async (prompt, stream) => {
  const result = await (stream ? streamText : generateText)({ model, prompt, tools, stopWhen: stepCountIs(3) });
  return result.text;
};
