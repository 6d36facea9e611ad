// The Vercel AI SDK: chat-mock run agent.yaml -- node with_vercel_ai.mjs

import { openai } from "@ai-sdk/openai";
import { Output, cosineSimilarity, embedMany, generateText, stepCountIs, streamText, tool } from "ai";
import { z } from "zod";

const DOCUMENTS = ["Parcels ship on Mondays.", "Refunds take five days.", "The shop closes at six."];

const search = tool({
  description: "Search the handbook.",
  inputSchema: z.object({ query: z.string() }),
  async execute({ query }) {
    const model = openai.embedding("text-embedding-3-small");
    const [asked, ...documents] = (await embedMany({ model, values: [query, ...DOCUMENTS] })).embeddings;
    const scores = documents.map((vector) => cosineSimilarity(asked, vector));
    return DOCUMENTS[scores.indexOf(Math.max(...scores))];
  },
});

const request = {
  model: openai("gpt-5"),
  prompt: "When do I get my refund?",
  tools: { search },
  stopWhen: stepCountIs(5),
  output: Output.object({ schema: z.object({ text: z.string(), days: z.number() }) }),
};

console.log("plain", (await generateText(request)).output.days);
console.log("streamed", (await streamText(request).output).days);
