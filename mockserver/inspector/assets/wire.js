// Reading Chat Completions traffic. Any value may have any type: broken requests are the ones people inspect.

const isObject = (value) =>
  typeof value === "object" && value !== null && !Array.isArray(value) && !JSON.isRawJSON?.(value);
const asObject = (value) => (isObject(value) ? value : {});
const asList = (value) => (Array.isArray(value) ? value : []);
const asText = (value) => (typeof value === "string" ? value : value == null ? "" : JSON.stringify(value));
const pretty = (value) => JSON.stringify(value, null, 2);

/** Undefined for what is not JSON. A 64-bit seed keeps its digits. */
function parseJson(text) {
  const exact = (_, value, { source }) => (/^-?\d{16,}$/.test(source ?? "") ? JSON.rawJSON(source) : value);
  try {
    return JSON.parse(text, JSON.rawJSON && /\d{16}[,}\]]/.test(text) ? exact : undefined);
  } catch {
    return undefined;
  }
}

const messagesOf = (entry) => asList(asObject(entry.body).messages);

/** The texts in a message's content, whether it is a string or a list of parts. */
function textsOf(content) {
  const parts = Array.isArray(content) ? content.map((part) => asObject(part).text) : [content];
  return parts.filter((part) => typeof part === "string");
}

function callsOf(message) {
  const calls = asList(message.tool_calls).map(asObject);
  if (isObject(message.function_call)) calls.push({ function: message.function_call });
  return calls.map((call) => {
    const target = asObject(call.function ?? call.custom);
    return { id: call.id, name: asText(target.name), arguments: asText(target.arguments ?? target.input) };
  });
}

/** Moves each result into its call. As in the API, only the results directly after a call can answer it. */
function pairResults(messages) {
  const turns = [];
  let waiting = [];
  messages.forEach((raw, index) => {
    const message = isObject(raw) ? raw : { content: raw };
    const isResult = message.role === "tool" || message.role === "function";
    const call = isResult && waiting.find((each) => !each.result && each.id === message.tool_call_id);
    if (call) {
      call.result = { index, message };
      return;
    }
    const turn = { index, message, calls: callsOf(message), orphan: message.role === "tool" };
    if (!isResult) waiting = turn.calls;
    turns.push(turn);
  });
  return turns;
}

function eventData(text) {
  const lines = text.split(/\r\n|\n|\r/).filter((line) => line.startsWith("data:"));
  return lines.map((line) => line.slice(5).trim()).join("\n");
}

function addDelta(choice, delta) {
  for (const key of ["content", "refusal", "reasoning", "reasoning_content"]) {
    const piece = textsOf(delta[key]).join("");
    if (piece) choice.message[key] = (choice.message[key] ?? "") + piece;
  }
  for (const piece of asList(delta.tool_calls).map(asObject)) {
    const calls = (choice.message.tool_calls ??= []);
    const target = asObject(piece.function);
    // Some hosts leave the index out; there a name opens the next call.
    let call = calls.findLast((each) => (piece.index == null ? !target.name : each.index === piece.index));
    if (!call) calls.push((call = { index: piece.index, function: { name: "", arguments: "" } }));
    call.id ||= piece.id;
    call.function.name ||= asText(target.name);
    call.function.arguments += asText(target.arguments);
  }
}

function joinStream(events) {
  const reply = {};
  const choices = new Map();
  for (const event of events) {
    const chunk = asObject(parseJson(eventData(event.text)));
    reply.usage = chunk.usage ?? reply.usage;
    reply.error = chunk.error ?? reply.error;
    for (const { index = 0, delta, finish_reason } of asList(chunk.choices).map(asObject)) {
      if (!choices.has(index)) choices.set(index, { message: {} });
      const choice = choices.get(index);
      choice.finish_reason = finish_reason ?? choice.finish_reason;
      addDelta(choice, asObject(delta));
    }
  }
  return { ...reply, choices: [...choices.values()] };
}

/** The reply in one shape, streamed or not. */
function replyOf(entry) {
  const whole = entry.events?.length ? joinStream(entry.events) : asObject(parseJson(entry.response_text ?? ""));
  const choices = asList(whole.choices).map(asObject);
  return {
    choices: choices.map((choice) => ({ message: asObject(choice.message), finish: asText(choice.finish_reason) })),
    usage: asObject(whole.usage),
    error: asText(asObject(whole.error).message ?? whole.error),
  };
}
