// The request on view: what became of it, and four ways to look at it.

const NOT_HERE = "This request is not here";
const SOURCE_WORDS = { answered: "by", rejected: "by the check", unmatched: "nearest:" };
// A view draws into the panel, and returns what brings it up to date as the reply grows.
const VIEWS = [
  { name: "Conversation", draw: drawConversation },
  { name: "Stream", draw: drawTimeline },
  { name: "Request", draw: (panel, { request }) => drawMessage(panel, request) },
  { name: "Response", draw: drawResponse },
];

const clockTime = ({ time }) => new Date(time * 1000).toLocaleTimeString("en-GB");
const statusOf = ({ status }) => String(status || "---"); // a hang sends none
const explained = (error) => (error instanceof Refused ? error.message : "The mock is offline.");

let indenting = true;

function drawMessage(panel, message) {
  const { headers, body, indented } = message;
  const pairs = Object.entries(headers).map(([name, value]) => [el("dt", name), el("dd", value)]);
  const text = () => longText("pre.box", (indenting && indented) || body);
  const toggle = el("input", { type: "checkbox", id: "indent" });
  toggle.checked = indenting;
  toggle.onchange = () => {
    indenting = toggle.checked;
    panel.querySelector("pre").replaceWith(text());
  };
  fill(
    panel,
    el("h3", "Body", indented && el("label", toggle, "Indent")),
    body ? text() : el("p.quiet", "None."),
    el("h3", "Headers"),
    pairs.length ? el("dl.pairs.box", pairs) : el("p.quiet", "None."),
  );
}

function drawResponse(panel, { response }) {
  drawMessage(panel, response);
  return (grown) => drawMessage(panel, grown.response);
}

function verdictView(exchange, showMarked) {
  const { title, source, field, outcome, reason, warnings } = exchange;
  const left = exchange.client_left && title === "Hung" && "the client left";
  const facts = [clockTime(exchange), exchange.open ? "in progress" : duration(exchange.duration), left];
  const link = title === "Answered" || outcome !== "answered" ? SOURCE_WORDS[outcome] : "from";
  const jump = el("button.link", { id: "show-marked", onclick: showMarked }, "Show the message");
  return [
    el(
      "header",
      el("strong", title),
      source && el("span", el("span.quiet", `${link} `), el("code", source)),
      field && el("span", el("span.quiet", "at "), el("code", field)),
      el("span.when.quiet", facts.filter(Boolean).join(" · ")),
    ),
    reason && el("div.reason", longText("span.text", `${reason} `), exchange.turns.some(holdsMark) && jump),
    warnings.map((warning) => longText("div.text.warning", `Warning: ${warning}`)),
  ];
}

class Detail {
  #node;
  #onView;
  #view = 0;
  #wanted; // the key and run that were last asked for
  #exchange;
  #grow;

  constructor(node, onView) {
    this.#node = node;
    this.#onView = onView;
  }

  show(wanted, view) {
    const otherView = view !== this.#view;
    this.#view = view;
    if (otherView && this.#exchange) this.#render();
    if (wanted.key === this.#wanted?.key && wanted.run === this.#wanted.run) return;
    this.#wanted = { ...wanted, loaded: false };
    this.refresh();
  }

  showEmpty(title, advice, command) {
    this.#wanted = undefined;
    this.#renderEmpty(title, advice, command);
  }

  /** Fetches the request if it has not come yet, or if its reply is still being sent. */
  async refresh() {
    const wanted = this.#wanted;
    if (!wanted || wanted.busy || (wanted.loaded && !this.#exchange?.open)) return;
    wanted.busy = true;
    const found = await getExchange(wanted).catch((error) => error);
    wanted.busy = false;
    if (wanted !== this.#wanted) return;
    if (!(found instanceof Error)) this.#take(found, wanted);
    else if (!wanted.loaded) this.#renderEmpty(NOT_HERE, explained(found));
  }

  async copy(form) {
    if (!this.#exchange) return;
    try {
      await copy(await ask(`${exchangePath(this.#exchange.key)}/${form}`), `as ${form}`);
    } catch (error) {
      toast(explained(error));
    }
  }

  #take(exchange, wanted) {
    const before = this.#exchange;
    this.#exchange = exchange;
    if (wanted.loaded) {
      if (before.title !== exchange.title || !exchange.open) this.#renderVerdict();
      if (before.response.body !== exchange.response.body || !exchange.open) this.#grow?.(exchange);
    } else {
      wanted.loaded = true;
      this.#render();
    }
  }

  #renderEmpty(title, advice, command) {
    const view = el("div.empty", el("h2", title), el("p", advice), command && el("pre.box", command));
    if (this.#node.textContent !== view.textContent) this.#node.replaceChildren(view);
    this.#exchange = undefined;
  }

  #render() {
    const focused = this.#node.contains(document.activeElement) && document.activeElement.id;
    const panel = el("section", { id: "panel", role: "tabpanel", tabindex: "0", "aria-labelledby": `tab-${this.#view}` });
    this.#grow = VIEWS[this.#view].draw(panel, this.#exchange);
    fill(this.#node, this.#title(), el("section.verdict"), this.#tabs(), panel);
    this.#renderVerdict();
    if (focused) document.getElementById(focused.startsWith("tab-") ? `tab-${this.#view}` : focused)?.focus({ preventScroll: true });
    // Readers come for the message at fault, or else for the start of the reply, or the last message.
    const marked = panel.querySelector(".turn .marked");
    const last = panel.querySelector(".replies .turn") ?? panel.querySelector(":scope > .turn:last-of-type");
    const [box, frame] = [(marked ?? last)?.getBoundingClientRect(), panel.getBoundingClientRect()];
    const height = marked ? box.height : Math.min(box?.height, frame.height / 4);
    if (box?.top + height > frame.bottom) panel.scrollTop = box.top - frame.top - Math.max(8, frame.height - height) / 2;
  }

  #renderVerdict() {
    this.#node.className = this.#exchange.tone;
    fill(this.#node.querySelector(".verdict"), verdictView(this.#exchange, () => this.#showMarked()));
  }

  #showMarked() {
    this.#onView(0);
    this.#node.querySelector(".turn .marked").scrollIntoView({ block: "center" });
  }

  #title() {
    const { method, label } = this.#exchange;
    const path = this.#exchange.url ?? this.#exchange.path;
    const button = (form) =>
      el("button", { id: `copy-${form}`, title: `Key: ${form[0]}`, onclick: () => this.copy(form) }, `Copy as ${form}`);
    return el(
      "div.title",
      el("span.badge", statusOf(this.#exchange)),
      el("h2.clip", { title: `${path} ${label}` }, `${method} ${path}`, label && el("small.quiet", label)),
      el("span.actions", button("curl"), button("rule")),
    );
  }

  #tabs() {
    const onkeydown = (event) => {
      const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
      if (step) this.#onView((this.#view + step + VIEWS.length) % VIEWS.length);
    };
    const tabs = VIEWS.map(({ name }, index) => {
      const chosen = index === this.#view;
      const state = { role: "tab", id: `tab-${index}`, "aria-selected": `${chosen}`, tabindex: chosen ? "0" : "-1" };
      return el("button", { ...state, onclick: () => this.#onView(index) }, name);
    });
    return el("div", { role: "tablist", onkeydown }, tabs);
  }
}
