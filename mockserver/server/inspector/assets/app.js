// What is on view, the keys that change it, and the polling that keeps it live.

const POLL_MS = 300;

const state = readAddress();
let address = location.hash; // as the page last left it
let feed = new Feed(state.filter);
let shown = null; // the key and run of the request on view
let narrowed = false; // whether a pinned request has yet to be tried against the filters
let displaced = null; // the pinned request that a filter hid
let widened = false; // whether the page pinned its request only so that a wider filter would not move it
let trouble = null; // why the last poll failed
let wake = () => {};

const detail = new Detail($("#detail"), (view) => change({ view }));
const list = new RequestList($("#requests"), (row) => pin({ key: row.key, run: feed.run }));

const nameOf = (mount) => mount.label || mount.id;
const inScope = (mountId) => !state.mount || mountId === state.mount;

function change(changes) {
  Object.assign(state, changes);
  render();
}

/** With null, the page follows the newest request. */
function pin(pinned) {
  [displaced, widened] = [null, false];
  change({ pinned });
}

function follow() {
  pin(null);
  list.reveal();
}

/** Loosening a filter keeps the request on view, or goes back to the one that the filter hid. */
function narrow(changes) {
  const next = { ...state, ...changes };
  const looser = state.filter.includes(next.filter) && next.problems <= state.problems && [state.mount, ""].includes(next.mount);
  if (looser && !state.pinned) [state.pinned, widened] = [shown ?? displaced, shown !== null];
  narrowed = true;
  change(changes);
  list.reveal();
  wake();
}

/** The mount whose script the page speaks of. */
function currentMount() {
  const newest = [...feed.mounts.values()].findLast((mount) => !mount.ended);
  return feed.mounts.get(state.mount || shown?.key.split("/")[0]) ?? newest;
}

function renderMounts() {
  const option = (mount) => {
    const facts = [plural(mount.requests, "request"), mount.problems && plural(mount.problems, "problem")];
    return [mount.id, [nameOf(mount), ...facts, mount.ended && "ended"].filter(Boolean).join(" · ")];
  };
  const options = [["", "All mounts"], ...[...feed.mounts.values()].map(option)];
  if (state.mount && !feed.mounts.has(state.mount)) options.push([state.mount, `${state.mount} · gone`]);
  const select = $("#mounts");
  while (select.length > options.length) select.lastChild.remove();
  options.forEach(([id, text], index) => {
    const node = select.options[index] ?? select.appendChild(el("option"));
    setText(node, text);
    if (node.getAttribute("value") !== id) node.value = id;
  });
  if (select.value !== state.mount) select.value = state.mount;
  setText($("#base-url"), currentMount().ended ? "" : currentMount().base_url);
}

function renderAlerts() {
  const refused = trouble?.status === 401;
  setText($("#connection"), refused ? "Wrong token" : trouble ? "Offline" : "Live");
  $("#connection").className = trouble ? "bad" : "good";
  const alerts = [...feed.mounts.values()]
    .filter((mount) => mount.reload_error)
    .map((mount) => `The script did not reload, so its last good version still answers. ${mount.reload_error}`);
  if (refused) alerts.unshift("The mock refuses this page's token. Open /_mock/?token=TOKEN with the one that it has now.");
  setText($("#alerts"), alerts.join("\n"));
}

function renderTotals(visible, elsewhere) {
  const sum = (name) => [...feed.mounts.values()].reduce((all, mount) => all + (inScope(mount.id) ? mount[name] : 0), 0);
  const problems = feed.rows.filter((row) => row.problem && inScope(row.mount)).length;
  setText($("#problem-count"), figure(problems));
  $("#problem-count").className = problems ? "bad" : "";
  $("#problems").setAttribute("aria-pressed", state.problems);
  const [dropped, held] = [sum("dropped"), sum("requests") - sum("dropped")];
  const total = (visible < held ? `${figure(visible)} of ` : "") + plural(held, "request");
  setText($("#count"), dropped ? `${total}; ${figure(dropped)} older dropped` : total);
  setText($("#elsewhere"), state.filter && elsewhere ? `${figure(elsewhere)} more in other mounts` : "");
}

function renderUnplayed() {
  const { count, lines, of } = feed.unplayed;
  const [summary, items] = $("#unplayed").children;
  $("#unplayed").hidden = !count;
  const where = feed.mounts.size > 1 && feed.mounts.has(of) ? ` in ${nameOf(feed.mounts.get(of))}` : "";
  setText(summary, `Not yet played: ${figure(count)}${where}`);
  const all = count > lines.length ? [...lines, `and ${figure(count - lines.length)} more`] : lines;
  if (items.textContent !== spelled(all.join(""))) fill(items, all.map((line) => el("li", spelled(line))));
}

