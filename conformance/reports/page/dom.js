// Building elements. Strings only ever become text, with the characters that a browser would hide or obey named.

const $ = (selector) => document.querySelector(selector);

// The joiners and tags that emoji and some scripts are spelled with are left alone.
const UNSEEN = /((?![\n\t\u{e0020}-\u{e007f}]|\p{Join_Control})[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}])/gu;
const CHARACTER_NAMES = { "\0": "NUL", "\n": "LF", "\r": "CR", "\x1b": "ESC", "\ufeff": "BOM" };

function nameOf(character) {
  return (
    CHARACTER_NAMES[character] ?? `U+${character.codePointAt(0).toString(16).toUpperCase().padStart(4, "0")}`
  );
}

const controlMark = (character) => el("span", { class: "control" }, nameOf(character));

/** For places that hold no elements: attributes, options and the title. */
const spelled = (text) => text.replace(UNSEEN, (character) => `<${nameOf(character)}>`);

/** Children may be nested in lists. Those that are empty, false or missing are left out. */
function fill(element, ...children) {
  element.replaceChildren();
  for (const child of children.flat(Infinity).filter(Boolean)) {
    if (child instanceof Node) element.append(child);
    else child.split(UNSEEN).forEach((part, index) => element.append(index % 2 ? controlMark(part) : part));
  }
  return element;
}

function el(tag, attributes, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes))
    if (value) element.setAttribute(name, spelled(value));
  return fill(element, children);
}

/** A box of text that may scroll, so the keyboard must be able to reach it. */
const block = (text, kind) => el("pre", { class: kind, tabindex: "0" }, text);
/** A sentence, with what stands between backticks as code. */
const prose = (text) =>
  text?.split(/`([^`]+)`/).map((part, index) => (index % 2 ? el("code", {}, part) : part));
const folded = (label, content) => el("details", {}, el("summary", {}, label), content);
const plural = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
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
