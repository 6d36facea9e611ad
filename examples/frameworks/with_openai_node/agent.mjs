// openai-node: npm install, then chat-mock run ../agent.yaml -- node agent.mjs

import OpenAI from "openai";
import { zodFunction, zodResponseFormat } from "openai/helpers/zod";
import { z } from "zod";

const DOCUMENTS = ["Parcels ship on Mondays.", "Refunds take five days.", "The shop closes at six."];

const client = new OpenAI();

const search = zodFunction({
  name: "search",
  description: "Search the handbook.",
  parameters: z.object({ query: z.string() }),
  async function({ query }) {
    const found = await client.embeddings.create({ model: "text-embedding-3-small", input: [query, ...DOCUMENTS] });
    const [asked, ...documents] = found.data.map((each) => each.embedding);
    const scores = documents.map((vector) => vector.reduce((sum, value, i) => sum + value * asked[i], 0));
    return DOCUMENTS[scores.indexOf(Math.max(...scores))];
  },
});

async function ask(question, stream) {
  const runner = client.chat.completions.runTools({
    model: "gpt-5",
    messages: [{ role: "user", content: question }],
    tools: [search],
    response_format: zodResponseFormat(z.object({ text: z.string(), days: z.number() }), "answer"),
    stream,
  });
  return (await runner.finalChatCompletion()).choices[0].message.parsed;
}

for (const stream of [false, true]) {
  const { text, days } = await ask("When do I get my refund?", stream);
  console.log(days, text);
}
