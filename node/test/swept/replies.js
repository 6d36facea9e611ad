const TEXT = "It is sunny in Paris today.";
const head = { id: "chatcmpl-1", created: 1, model: "gpt-4o-mini" };
const chunk = (delta, reason = null) =>
  JSON.stringify({ ...head, object: "chat.completion.chunk", choices: [{ index: 0, delta, finish_reason: reason }] });
const pieces = TEXT.split(/(?= )/).map((content) => chunk({ content }));
const events = [chunk({ role: "assistant", content: "" }), ...pieces, chunk({}, "stop"), "[DONE]"];
const message = { role: "assistant", content: TEXT };

module.exports = {
  TEXT,
  STREAM: events.map((data) => `data: ${data}\n\n`).join(""),
  PLAIN: { ...head, object: "chat.completion", choices: [{ index: 0, message, finish_reason: "stop" }] },
};
