// Building elements. Every string becomes a text node; nothing here or elsewhere parses HTML.

const SHOWN_CHARACTERS = 4000;
const SHOWN_ITEMS = 300;

const byId = (id) => document.getElementById(id);

/** `el("div.a.b", {title: "t", onclick}, child, ...)`. Attributes are optional; falsy children are left out. */
function el(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag);
  node.classList.add(...classes);
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node[name] = value;
    else node.setAttribute(name, value);
  }
  return fill(node, ...rest);
}

function fill(node, ...children) {
  node.replaceChildren();
  for (const child of children.flat(3)) if (child) node.append(child);
  return node;
}

/** Setting equal text would still clear a selection in it, and be read out again. */
function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

const figure = (count) => count.toLocaleString("en");
const counted = (count, noun) => `${figure(count)} ${noun}${count === 1 ? "" : "s"}`;

function duration(seconds) {
  if (seconds >= 1) return `${seconds.toFixed(2)} s`;
  return `${(seconds * 1000).toFixed(seconds < 0.01 ? 1 : 0)} ms`;
}

const expanded = new Set(); // by their openings, so that a text stays whole as it grows

function longText(selector, text) {
  const opening = text.slice(0, SHOWN_CHARACTERS);
  if (opening === text || expanded.has(opening)) return el(selector, text);
  const onclick = () => {
    expanded.add(opening);
    node.replaceChildren(text);
  };
  const node = el(selector, opening, "…", el("button.more", { onclick }, `Show all ${counted(text.length, "character")}`));
  return node;
}

/** Renders a few hundred items, or as many as reach the one at `through`, then a button for more. */
function longList(items, render, start = 0, through = 0) {
  const end = Math.max(start + SHOWN_ITEMS, through + 1);
  const nodes = items.slice(start, end).map((item, offset) => render(item, start + offset));
  if (end >= items.length) return nodes;
  const onclick = () => more.replaceWith(...longList(items, render, end));
  const more = el("button.more", { onclick }, `Show more (${figure(items.length - end)} left)`);
  return [...nodes, more];
}

let toastTimer;

function toast(message) {
  byId("toast").textContent = message;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => byId("toast").replaceChildren(), 3000);
}

async function copy(text, what) {
  try {
    await navigator.clipboard.writeText(text);
    toast(`Copied ${what}`);
  } catch {
    // Browsers offer the clipboard only on loopback or HTTPS.
    const dialog = byId("manual-copy");
    dialog.querySelector("textarea").value = text;
    dialog.querySelector("button").onclick = () => dialog.close();
    dialog.showModal();
    dialog.querySelector("textarea").select();
  }
}
