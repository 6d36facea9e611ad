// A request as a command to run again, and as a rule to paste into a script.

const NOT_COPIED = /^(host|connection|content-length|transfer-encoding|accept-encoding|expect|x-stainless-.*)$/;
const CONTROL = /[\0-\x08\x0b-\x1f\x7f]/g;

const shellQuote = (text) => `'${text.replaceAll("'", "'\\''")}'`;

function curlHeader([name, value]) {
  if (name === "authorization") return '-H "authorization: Bearer $OPENAI_API_KEY"';
  if (name === "api-key") return '-H "api-key: $OPENAI_API_KEY"';
  return `-H ${shellQuote(`${name}: ${value}`)}`;
}

function asCurl(entry, baseUrl) {
  const [path, ...query] = entry.path.split("?");
  const url = [baseUrl.replace(/\/v1$/, "") + encodeURI(path.toWellFormed()), ...query].join("?");
  const headers = Object.entries(entry.headers).filter(([name]) => !NOT_COPIED.test(name));
  const words = [`curl -sS -N -g -X ${shellQuote(entry.method)} ${shellQuote(url)}`, ...headers.map(curlHeader)];
  const body = entry.body == null ? (entry.request_text ?? "") : JSON.stringify(entry.body);
  if (!body.match(CONTROL)) return [...words, ...(body ? [`--data-raw ${shellQuote(body)}`] : [])].join(" \\\n  ");
  // Pasted as they are, control characters would be keystrokes to the terminal.
  const octal = (character) => `\\0${character.charCodeAt(0).toString(8).padStart(3, "0")}`;
  const spelled = body.replaceAll("\\", "\\\\").replace(CONTROL, octal);
  return `printf %b ${shellQuote(spelled)} | ${[...words, "--data-binary @-"].join(" \\\n  ")}`;
}

/** JSON is YAML, once the few characters that YAML forbids or folds are escaped. */
function yamlValue(value) {
  const escape = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify(value).replace(/[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]/g, escape);
}

function ruleConditions(entry) {
  const messages = messagesOf(entry).map(asObject);
  const last = messages.at(-1) ?? {};
  const opening = (message) => [...(textsOf(message?.content)[0] ?? "").slice(0, 400)].slice(0, 200).join("");
  return {
    user_contains: opening(messages.findLast((message) => message.role === "user")),
    last_role: asText(last.role),
    tool_result_contains: last.role === "tool" && opening(last),
  };
}

function ruleChoice({ message, finish }) {
  const calls = callsOf(message).map((call) => ({ name: call.name, arguments: call.arguments }));
  return {
    content: textsOf(message.content).join("") || (calls.length || message.refusal ? undefined : ""),
    refusal: asText(message.refusal) || undefined,
    tool_calls: calls.length ? calls : undefined,
    finish_reason: ["", "stop", "tool_calls"].includes(finish) ? undefined : finish,
  };
}

function ruleReply(entry) {
  const { choices, error } = replyOf(entry);
  if (entry.outcome === "answered" && entry.status >= 400) {
    return { error: { status: entry.status, message: error || undefined } };
  }
  if (choices.length > 1) return { choices: choices.map(ruleChoice) };
  return choices.length ? ruleChoice(choices[0]) : { content: "Write the reply here." };
}

/** Indented to stand under `rules:`. */
function asRule(entry) {
  const lines = (pairs) => pairs.map(([key, value]) => `\n      ${key}: ${yamlValue(value)}`).join("");
  const when = lines(Object.entries(ruleConditions(entry)).filter(([, value]) => value));
  const reply = lines(Object.entries(ruleReply(entry)).filter(([, value]) => value !== undefined));
  return `  - when:${when || " {}"}\n    reply:${reply}\n`;
}
