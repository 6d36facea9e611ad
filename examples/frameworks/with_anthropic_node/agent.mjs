// Anthropic's SDK: npm install, then chat-mock run ../agent.yaml -- node agent.mjs

import Anthropic from "@anthropic-ai/sdk";
import { betaZodOutputFormat, betaZodTool } from "@anthropic-ai/sdk/helpers/beta/zod";
import { z } from "zod";

const DOCUMENTS = ["Parcels ship on Mondays.", "Refunds take five days.", "The shop closes at six."];
const Answer = z.object({ text: z.string(), days: z.number() });

const client = new Anthropic();

// Anthropic has no embeddings, so this search counts the words that a document shares with the query.
const search = betaZodTool({
  name: "search",
  description: "Search the handbook.",
  inputSchema: z.object({ query: z.string() }),
  run({ query }) {
    const words = (text) => text.toLowerCase().match(/\w+/g);
    const scores = DOCUMENTS.map((document) => words(document).filter((word) => words(query).includes(word)).length);
    return DOCUMENTS[scores.indexOf(Math.max(...scores))];
  },
});

async function ask(question, stream) {
  const message = await client.beta.messages.toolRunner({
    model: "claude-sonnet-5",
    max_tokens: 1024,
    messages: [{ role: "user", content: question }],
    tools: [search],
    output_config: { format: betaZodOutputFormat(Answer) },
    stream,
  });
  const texts = message.content.filter((block) => block.type === "text").map((block) => block.text);
  return Answer.parse(JSON.parse(texts.join("")));
}

for (const stream of [false, true]) {
  const { text, days } = await ask("When do I get my refund?", stream);
  console.log(days, text);
}
