// Building elements, for the inspector and the conformance report. Nothing here or there parses HTML.
// A string becomes text, in which the characters that a browser would hide or obey are named.

const $ = (selector) => document.querySelector(selector);

// The joiners and tags that emoji and some scripts are spelled with are left alone.
const UNSEEN = /((?![\n\t\u{e0020}-\u{e007f}]|\p{Join_Control})[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}])/gu;
const CHARACTER_NAMES = { "\0": "NUL", "\n": "LF", "\r": "CR", "\x1b": "ESC", "\ufeff": "BOM" };

const characterName = (character) =>
  CHARACTER_NAMES[character] ?? `U+${character.codePointAt(0).toString(16).toUpperCase().padStart(4, "0")}`;
const controlMark = (character) => el("span.control", characterName(character));

/** The same for places that hold no elements, such as attributes, options and the title. */
const spelled = (text) => text.replace(UNSEEN, (character) => `<${characterName(character)}>`);

/** `el("div.a.b", {title: "t", onclick}, child, ...)`. Attributes are optional, and empty ones are left out. */
function el(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag);
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node[name] = value;
    else if (value) node.setAttribute(name, spelled(value));
  }
  if (classes.length) node.classList.add(...classes);
  return fill(node, rest);
}

/** Children may be nested in lists. Those that are empty, false or missing are left out. */
function fill(node, ...children) {
  node.replaceChildren();
  for (const child of children.flat(Infinity).filter(Boolean)) {
    if (child instanceof Node) node.append(child);
    else child.split(UNSEEN).forEach((part, index) => node.append(index % 2 ? controlMark(part) : part));
  }
  return node;
}

const figure = (count) => count.toLocaleString("en");
const plural = (count, noun) => `${figure(count)} ${noun}${count === 1 ? "" : "s"}`;
