// What is on view, the keys that change it, and the polling that keeps it live.

const POLL_MS = 300;

const state = readAddress();
let address = location.hash; // as the page last left it
let feed = new Feed(state.filter);
let shown = null; // the key and run of the request on view
let narrowed = false; // whether a pinned request has yet to be tried against the filters
let trouble = null; // why the last poll failed
let wake = () => {};

const detail = new Detail(byId("detail"), (view) => change({ view }));
const list = new RequestList(byId("requests"), (row, follow) => {
  change({ pinned: follow ? null : { key: row.key, run: feed.run } });
});

const nameOf = (mount) => mount.label || mount.id;
const inScope = (mountId) => !state.mount || mountId === state.mount;

function change(changes) {
  Object.assign(state, changes);
  render();
}

function narrow(changes) {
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
    const facts = [counted(mount.requests, "request"), mount.problems && counted(mount.problems, "problem")];
    return [mount.id, [nameOf(mount), ...facts, mount.ended && "ended"].filter(Boolean).join(" · ")];
  };
  const options = [["", "All mounts"], ...[...feed.mounts.values()].map(option)];
  if (state.mount && !feed.mounts.has(state.mount)) options.push([state.mount, `${state.mount} · gone`]);
  const select = byId("mounts");
  while (select.length > options.length) select.lastChild.remove();
  options.forEach(([id, text], index) => {
    const node = select.options[index] ?? select.appendChild(el("option"));
    setText(node, text);
    if (node.getAttribute("value") !== id) node.value = id;
  });
  if (select.value !== state.mount) select.value = state.mount;
  setText(byId("base-url"), currentMount().ended ? "" : currentMount().base_url);
}

function renderAlerts() {
  const refused = trouble?.status === 401;
  setText(byId("connection"), refused ? "Wrong token" : trouble ? "Offline" : "Live");
  byId("connection").className = trouble ? "bad" : "good";
  const alerts = [...feed.mounts.values()]
    .filter((mount) => mount.reload_error)
    .map((mount) => `The script did not reload, so its last good version still answers. ${mount.reload_error}`);
  if (refused) alerts.unshift("The mock refuses this page's token. Open /_mock/?token=TOKEN with the one that it has now.");
  setText(byId("alerts"), alerts.join("\n"));
}

function renderTotals(visible, elsewhere) {
  const sum = (name) => [...feed.mounts.values()].reduce((all, mount) => all + (inScope(mount.id) ? mount[name] : 0), 0);
  const problems = feed.rows.filter((row) => row.problem && inScope(row.mount)).length;
  setText(byId("problem-count"), figure(problems));
  byId("problem-count").className = problems ? "bad" : "";
  byId("problems").setAttribute("aria-pressed", state.problems);
  const [dropped, held] = [sum("dropped"), sum("requests") - sum("dropped")];
  const total = (visible < held ? `${figure(visible)} of ` : "") + counted(held, "request");
  setText(byId("count"), dropped ? `${total}; ${figure(dropped)} older dropped` : total);
  setText(byId("elsewhere"), state.filter && elsewhere ? `${figure(elsewhere)} more in other mounts` : "");
}

function renderUnplayed() {
  const { count, lines, of } = feed.unplayed;
  const [summary, items] = byId("unplayed").children;
  byId("unplayed").hidden = !count;
  const where = feed.mounts.size > 1 && feed.mounts.has(of) ? ` in ${nameOf(feed.mounts.get(of))}` : "";
  setText(summary, `Not yet played: ${figure(count)}${where}`);
  const all = count > lines.length ? [...lines, `and ${figure(count - lines.length)} more`] : lines;
  if (items.textContent !== all.join("")) items.replaceChildren(...all.map((line) => el("li", line)));
}

function renderDetail() {
  if (shown?.run && shown.run !== feed.run) return detail.showEmpty(NOT_HERE, "It was made before the mock last started.");
  if (shown) return detail.show(shown, state.view);
  const mount = currentMount();
  if (state.mount && !feed.mounts.has(state.mount)) return detail.showEmpty("This mount is gone", "Choose another above.");
  if (state.filter || state.problems) return detail.showEmpty("No request fits", "Clear the filters to see them all.");
  return detail.showEmpty("Waiting for a request", "Point a client at this mount.", `OPENAI_BASE_URL=${mount.base_url}`);
}

function render() {
  if (location.hash !== address) followLink();
  renderAlerts();
  if (!feed.mounts.size) return;
  const fitting = feed.rows.filter((row) => row.problem || !state.problems);
  const visible = fitting.filter((row) => inScope(row.mount));
  const settled = feed.ready && feed.filter === state.filter;
  if (settled && narrowed) {
    if (!visible.some((row) => row.key === state.pinned?.key)) state.pinned = null;
    narrowed = false;
  }
  const newest = visible.length ? { key: visible.at(-1).key, run: feed.run } : null;
  shown = state.pinned ?? (settled ? newest : shown);
  renderMounts();
  renderTotals(visible.length, fitting.length - visible.length);
  renderUnplayed();
  const several = !state.mount && [...feed.mounts.values()].filter((mount) => mount.requests).length > 1;
  const selected = (shown?.run ?? feed.run) === feed.run ? shown?.key : undefined;
  list.show(visible, selected, !state.pinned, several ? (row) => nameOf(feed.mounts.get(row.mount)) : () => "");
  if (!shown && !settled) return;
  renderDetail();
  writeAddress(state, shown);
  address = location.hash;
}

/** A pasted link changes only the address. A poll may notice that before the browser says so. */
function followLink() {
  address = location.hash;
  Object.assign(state, readAddress());
  narrowed = false;
  byId("filter").value = state.filter;
  wake();
}

const toggleProblems = () => narrow({ problems: !state.problems });

const SHORTCUTS = {
  j: () => list.move(1),
  k: () => list.move(-1),
  p: toggleProblems,
  c: () => detail.copy("curl"),
  r: () => detail.copy("rule"),
  m: () => byId("mounts").focus(),
  "/": () => byId("filter").select(),
  ...Object.fromEntries(VIEWS.map((_, view) => [view + 1, () => change({ view })])),
};
const LIST_KEYS = {
  ArrowDown: () => list.move(1),
  ArrowUp: () => list.move(-1),
  PageDown: () => list.move(list.pageSize),
  PageUp: () => list.move(-list.pageSize),
  Home: () => list.move(-Infinity),
  End: () => list.move(Infinity),
};

function actionFor({ target, key }) {
  if (target.closest("dialog")) return undefined;
  if (target.matches("#filter, select")) {
    const leaves = key === "Escape" || (target.matches("input") && ["Enter", "ArrowDown"].includes(key));
    return leaves && (() => byId("requests").focus());
  }
  return SHORTCUTS[key] ?? (target.matches("body, #requests") && LIST_KEYS[key]);
}

document.onkeydown = (event) => {
  const action = !(event.ctrlKey || event.metaKey || event.altKey) && actionFor(event);
  if (!action) return;
  event.preventDefault();
  action();
};
window.onhashchange = render;
byId("problems").onclick = toggleProblems;
byId("filter").value = state.filter;
byId("filter").oninput = (event) => narrow({ filter: event.target.value });
byId("mounts").onchange = (event) => narrow({ mount: event.target.value });
byId("elsewhere").onclick = () => narrow({ mount: "" });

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
