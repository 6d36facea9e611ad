// What is on view, the keys that change it, and the polling that keeps it live.

const POLL_MS = 400;

const linked = new URLSearchParams(location.hash.slice(1));
const state = {
  mounts: [],
  chosenMount: linked.get("mount"), // until the user chooses, the page goes where the traffic is
  pinned: Number(linked.get("request")) || null, // until then, too, it follows the newest request
  feed: null,
  selected: null,
  problemsOnly: false,
  offline: false,
};
const detail = new Detail(byId("detail"));
const list = new RequestList(byId("requests"), (entry, follow) => choose(state.feed.mount.id, follow ? null : entry.number));

const isProblem = (entry) => entry.outcome !== "answered";

function choose(mount, request) {
  state.chosenMount = mount;
  state.pinned = request;
  history.replaceState(null, "", `#${new URLSearchParams(request ? { mount, request } : { mount })}`);
  pickFeed();
  render();
}

function pickFeed() {
  const current = state.feed?.mount;
  const known = current && !state.mounts.some(({ id }) => id === current.id) ? [current, ...state.mounts] : state.mounts;
  const mount =
    known.find(({ id }) => id === state.chosenMount) ?? known.findLast(({ requests }) => requests) ?? state.mounts[0];
  if (!mount) return;
  if (mount.id === current?.id) state.feed.mount = mount;
  else state.feed = new Feed(mount);
}

function searchText(entry) {
  const parts = [entry.status, entry.path, entry.source, entry.detail, entry.request_text, entry.body, resultOf(entry)];
  return (entry.searchText ??= parts.map(asText).join("\n").toLowerCase());
}

function visibleEntries() {
  const wanted = byId("filter").value.trim().toLowerCase();
  const fits = (entry) => (!state.problemsOnly || isProblem(entry)) && (!wanted || searchText(entry).includes(wanted));
  return state.feed.entries.filter(fits);
}

function renderMounts() {
  const select = byId("mounts");
  const { mount } = state.feed;
  const mounts = state.mounts.includes(mount) ? state.mounts : [...state.mounts, { ...mount, gone: true }];
  while (select.length > mounts.length) select.lastChild.remove();
  mounts.forEach(({ id, label, requests, problems, gone }, index) => {
    const option = select.options[index] ?? select.appendChild(el("option"));
    const facts = [label || id, counted(requests, "request"), problems && counted(problems, "problem"), gone && "unmounted"];
    setText(option, facts.filter(Boolean).join(" · "));
    if (option.value !== id) option.value = id;
  });
  if (select.value !== mount.id) select.value = mount.id;
  setText(byId("base-url"), mount.base_url);
}

function renderTotals(shown) {
  const { entries, dropped, unused } = state.feed;
  const problems = entries.filter(isProblem).length;
  setText(byId("problem-count"), problems.toLocaleString("en"));
  byId("problem-count").className = problems ? "rejected" : "";
  const total = (shown < entries.length ? `${shown.toLocaleString("en")} of ` : "") + counted(entries.length, "request");
  setText(byId("count"), dropped ? `${total}; ${dropped.toLocaleString("en")} older dropped` : total);
  const [summary, lines] = byId("unused").children;
  byId("unused").hidden = !unused.length;
  setText(summary, `Not yet played: ${unused.length.toLocaleString("en")}`);
  const items = unused.slice(0, SHOWN_ITEMS);
  if (lines.textContent !== items.join("")) lines.replaceChildren(...items.map((line) => el("li", line)));
}

function render() {
  if (!state.feed) return detail.showEmpty("Nothing is mounted", "Scripts appear here as they are mounted.");
  const { mount, entries } = state.feed;
  const visible = visibleEntries();
  const entry = visible.find(({ number }) => number === state.pinned) ?? visible.at(-1);
  const arrived = entry?.number === state.pinned && state.selected !== state.pinned;
  state.selected = entry?.number;
  renderMounts();
  renderTotals(visible.length);
  list.show(visible, state.selected, state.selected !== state.pinned);
  if (arrived) list.reveal();
  if (entry) detail.show(entry, mount.base_url);
  else if (entries.length) detail.showEmpty("No request fits", "Clear the filter to see them all.");
  else detail.showEmpty("Waiting for a request", "Point a client at this mount.", `OPENAI_BASE_URL=${mount.base_url}`);
}

function toggleProblems() {
  state.problemsOnly = !state.problemsOnly;
  byId("problems").setAttribute("aria-pressed", state.problemsOnly);
  refilter();
}

function refilter() {
  render();
  list.reveal();
}

const SHORTCUTS = {
  j: () => list.move(1),
  k: () => list.move(-1),
  p: toggleProblems,
  c: () => detail.copyCurl(),
  r: () => detail.copyRule(),
  m: () => byId("mounts").focus(),
  "/": () => byId("filter").select(),
  ...Object.fromEntries(VIEWS.map((_, index) => [index + 1, () => detail.choose(index)])),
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
  if (target.matches("input, select")) {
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
byId("problems").onclick = toggleProblems;
byId("filter").oninput = refilter;
byId("mounts").onchange = (event) => choose(event.target.value, null);

function showConnection(live) {
  state.offline = !live;
  setText(byId("connection"), live ? "Live" : "Offline");
  byId("connection").className = live ? "answered" : "rejected";
}

async function updateFeed(feed) {
  if (await feed.isStale(state.offline)) {
    Object.assign(state, { feed: new Feed(feed.mount), pinned: null });
    return true;
  }
  const behind = await feed.advance(state.pinned);
  await feed.refreshOpen(state.selected);
  return behind;
}

/** Whether to ask again without a pause. */
async function update() {
  try {
    state.mounts = (await getJson("scripts")).scripts;
    pickFeed();
    const behind = state.mounts.includes(state.feed?.mount) && (await updateFeed(state.feed));
    showConnection(true);
    return behind;
  } catch {
    showConnection(false);
    return false;
  }
}

async function poll() {
  const behind = await update();
  setTimeout(poll, behind ? 0 : POLL_MS);
  render();
}

poll();
