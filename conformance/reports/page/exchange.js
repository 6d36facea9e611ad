// One HTTP exchange: the request, and the response as it was on the wire, with what each event says.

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

function eventItem({ text, says, whole }) {
  return el(
    "li",
    el("div.gist", says),
    el("pre.raw", onTheWire(text)),
    !whole && el("p.warning", "This event is unfinished: no blank line ends it."),
  );
}

function responseBody({ events, response_text: text }) {
  return events ? el("ol.events", events.map(eventItem)) : text && block(text);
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
    el("h4", `${exchange.method} ${exchange.path}`),
    sent && folded("Request headers", block(sent)),
    exchange.request_text && block(exchange.request_text),
  ];
  const response = [
    el("h4", status ? `Status ${status}` : "No response"),
    received &&
      folded(
        ["Response headers ", el("code", exchange.response_headers["content-type"])],
        block(received),
      ),
    responseBody(exchange),
    ending &&
      el("p", { class: `ending ${ending === "complete" ? "quiet" : "warning"}` }, ENDINGS[ending] ?? ending),
  ];
  return [
    el("h3", `Exchange ${index + 1}`),
    el("div.pair.exchange", el("div", request), el("div", response)),
  ];
}
