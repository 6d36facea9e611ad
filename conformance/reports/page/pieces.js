// Small pieces that several views are built from.

/** A box of text that may scroll, so the keyboard must be able to reach it. */
const block = (text, kind) => el("pre", { class: kind, tabindex: "0" }, text);
/** A sentence, with what stands between backticks as code. */
const prose = (text) =>
  text?.split(/`([^`]+)`/).map((part, index) => (index % 2 ? el("code", part) : part));
const folded = (label, content) => el("details", el("summary", label), content);
const between = (parts, separator) => parts.filter(Boolean).map((part, index) => [index && separator, part]);

function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}
