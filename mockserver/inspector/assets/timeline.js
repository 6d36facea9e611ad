// A stream's events, each with a bar for the wait before it.

function describeChoice(choice) {
  const delta = asObject(choice.delta);
  const calls = callsOf(delta).map((call) => (call.name ? `${call.name}(` : "") + call.arguments);
  const texts = ["content", "refusal", ...REASONING_KEYS]
    .filter((key) => delta[key])
    .map((key) => (key === "content" ? "" : `${key} `) + JSON.stringify(delta[key]));
  const finish = choice.finish_reason ? [`finish: ${asText(choice.finish_reason)}`] : [];
  const kind = calls.length ? "call" : texts.length ? "text" : finish.length ? "end" : "other";
  const text = [...texts, ...calls, ...finish].join("  ") || (delta.role ? `role: ${asText(delta.role)}` : "empty");
  return { kind, text: choice.index ? `[${asText(choice.index)}] ${text}` : text };
}

function describeEvent(text) {
  const data = eventData(text);
  if (!data) return { kind: "other", text: text.trim() };
  if (data === "[DONE]") return { kind: "end", text: data };
  const chunk = parseJson(data);
  if (!isObject(chunk)) return { kind: "error", text: `not a JSON object: ${data}` };
  if (chunk.error) return { kind: "error", text: `error: ${asText(asObject(chunk.error).message ?? chunk.error)}` };
  const choices = asList(chunk.choices).map(asObject).map(describeChoice);
  if (choices.length) return { kind: choices[0].kind, text: choices.map((choice) => choice.text).join("  ") };
  return { kind: "other", text: chunk.usage ? `usage: ${asText(asObject(chunk.usage).total_tokens)} tokens` : "no choices" };
}

function eventView(event, previous, total) {
  const { kind, text } = describeEvent(event.text);
  const bar = el("i");
  bar.style.left = `${(100 * previous) / total}%`;
  bar.style.width = `${(100 * (event.at - previous)) / total}%`;
  const line = el("summary", el("time", duration(event.at)), el("span.track", bar), el("span.clip", text.slice(0, 300)));
  return el("details.event", { "data-kind": kind }, line, longText("pre", event.text.trimEnd()));
}

function timelineView(entry) {
  const events = entry.events ?? [];
  if (!events.length) return el("p.quiet", entry.ending ? "This reply was not streamed." : "No events yet.");
  const total = events.at(-1).at;
  const figures = `${counted(events.length, "event")} · first after ${duration(events[0].at)} · last after ${duration(total)}`;
  return [
    el("p.figures.note", figures),
    el("div.box", longList(events, (event, index) => eventView(event, events[index - 1]?.at ?? 0, total || 1))),
  ];
}
