// The request on view: what became of it, and four ways to look at it.

const VERDICTS = {
  answered: ["Answered", "by"],
  rejected: ["Refused", "by the check"],
  unmatched: ["No match", "nearest:"],
};
const ENDINGS = { disconnect: "connection severed", client_left: "the client left before the end" };
const VIEWS = [
  ["Conversation", conversationView],
  ["Stream", timelineView],
  ["Request", (entry) => rawView(entry.headers, entry.body == null ? entry.request_text : pretty(entry.body))],
  ["Response", (entry) => rawView(entry.response_headers, entry.response_text)],
];

const clockTime = (entry) => new Date(entry.time * 1000).toLocaleTimeString("en-GB");
const statusOf = (entry) => String(entry.status || "---"); // a hang sends none
const toneOf = (entry) => (entry.outcome === "answered" && entry.status >= 400 ? "failed" : entry.outcome);

function rawView(headers, body) {
  const pairs = Object.entries(headers ?? {}).map(([name, value]) => [el("dt", name), el("dd", asText(value))]);
  return [
    el("h3", "Body"),
    body ? longText("pre.box", body) : el("p.quiet", "None."),
    el("h3", "Headers"),
    el("dl.pairs.box", pairs),
  ];
}

function verdictView(entry) {
  const [verdict, link] = VERDICTS[entry.outcome];
  const facts = [clockTime(entry), entry.duration == null ? "in progress" : duration(entry.duration), ENDINGS[entry.ending]];
  return el(
    "section.verdict",
    el(
      "header",
      el("strong", verdict),
      entry.source && el("span", el("span.quiet", `${link} `), el("code", entry.source)),
      entry.field && el("span", el("span.quiet", "at "), el("code", entry.field)),
      el("span.when.quiet", facts.filter(Boolean).join(" · ")),
    ),
    entry.detail && longText("div.text", entry.detail),
  );
}

class Detail {
  #node;
  #view = 0;
  #entry;
  #baseUrl;

  constructor(node) {
    this.#node = node;
  }

  show(entry, baseUrl) {
    if (entry === this.#entry) return;
    const same = entry.number === this.#entry?.number && baseUrl === this.#baseUrl;
    this.#entry = entry;
    this.#baseUrl = baseUrl;
    this.#render();
    if (!same) this.#node.scrollTop = 0;
  }

  showEmpty(title, advice, command) {
    const view = el("div.empty", el("h2", title), el("p", advice), command && el("pre.box", command));
    if (this.#node.textContent !== view.textContent) this.#node.replaceChildren(view);
    this.#entry = undefined;
  }

  choose(view) {
    const inTabs = document.activeElement?.getAttribute("role") === "tab";
    this.#view = (view + VIEWS.length) % VIEWS.length;
    if (this.#entry) this.#render();
    if (inTabs) byId(`tab-${this.#view}`).focus();
  }

  copyCurl() {
    if (this.#entry) copy(asCurl(this.#entry, this.#baseUrl), "as curl");
  }

  copyRule() {
    if (this.#entry) copy(asRule(this.#entry), "as a rule");
  }

  #render() {
    const entry = this.#entry;
    const focused = this.#node.contains(document.activeElement) && document.activeElement.id;
    const panel = { id: "panel", role: "tabpanel", tabindex: 0, "aria-labelledby": `tab-${this.#view}` };
    this.#node.className = entry.outcome;
    this.#node.replaceChildren(
      this.#title(entry),
      verdictView(entry),
      this.#tabs(),
      el("section", panel, VIEWS[this.#view][1](entry)),
    );
    if (focused) byId(focused).focus({ preventScroll: true });
  }

  #title(entry) {
    const button = (id, key, label, onclick) => el("button", { id, title: `Key: ${key}`, onclick }, label);
    return el(
      "div.title",
      el(`span.badge.${toneOf(entry)}`, statusOf(entry)),
      el("h2.clip", { title: entry.path }, `${entry.method} ${entry.path}`),
      button("copy-curl", "c", "Copy as curl", () => this.copyCurl()),
      button("copy-rule", "r", "Copy as rule", () => this.copyRule()),
    );
  }

  #tabs() {
    const onkeydown = (event) => {
      const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
      if (step) this.choose(this.#view + step);
    };
    const tabs = VIEWS.map(([name], index) => {
      const chosen = index === this.#view;
      const state = { role: "tab", id: `tab-${index}`, "aria-selected": chosen, tabindex: chosen ? 0 : -1 };
      return el("button", { ...state, onclick: () => this.choose(index) }, name);
    });
    return el("div", { role: "tablist", onkeydown }, tabs);
  }
}
