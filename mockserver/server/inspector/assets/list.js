// The list of requests. Only the rows in view exist, so its length costs nothing.

const ROW_HEIGHT = 56;
const SPARE_ROWS = 4;

class RequestList {
  #box;
  #canvas;
  #rows = [];
  #selected;
  #revealed;
  #mountName;
  #onSelect;
  #drawn = new Map();

  constructor(box, onSelect) {
    this.#box = box;
    this.#canvas = box.firstElementChild;
    this.#onSelect = onSelect;
    box.onscroll = () => this.#draw();
    new ResizeObserver(() => this.reveal()).observe(box);
  }

  /** With `follow`, a list that is scrolled to its end stays there. Without, a new choice is brought into view. */
  show(rows, selected, follow, mountName) {
    const atEnd = this.#box.scrollHeight - this.#box.scrollTop - this.#box.clientHeight < ROW_HEIGHT;
    this.#rows = rows;
    this.#selected = selected;
    this.#mountName = mountName;
    this.#canvas.style.height = `${rows.length * ROW_HEIGHT}px`;
    if (follow && atEnd) this.#box.scrollTop = this.#box.scrollHeight;
    if (!follow && selected !== this.#revealed) this.reveal();
    this.#draw();
  }

  get pageSize() {
    return Math.max(1, Math.floor(this.#box.clientHeight / ROW_HEIGHT));
  }

  move(step) {
    const index = Math.max(0, Math.min(this.#rows.length - 1, this.#position() + step));
    if (!this.#rows[index]) return;
    this.#onSelect(this.#rows[index]);
    this.reveal();
  }

  reveal() {
    const top = this.#position() * ROW_HEIGHT;
    if (top >= 0) {
      const lowest = top + ROW_HEIGHT - this.#box.clientHeight;
      this.#box.scrollTop = Math.min(top, Math.max(this.#box.scrollTop, lowest));
      this.#revealed = this.#selected;
    }
    this.#draw();
  }

  #position() {
    return this.#rows.findIndex((row) => row.key === this.#selected);
  }

  /** A row stays the same element while in view, or a click would be lost whenever a request arrives. */
  #draw() {
    const first = Math.max(0, Math.floor(this.#box.scrollTop / ROW_HEIGHT) - SPARE_ROWS);
    const visible = this.#rows.slice(first, first + this.pageSize + 2 * SPARE_ROWS);
    const nodes = new Map(visible.map((row) => [row.serial, this.#drawn.get(row.serial) ?? this.#node()]));
    for (const [serial, node] of this.#drawn) if (!nodes.has(serial)) node.remove();
    this.#drawn = nodes;
    visible.forEach((row, offset) => {
      const node = nodes.get(row.serial);
      this.#describe(node, row, first + offset);
      if (this.#canvas.children[offset] !== node) this.#canvas.insertBefore(node, this.#canvas.children[offset] ?? null);
    });
    this.#box.setAttribute("aria-activedescendant", `request-${this.#selected}`);
  }

  #node() {
    const below = el("span.below", el("small.result.clip"), el("small.origin.clip"));
    return el("div", { role: "option" }, el("span.badge"), el("span.asked.clip"), el("small"), el("small.number"), below);
  }

  #describe(node, row, position) {
    const mount = this.#mountName(row).split("::").at(-1); // a test's id ends in its name
    const origin = [row.host, mount].filter(Boolean).join(" · ");
    const texts = [statusOf(row), row.asked, clockTime(row), `#${row.number}`, row.result, origin];
    node.querySelectorAll(".badge, .asked, small").forEach((part, index) => setText(part, texts[index]));
    Object.assign(node, { id: `request-${row.key}`, className: `row ${row.tone}`, onclick: () => this.#onSelect(row) });
    node.style.top = `${position * ROW_HEIGHT}px`;
    node.setAttribute("aria-selected", row.key === this.#selected);
    node.setAttribute("aria-posinset", position + 1);
    node.setAttribute("aria-setsize", this.#rows.length);
  }
}
