// A request and its reply as a conversation.

const MESSAGE_KEYS = ["role", "name", "content", "refusal", "tool_calls", "function_call", "tool_call_id"];
const REASONING_KEYS = ["reasoning", "reasoning_content"];

/** The message, or else the parameter, that a refusal or a miss points at. */
function blameOf(entry) {
  const [, key, index] = /^(\w+)(?:\.?\[(\d+)\])?/.exec(entry.field ?? "") ?? [];
  // For an unanswered call the API names the last result, which is not the one at fault.
  if (entry.source === "unanswered_tool_call") return { key, index: -1, unanswered: true };
  return { key, index: key === "messages" && index ? Number(index) : -1 };
}

function chipView(name, value, blamed) {
  const text = asText(value) || JSON.stringify(value);
  const label = el("span.quiet", `${name} `);
  const mark = blamed ? ".blamed" : "";
  if (text.length <= 48) return el(`span.chip${mark}`, label, text);
  const names = asList(value).map((tool) => asText(asObject(asObject(tool).function ?? tool).name));
  const brief = names.filter(Boolean).join(", ") || text;
  const summary = el("summary", label, brief.length > 48 ? `${brief.slice(0, 48)}…` : brief);
  return el(`details.chip${mark}`, summary, longText("pre", pretty(value)));
}

/** An image, a sound or a file is described and never loaded. */
function partView(part) {
  const { type, text } = asObject(part);
  if (typeof text === "string") return longText("div.text", text);
  const name = asText(type) || "part";
  const inner = asObject(part)[name] ?? part;
  return chipView(name, asObject(inner).url ?? inner);
}

function contentViews(content) {
  if (Array.isArray(content)) return longList(content, partView);
  return content == null || content === "" ? [] : [longText("div.text", asText(content))];
}

function callView(call, blame) {
  const broken = call.arguments.startsWith("{") && parseJson(call.arguments) === undefined;
  const blamed = call.result ? call.result.index === blame?.index : blame?.unanswered;
  const result = call.result && contentViews(call.result.message.content);
  return el(
    blamed ? "div.call.blamed" : "div.call",
    el("header", el("code.name", call.name), longText("pre", call.arguments), el("code.id.quiet.clip", asText(call.id))),
    broken && el("div.flaw", "The arguments are not valid JSON."),
    result && el("div.outcome", el("div", result.length ? result : el("span.quiet", "empty"))),
    blame && !result && el("div.flaw", "No tool message answers this call."),
  );
}

/** `blame` is absent for a reply, whose calls cannot have results yet. */
function messageViews(message, calls, blame) {
  const known = [...MESSAGE_KEYS, ...REASONING_KEYS];
  const others = Object.entries(message).filter(([key, value]) => !known.includes(key) && asText(value).length > 2);
  const views = [
    ...REASONING_KEYS.map((key) => message[key] && longText("div.text.note", `Reasoning: ${asText(message[key])}`)),
    ...contentViews(message.content),
    message.refusal && longText("div.text.flaw", `Refusal: ${asText(message.refusal)}`),
    ...longList(calls, (call) => callView(call, blame)),
    others.length && el("div", longList(others, ([key, value]) => chipView(key, value))),
  ].filter(Boolean);
  return views.length ? views : [el("code.quiet", `content: ${JSON.stringify(message.content) ?? "none"}`)];
}

function turnView({ index, message, calls, orphan }, blame) {
  const role = asText(message.role).slice(0, 40) || "no role";
  return el(
    "article.turn",
    { "data-role": role },
    el("div.role", { title: `messages[${index}]` }, role, el("small", asText(message.name).slice(0, 64))),
    el(
      index === blame.index ? "div.box.blamed" : "div.box",
      messageViews(message, calls, blame),
      orphan && el("div.flaw", `No call before this has the id ${asText(message.tool_call_id) || "(none)"}.`),
    ),
  );
}

function replyViews(entry) {
  const { choices, usage, error } = replyOf(entry);
  const turn = (label, ...body) => el("article.turn.reply", el("div.role", label), el("div.box", ...body));
  const tokens = usage.total_tokens && `${asText(usage.prompt_tokens)} + ${asText(usage.completion_tokens)} tokens`;
  const views = longList(choices, ({ message, finish }, index) => {
    const facts = [finish ? `finish: ${finish}` : "no finish reason", index === 0 && tokens];
    const note = el("div.note", facts.filter(Boolean).join(" · "));
    return turn(choices.length > 1 ? `reply ${index + 1}` : "reply", messageViews(message, callsOf(message)), note);
  });
  if (entry.outcome !== "answered") return views;
  if (error) views.push(turn("error", longText("div.text.flaw", error)));
  return views.length || !entry.response_text ? views : [turn("reply", longText("pre", entry.response_text))];
}

function conversationView(entry) {
  const blame = blameOf(entry);
  const messages = messagesOf(entry);
  const parameters = Object.entries(asObject(entry.body)).filter(([key]) => key !== "messages" || !messages.length);
  const unparsed = !isObject(entry.body) && (entry.request_text || asText(entry.body));
  return [
    el("div.chips", longList(parameters, ([key, value]) => chipView(key, value, key === blame.key))),
    unparsed && el("article.turn", el("div.role", "body"), longText("pre.box", unparsed)),
    longList(pairResults(messages), (turn) => turnView(turn, blame)),
    replyViews(entry),
  ];
}
