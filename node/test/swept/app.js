// Small apps, correct and buggy, whose tests have mocks of their own.
const { OpenAI } = require("openai");

const messages = [{ role: "user", content: "Weather?" }];
const create = (fields, options) =>
  new OpenAI({ apiKey: "test", maxRetries: 0 }).chat.completions.create(
    { model: "gpt-4o-mini", messages, ...fields },
    options,
  );

exports.careless = async () => {
  const { chat } = new OpenAI({ apiKey: "test", maxRetries: 0 });
  const stream = await chat.completions.create({ model: "gpt-4o-mini", messages, stream: true });
  let text = "";
  for await (const chunk of stream) text += chunk.choices[0].delta.content ?? "";
  return text;
};

exports.careful = async () => {
  for (let attempt = 0; attempt < 3; attempt++) {
    try {
      const choices = [];
      for await (const chunk of await create({ stream: true }, { signal: AbortSignal.timeout(30_000) })) {
        choices.push(...chunk.choices);
      }
      if (choices.at(-1)?.finish_reason === "stop") return choices.map((each) => each.delta?.content ?? "").join("");
    } catch (error) {
      if (error.status === 400) throw error;
    }
    await new Promise((resolve) => setTimeout(resolve, 25_000));
  }
  throw new Error("No answer.");
};

exports.older = async () => {
  const body = JSON.stringify({ model: "gpt-4o-mini", messages, stream: true });
  const response = await require("node-fetch")("https://api.openai.com/v1/chat/completions", { method: "POST", body });
  const events = (await response.text()).split("\n\n").filter((event) => event.startsWith("data: {"));
  return events.map((event) => JSON.parse(event.slice(6)).choices[0].delta.content ?? "").join("");
};

exports.raw = () => create({});

exports.refused = async () => {
  const reply = await create({ messages: [...messages, { role: "tool", tool_call_id: "call_1", content: "75" }] });
  return reply.choices[0].message.content;
};
