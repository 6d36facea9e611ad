// A whole adapter, with no dependencies. Put your own library in the place of `complete` and `ask`.

import { createInterface } from "node:readline";

const FEATURES = ["ask", "finish_reason", "usage", "options", "raw_completion"];

async function complete(job, messages) {
  const options = Object.entries(job.assistant.options ?? {}).filter(([, value]) => value !== null);
  const response = await fetch(`${job.base_url}/chat/completions`, {
    method: "POST",
    headers: { authorization: `Bearer ${job.api_key}`, "content-type": "application/json" },
    body: JSON.stringify({ model: job.model, messages, ...Object.fromEntries(options) }),
  });
  if (!response.ok) throw Object.assign(new Error(await response.text()), { status: response.status });
  return response.json();
}

async function ask(job, history, turns) {
  history.push(...turns.map(({ role, text }) => ({ role, content: text })));
  const { choices, usage } = await complete(job, history);
  const { message, finish_reason } = choices[0];
  const { content, refusal } = message;
  const text = Array.isArray(content) ? JSON.stringify(content) : content;
  history.push({ role: "assistant", content: text ?? "" });
  return {
    text,
    refusal,
    finish_reason,
    usage: usage && { prompt_tokens: usage.prompt_tokens, completion_tokens: usage.completion_tokens },
  };
}

// Build afresh for each job, and report one observation for each step, even after an error.
async function perform(job) {
  const { instructions } = job.assistant;
  const history = instructions ? [{ role: "system", content: instructions }] : [];
  const steps = [];
  for (const { turns } of job.steps) {
    try {
      steps.push({ answer: await ask(job, history, turns) });
    } catch ({ message, status }) {
      steps.push({ error: { kind: status ? "http_error" : "other", message, status } });
    }
  }
  return { job: job.job, steps };
}

console.log(JSON.stringify({ protocol: 1, name: "my-client", version: "1.0", features: FEATURES }));
for await (const line of createInterface({ input: process.stdin })) {
  console.log(JSON.stringify(await perform(JSON.parse(line))));
}
