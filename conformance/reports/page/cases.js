// The filters, and a row for each case that they leave.

// Laying out a table is what takes time, so rows are added as the reader nears the last one.
const CELLS_AT_ONCE = 2000;

const form = $("#filters");
const menus = [...form.querySelectorAll("select")];
let table = { address: null, rows: [], drawn: 0 };

function option(value, words = value) {
  return new Option(spelled(words), value);
}

function buildFilters() {
  const { topic, level, result } = form.elements;
  for (const [suite, rows] of suites) {
    topic.append(
      option(suite, `${suite}: every topic`),
      ...[...new Set(rows.map(topicOf))].map((each) => option(each)),
    );
  }
  level.append(...[...new Set(cases.map((row) => row.level))].map((each) => option(each)));
  result.append(...[...RESULT_FILTERS].map(([key, { word }]) => option(key, word)));
  for (const { name } of columns) {
    const box = Object.assign(el("input", { type: "checkbox", name: "implementation" }), { value: name });
    $("#implementations").append(el("label", box, name));
  }
  for (const control of form.querySelectorAll(".several")) control.hidden = !several;
}

/** The address that the controls stand for. */
function filtersAddress() {
  const chosen = new FormData(form);
  const names = ["search", "implementation", ...menus.map((menu) => menu.name)];
  return addressWith(Object.fromEntries(names.map((name) => [name, chosen.getAll(name)])));
}

function setControls(address) {
  const search = address.get("search") ?? "";
  if (form.elements.search.value !== search) form.elements.search.value = search;
  for (const menu of menus) {
    const value = address.get(menu.name) ?? "";
    // A link made for another report may name what this one lacks. The control must still show it.
    if (![...menu.options].some((each) => each.value === value)) menu.append(option(value));
    menu.value = value;
  }
  for (const box of form.querySelectorAll("[type=checkbox]")) {
    box.checked = address.getAll("implementation").includes(box.value);
  }
}

function caseAddress(row, column) {
  return addressWith({ case: row.id, of: several && column?.name }, table.address.slice(1));
}

function resultCell(row, column) {
  const result = resultOf(row, column);
  if (result === NOT_RUN) return el("td.absent", VERDICTS.absent.word);
  const note = [
    isNew(result) && "new",
    result.known && "known",
    table.compared.length === 1 && prose(result.reason),
  ];
  return el(
    "td",
    { class: result.verdict },
    el(
      "a",
      { href: caseAddress(row, column), title: result.reason },
      VERDICTS[result.verdict].word,
      note.some(Boolean) && el("small", between(note, ": ")),
    ),
  );
}

function caseRow(row) {
  const requirements = row.requirements.map(([id]) => requirementLink(id));
  const about = [el("code", row.id), row.level, requirements.length && between(requirements, ", ")];
  const link = el("a", { href: caseAddress(row) }, row.title || row.id);
  return el(
    "tr",
    { "data-case": row.id },
    el("th", { scope: "row" }, link, el("small", between(about, " · "))),
    table.compared.map((column) => resultCell(row, column)),
  );
}

function topicRow(topic) {
  const words = [topicWords(topic), " ", el("code", topic)];
  return el(
    "tr.group",
    el("th", { colspan: `${table.compared.length + 1}` }, el("span", words)),
  );
}

function drawMoreRows() {
  const end = Math.min(
    table.rows.length,
    table.drawn + Math.ceil(CELLS_AT_ONCE / (table.compared.length + 1)),
  );
  for (; table.drawn < end; table.drawn += 1) {
    const [row, previous] = [table.rows[table.drawn], table.rows[table.drawn - 1]];
    if (!previous || topicOf(previous) !== topicOf(row)) $("#rows").tBodies[0].append(topicRow(topicOf(row)));
    $("#rows").tBodies[0].append(caseRow(row));
  }
  $("#more").hidden = table.drawn === table.rows.length;
}

function drawCases(address) {
  setControls(address);
  if (table.address === withoutCase()) return;
  table = { ...selection(address), address: withoutCase(), drawn: 0 };
  const headings = el("tr", el("th", { scope: "col" }, "Case"), table.compared.map(columnHeading));
  fill($("#rows"), table.rows.length && el("thead", headings), el("tbody"));
  fill($("#count"), `${figure(table.rows.length)} of ${plural(cases.length, "case")}`);
  fill(
    $("#chosen-defect"),
    address.has("defect") && ["with this defect: ", prose(table.defect?.reason ?? address.get("defect"))],
  );
  $("#clear").hidden = table.address === casesAddress({});
  drawMoreRows();
}

/** Moves the focus to a case's cell, or to its title if the implementation has none. */
function focusCase(row, column) {
  const position = table.rows.indexOf(row);
  if (position < 0) return;
  while (table.drawn <= position) drawMoreRows();
  const { cells } = $("#rows").querySelectorAll("[data-case]")[position];
  (cells[table.compared.indexOf(column) + 1].querySelector("a") ?? cells[0].querySelector("a")).focus();
}