function renderDetail() {
  if (shown?.run && shown.run !== feed.run) return detail.showEmpty(NOT_HERE, "It was made before the mock last started.");
  if (shown) return detail.show(shown, state.view);
  const mount = currentMount();
  if (state.mount && !feed.mounts.has(state.mount)) return detail.showEmpty("This mount is gone", "Choose another above.");
  if (state.filter || state.problems) return detail.showEmpty("No request fits", "Clear the filters to see them all.");
  return detail.showEmpty("Waiting for a request", "Point a client at this mount.", mount.variables);
}

function render() {
  if (location.hash !== address) followLink();
  renderAlerts();
  if (!feed.mounts.size) return;
  const fitting = feed.rows.filter((row) => row.problem || !state.problems);
  const visible = fitting.filter((row) => inScope(row.mount));
  const settled = feed.ready && feed.filter === state.filter;
  const justSettled = settled && narrowed;
  if (justSettled) {
    const place = visible.findIndex((row) => row.key === state.pinned?.key);
    if (place < 0 && !widened) displaced = state.pinned ?? displaced;
    if (place < 0 || (widened && place === visible.length - 1)) state.pinned = null;
    narrowed = widened = false;
  }
  const newest = visible.length ? { key: visible.at(-1).key, run: feed.run } : null;
  shown = state.pinned ?? (settled ? newest : shown);
  renderMounts();
  renderTotals(visible.length, fitting.length - visible.length);
  renderUnplayed();
  const several = !state.mount && [...feed.mounts.values()].filter((mount) => mount.requests).length > 1;
  const selected = (shown?.run ?? feed.run) === feed.run ? shown?.key : undefined;
  list.show(visible, selected, !state.pinned, several ? (row) => nameOf(feed.mounts.get(row.mount)) : () => "");
  if (justSettled) list.reveal();
  $("#follow").setAttribute("aria-pressed", !state.pinned);
  setText($("#follow"), state.pinned ? "Follow the newest" : "Following the newest");
  if (!shown && !settled) return;
  renderDetail();
  writeAddress(state, shown);
  address = location.hash;
}

/** A pasted link changes only the address. A poll may notice that before the browser says so. */
function followLink() {
  address = location.hash;
  Object.assign(state, readAddress());
  narrowed = widened = false;
  displaced = null;
  $("#filter").value = state.filter;
  wake();
}

const toggleProblems = () => narrow({ problems: !state.problems });

const SHORTCUTS = {
  j: () => list.move(1),
  k: () => list.move(-1),
  p: toggleProblems,
  c: () => detail.copy("curl"),
  r: () => detail.copy("rule"),
  m: () => $("#mounts").focus(),
  "/": () => $("#filter").select(),
  ...Object.fromEntries(VIEWS.map((_, view) => [view + 1, () => change({ view })])),
};
const LIST_KEYS = {
  ArrowDown: () => list.move(1),
  ArrowUp: () => list.move(-1),
  PageDown: () => list.move(list.pageSize),
  PageUp: () => list.move(-list.pageSize),
  Home: () => list.move(-Infinity),
  End: follow,
};

function actionFor({ target, key }) {
  if (target.closest("dialog")) return undefined;
  if (target.matches("#filter, select")) {
    const leaves = key === "Escape" || (target.matches("input") && ["Enter", "ArrowDown"].includes(key));
    return leaves && (() => $("#requests").focus());
  }
  // Within what scrolls, these keys scroll it. End does so only on the panel itself, and not on a button in it.
  const scrolls = key === "End" ? target.matches("#panel") : target.closest("#panel, .verdict, #unplayed");
  return SHORTCUTS[key] ?? (!scrolls && LIST_KEYS[key]);
}

document.onkeydown = (event) => {
  const action = !(event.ctrlKey || event.metaKey || event.altKey) && actionFor(event);
  if (!action) return;
  event.preventDefault();
  action();
};
window.onhashchange = render;
$("#problems").onclick = toggleProblems;
$("#follow").onclick = () => (state.pinned ? follow() : pin(shown));
$("#filter").value = state.filter;
$("#filter").oninput = (event) => narrow({ filter: event.target.value });
$("#mounts").onchange = (event) => narrow({ mount: event.target.value });
$("#elsewhere").onclick = () => narrow({ mount: "" });

/** Whether to ask again without a pause. The old rows stay on view until a new filter has its own. */
async function update() {
  const next = feed.filter === state.filter ? feed : new Feed(state.filter);
  const run = feed.run;
  try {
    const behind = await next.advance(currentMount()?.id ?? "");
    if (run && next.run !== run) state.pinned = shown = null;
    [feed, trouble] = [next, null];
    return behind;
  } catch (error) {
    trouble = error;
    return false;
  }
}

for (;;) {
  const behind = await update();
  render();
  await detail.refresh();
  const outdated = feed.filter !== state.filter || feed.unplayed.of !== currentMount()?.id;
  if (trouble || !(behind || outdated)) {
    if (!trouble) await keepNewest(feed);
    await new Promise((resolve) => {
      wake = resolve;
      setTimeout(resolve, POLL_MS);
    });
  }
}
