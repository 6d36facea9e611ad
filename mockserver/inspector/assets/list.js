// The list of requests. Only the rows in view exist, so its length costs nothing.

const ROW_HEIGHT = 56;
const SPARE_ROWS = 4;

function questionOf(entry) {
  const last = asObject(messagesOf(entry).at(-1));
  const text = textsOf(last.content).join(" ").slice(0, 200);
  if (!text) return `${entry.method} ${entry.path}`;
  return last.role === "user" ? text : `${asText(last.role)}: ${text}`;
}

function resultOf(entry) {
  if (entry.detail) return entry.detail;
  const { choices, error } = replyOf(entry);
  const message = choices[0]?.message ?? {};
  const calls = callsOf(message).map((call) => `${call.name}()`);
  const said = error || calls.join(", ") || textsOf(message.content).join("") || asText(message.refusal);
  return said ? `→ ${said}` : (entry.source ?? "");
}

class RequestList {
  #box;
  #rows;
  #entries = [];
  #selected;
  #onSelect;
  #drawn = new Map();

  constructor(box, onSelect) {
    this.#box = box;
    this.#rows = box.firstElementChild;
    this.#onSelect = onSelect;
    box.onscroll = () => this.#draw();
    new ResizeObserver(() => this.#draw()).observe(box);
  }

  /** With `follow`, a list that is scrolled to its end stays there. */
  show(entries, selected, follow) {
    const atEnd = this.#box.scrollHeight - this.#box.scrollTop - this.#box.clientHeight < ROW_HEIGHT;
    this.#entries = entries;
    this.#selected = selected;
    this.#rows.style.height = `${entries.length * ROW_HEIGHT}px`;
    if (follow && atEnd) this.#box.scrollTop = this.#box.scrollHeight;
    this.#draw();
  }

  get pageSize() {
    return Math.max(1, Math.floor(this.#box.clientHeight / ROW_HEIGHT));
  }

  move(step) {
    const index = Math.max(0, Math.min(this.#entries.length - 1, this.#position() + step));
    if (!this.#entries[index]) return;
    this.#onSelect(this.#entries[index], step === Infinity);
    this.reveal();
  }

  reveal() {
    const top = this.#position() * ROW_HEIGHT;
    const lowest = top + ROW_HEIGHT - this.#box.clientHeight;
    this.#box.scrollTop = Math.min(top, Math.max(this.#box.scrollTop, lowest));
    this.#draw();
  }

  #position() {
    return this.#entries.findIndex((entry) => entry.number === this.#selected);
  }

  /** A row stays the same element while in view, or a click would be lost whenever a request arrives. */
  #draw() {
    const first = Math.max(0, Math.floor(this.#box.scrollTop / ROW_HEIGHT) - SPARE_ROWS);
    const visible = this.#entries.slice(first, first + this.pageSize + 2 * SPARE_ROWS);
    const rows = new Map(visible.map((entry) => [entry, this.#drawn.get(entry) ?? this.#row(entry)]));
    for (const [entry, row] of this.#drawn) if (!rows.has(entry)) row.remove();
    this.#drawn = rows;
    [...rows].forEach(([entry, row], offset) => {
      row.style.top = `${(first + offset) * ROW_HEIGHT}px`;
      row.setAttribute("aria-selected", entry.number === this.#selected);
      row.setAttribute("aria-posinset", first + offset + 1);
      row.setAttribute("aria-setsize", this.#entries.length);
      if (this.#rows.children[offset] !== row) this.#rows.insertBefore(row, this.#rows.children[offset] ?? null);
    });
    this.#box.setAttribute("aria-activedescendant", `request-${this.#selected}`);
  }

  #row(entry) {
    return el(
      `div.row.${toneOf(entry)}`,
      { role: "option", id: `request-${entry.number}`, onclick: () => this.#onSelect(entry, false) },
      el("span.badge", statusOf(entry)),
      el("span.clip", questionOf(entry)),
      el("small", clockTime(entry)),
      el("small.number", `#${entry.number}`),
      el("small.result.clip", resultOf(entry).slice(0, 200)),
    );
  }
}
