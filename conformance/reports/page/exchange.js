// One HTTP exchange: the request, and the response as it was on the wire, with what each event says.

const STREAM_LINE = /^\ufeff?(data|event|id|retry)?:/m;
const EVENT_END = /((?:\r\n|\n|\r(?!\n)){2,})/;
// Keys that every event repeats, and objects that only hold the keys of interest.
const ENVELOPE = ["id", "object", "created", "model", "system_fingerprint", "service_tier", "obfuscation"];
const WRAPPERS = ["choices", "delta", "message", "function"];
const OF_A_RESPONSE = ["status", "error", "incomplete_details", "usage"];
const ENDINGS = {
  complete: "The response ended here.",
  disconnect: "The connection was cut here.",
  client_left: "The client closed the connection here.",
  open: "The response was still open when the case ended.",
};

/** Text with each line's ending named, so that LF, CRLF and CR can be told apart. */
function onTheWire(text) {
  return text
    .split(/(\r\n|\r|\n)/)
    .map((part, index) => (index % 2 ? [[...part].map(controlMark), "\n"] : part));
}

/** The leaves of a JSON value that say something, each with a short path. */
function* leaves(value, path) {
  if (value === null) return;
  if (typeof value !== "object") {
    if (path !== "index" || value !== 0) yield [path, value];
  } else if (Array.isArray(value)) {
    for (const [index, each] of value.entries())
      yield* leaves(each, value.length > 1 ? `${path}[${index}]` : path);
  } else {
    for (const [key, each] of Object.entries(value)) {
      const wraps = WRAPPERS.includes(key) && typeof each === "object" && !(each?.length > 1);
      yield* leaves(each, wraps ? path : `${path}${path && "."}${key}`);
    }
  }
}

function gist(text) {
  let value;
  try {
    value = JSON.parse(text);
  } catch {
    return el("b", {}, text.trim() === "[DONE]" ? "[DONE]" : "Not JSON");
  }
  const only = (object, keeps) => Object.fromEntries(Object.entries(object).filter(([key]) => keeps(key)));
  if (value?.constructor === Object) value = only(value, (key) => !ENVELOPE.includes(key));
  if (value?.response) value.response = only(value.response, (key) => OF_A_RESPONSE.includes(key));
  const field = ([path, leaf]) =>
    el("span", { class: "field" }, `${path} `, el(typeof leaf === "string" ? "q" : "b", {}, `${leaf}`));
  const fields = [...leaves(value, "")].map(field);
  return fields.length ? between(fields, " ") : el("b", {}, "Nothing new");
}

function eventItem(text, ending) {
  const lines = text.replace(/^\ufeff/, "").split(/\r\n|\r|\n/);
  const data = lines.filter((line) => line.startsWith("data:")).map((line) => line.slice("data:".length));
  return el(
    "li",
    {},
    el("div", { class: "gist" }, data.length ? gist(data.join("\n")) : el("b", {}, "No data")),
    el("pre", { class: "raw" }, onTheWire(text + ending)),
    !ending && el("p", { class: "warning" }, "This event is unfinished: no blank line ends it."),
  );
}

function responseBody(text) {
  if (!STREAM_LINE.test(text)) return text && block(text);
  const parts = text.split(EVENT_END);
  const events = parts.map(
    (part, index) => index % 2 === 0 && (part || parts[index + 1]) && eventItem(part, parts[index + 1] ?? ""),
  );
  return el("ol", { class: "events" }, events);
}

function headerLines(headers) {
  return Object.entries(headers)
    .map(([name, value]) => `${name}: ${value}`)
    .join("\n");
}

function exchangeView(exchange, index) {
  const { ending, status } = exchange;
  const [sent, received] = [exchange.headers, exchange.response_headers].map(headerLines);
  const request = [
    el("h4", {}, `${exchange.method} ${exchange.path}`),
    sent && folded("Request headers", block(sent)),
    exchange.request_text && block(exchange.request_text),
  ];
  const response = [
    el("h4", {}, status ? `Status ${status}` : "No response"),
    received &&
      folded(
        ["Response headers ", el("code", {}, exchange.response_headers["content-type"])],
        block(received),
      ),
    responseBody(exchange.response_text),
    ending &&
      el("p", { class: `ending ${ending === "complete" ? "quiet" : "warning"}` }, ENDINGS[ending] ?? ending),
  ];
  return [
    el("h3", {}, `Exchange ${index + 1}`),
    el("div", { class: "pair exchange" }, el("div", {}, request), el("div", {}, response)),
  ];
}
