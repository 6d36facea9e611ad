// What the views share: long texts and lists, which are shown by their two ends, and copying.

const END_CHARACTERS = 2000;
const FIRST_ITEMS = 100;
const LAST_ITEMS = 200;
const MORE_ITEMS = 300;

/** Setting equal text would still clear a selection in it, and be read out again. */
function setText(node, text) {
  if (node.textContent !== spelled(text)) node.textContent = spelled(text);
}

function duration(seconds) {
  if (seconds >= 1) return `${seconds.toFixed(2)} s`;
  return `${(seconds * 1000).toFixed(seconds < 0.01 ? 1 : 0)} ms`;
}

const expanded = new Set(); // by their openings, so that a text stays whole as it grows

function longText(selector, text) {
  const opening = text.slice(0, END_CHARACTERS);
  if (text.length <= 2 * END_CHARACTERS || expanded.has(opening)) return el(selector, text);
  const onclick = () => {
    expanded.add(opening);
    fill(node, text);
  };
  const more = el("button.more", { onclick }, `Show all ${plural(text.length, "character")}`);
  // A cut may fall between the two halves of an emoji.
  const ends = [opening.replace(/\p{Cs}$/u, ""), text.slice(-END_CHARACTERS).replace(/^\p{Cs}/u, "")];
  const node = el(selector, `${ends[0]}…`, more, `…${ends[1]}`);
  return node;
}

const gapWords = (count) => `Show more (${figure(count)} left out here)`;

/** Renders the first items, or as many as reach the one at `through`, then a button for more, then the last. */
function longList(items, render, through = 0) {
  const tail = Math.max(0, items.length - LAST_ITEMS);
  function from(start, wanted) {
    const end = Math.min(tail, wanted);
    const more = el("button.more", { onclick: () => more.replaceWith(...from(end, end + MORE_ITEMS)) }, gapWords(tail - end));
    return [...items.slice(start, end).map(render), ...(end < tail ? [more] : [])];
  }
  return [...from(0, Math.max(FIRST_ITEMS, through < tail ? through + 1 : 0)), ...items.slice(tail).map(render)];
}

let toastTimer;

function toast(message) {
  $("#toast").textContent = message;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => $("#toast").replaceChildren(), 3000);
}

async function copy(text, what) {
  try {
    await navigator.clipboard.writeText(text);
    toast(`Copied ${what}`);
  } catch {
    // Browsers offer the clipboard only on loopback or HTTPS.
    const dialog = $("#manual-copy");
    dialog.querySelector("textarea").value = text;
    dialog.querySelector("button").onclick = () => dialog.close();
    dialog.showModal();
    dialog.querySelector("textarea").select();
  }
}
