// Shows what the address says. Links and controls only ever change the address.

const VIEWS = new Map([
  ["overview", drawOverview],
  ["defects", drawDefects],
  ["cases", drawCases],
]);
const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

const dialog = $("#detail");
/** For each view, the address by which the reader last left it. */
const exits = new Map();
let shown = {};
let typing = false;

/** The implementation that the address names, or else the one that did worst of those asked for. */
function openColumn(row, address, view) {
  const ran = columns.filter(hasRun([row]));
  const asked =
    view === "cases" ? ran.filter((each) => table.compared.includes(each) && table.matches(row, each)) : [];
  const rank = (column) => rankOf(resultOf(row, column).verdict);
  const worst = (asked.length ? asked : ran).sort((a, b) => rank(a) - rank(b))[0];
  return columns.find((column) => column.name === address.get("of")) ?? worst;
}

function drawNotices(address, row) {
  const names = [...address.getAll("implementation"), ...address.getAll("of")];
  const lacking = names.filter((name) => !columns.some((column) => column.name === name));
  const notices = [
    ...columns.flatMap(({ name, warnings }) => warnings.map((warning) => `${name}: ${warning}`)),
    ...lacking.map((name) => `This report has no implementation named ${name}.`),
    address.has("case") && !row && `This report has no case ${address.get("case")}.`,
  ];
  fill(
    $("#notices"),
    notices.map((notice) => notice && el("p.warning", notice)),
  );
}

function showView(view, address) {
  for (const link of document.querySelectorAll("[data-view]")) {
    const current = link.dataset.view === view;
    link.ariaCurrent = current ? "page" : null;
    $(`#${link.dataset.view}`).hidden = !current;
  }
  if (view !== "overview" || !$("#totals").rows.length) VIEWS.get(view)(address);
}

/** A view that is come back to has the focus on the link by which it was left. */
function focusView(view) {
  const links = [...$(`#${view}`).querySelectorAll("a")];
  scrollTo(0, 0);
  if (view !== "cases") (links.find((link) => link.hash === exits.get(view)) ?? $(`#${view} h2`)).focus();
  else if (table.rows.length) focusCase(table.rows[0]);
  else $("#count").focus();
}

function moveFocus(before, { view, row }) {
  if (row) {
    ((row === before.row && $("#detail [aria-current]")) || $("#case-title")).focus();
    if (row !== before.row) dialog.scrollTo(0, 0);
  } else if (before.view && view !== before.view) {
    focusView(view);
  } else if (before.row && view === "cases") {
    focusCase(before.row, before.column);
  }
}

function show() {
  const address = readAddress();
  const view = VIEWS.has(address.get("view")) ? address.get("view") : "overview";
  const row = cases.find(({ id }) => id === address.get("case"));
  drawNotices(address, row);
  showView(view, address);
  const before = shown;
  shown = { view, row, column: row && openColumn(row, address, view) };
  if (row) drawDetail(row, shown.column);
  if (row && !dialog.open) dialog.showModal();
  if (!row) dialog.close();
  document.title = spelled(row ? `${row.id} · Conformance report` : "Conformance report");
  moveFocus(before, shown);
}

/** One search is one step of Back, not one for each letter. */
function applyControls(event) {
  if (filtersAddress() === addressWith({})) return;
  const continues = typing && event.target.name === "search";
  typing = event.target.name === "search";
  history[continues ? "replaceState" : "pushState"](null, "", filtersAddress());
  show();
}

/** Arrow keys move between the links of a table. */
function moveInTable(event) {
  const cell = event.target.closest("tbody :is(td, th)");
  if (!cell || !Object.hasOwn(ARROWS, event.key) || event.altKey || event.metaKey) return;
  const [down, right] = ARROWS[event.key];
  const { rows } = cell.closest("table");
  let [y, x] = [cell.parentElement.rowIndex + down, cell.cellIndex + right];
  for (; rows[y] && x >= 0 && x < cell.parentElement.cells.length; y += down, x += right) {
    const link = rows[y].cells[x]?.querySelector("a");
    if (!link) continue;
    event.preventDefault();
    return link.focus();
  }
}

addEventListener("hashchange", () => {
  typing = false;
  show();
});
addEventListener("keydown", moveInTable);
addEventListener("click", (event) => exits.set(shown.view, event.target.closest("main a")?.hash));

form.addEventListener("input", applyControls);
form.addEventListener("change", applyControls);
form.addEventListener("submit", (event) => event.preventDefault());
$("#clear").addEventListener("click", () => form.elements.search.focus());

$("#more").addEventListener("click", () => focusCase(table.rows[table.drawn]));
new IntersectionObserver((seen) => seen.at(-1).isIntersecting && drawMoreRows(), {
  rootMargin: "100%",
}).observe($("#more"));

dialog.addEventListener("pointerdown", (event) => event.clientX < dialog.offsetLeft && dialog.close());
dialog.addEventListener("close", () => {
  if (shown.row && !dialog.open) location.hash = withoutCase();
});

fill(
  $("#legend"),
  Object.entries(VERDICTS).map(([verdict, { means }]) => fact(badge(verdict), means)),
);
buildFilters();
show();
