// The totals, the defects, and implementations by topics.

const WORST_SHOWN = 6;
const SHORTFALLS = ["error", ...FAILURES, "unsupported", "absent"];

/** Passes of all the cases, with the others spelled out. A cell is green only if every one of them passed. */
function countCell(rows, column, filters) {
  const counts = tally(rows.map((row) => resultOf(row, column)));
  if (counts.absent === rows.length) return el("td.count.absent", VERDICTS.absent.word);
  const advice = counts.followed + counts.ignored;
  const total = rows.length - advice;
  const shortfalls = SHORTFALLS.filter((verdict) => counts[verdict]);
  const notes = shortfalls.map((verdict) => `${counts[verdict]} ${VERDICTS[verdict].word}`);
  if (advice) notes.push(`advice ${counts.followed}/${advice}`);
  const segment = (verdict) =>
    counts[verdict] && el("i", { class: verdict, style: `flex: ${counts[verdict]}` });
  const link = el(
    "a",
    { href: casesAddress({ ...filters, ...onlyColumn(column) }) },
    total && [
      el("b", `${counts.pass}/${total}`),
      el("span.bar", ["pass", ...shortfalls].map(segment)),
    ],
    el(
      "small",
      between(
        notes.map((note) => el("span", note)),
        " ",
      ),
    ),
  );
  return el("td", { class: `count ${shortfalls[0] ?? (counts.ignored ? "ignored" : "pass")}` }, link);
}

// Reasons that were generated tell how cases fail, not why, so they give no count of defects.
const countable = (defects) => !defects.some((defect) => defect.lacks_cause);

function defectsCell(column) {
  const inherited = column.defects.filter((defect) => defect.inherited_from).length;
  const words = [
    el("b", countable(column.defects) ? `${column.defects.length}` : "not grouped"),
    inherited && el("small", `${inherited} inherited`),
  ];
  const address = addressWith(onlyColumn(column), { view: "defects" });
  return el("td.count", el("a", { href: address }, words));
}

function headline() {
  const results = columns.flatMap((column) => Object.values(column.results));
  const link = (count, text, filters) => count && el("a", { href: casesAddress(filters) }, text);
  const counted = (result, words, always) => {
    const count = results.filter(RESULT_FILTERS.get(result).holds).length;
    return link(count, words(count), { result }) || (always && words(0));
  };
  const different = cases.filter((row) => differs(row, columns, false)).length;
  const dates = [...new Set(columns.map((column) => column.date).filter(Boolean))].sort();
  const who = several ? plural(columns.length, "implementation") : `${columns[0].name} ${columns[0].version}`;
  const parts = [
    counted("pass", (count) => `${figure(count)} passed`, true),
    counted("new", (count) => plural(count, "new failure"), true),
    counted("known", (count) => plural(count, "known failure")),
    counted("error", (count) => plural(count, "error")),
    counted("unsupported", (count) => `${figure(count)} unsupported`),
    counted("followed", (count) => `advice followed in ${figure(count)}`),
    counted("ignored", (count) => `advice ignored in ${figure(count)}`),
  ];
  return [
    el("b", `${who} on ${plural(cases.length, "case")}`),
    dates.length && `, ${dates[0]}${dates.length > 1 ? ` to ${dates.at(-1)}` : ""}`,
    [several ? `. Of their ${plural(results.length, "result")}: ` : ": ", between(parts, ", "), ". "],
    link(different, `Results differ in ${plural(different, "case")}.`, { differ: "results" }),
  ];
}

function totalsTable() {
  const heading = (text) => el("th", { scope: "col" }, text);
  const line = (column) =>
    el(
      "tr",
      el("th", { scope: "row" }, column.name, " ", el("small", column.version)),
      [...suites].map(([topic, rows]) => countCell(rows, column, { topic })),
      defectsCell(column),
    );
  return [
    el("thead", el("tr", ["Implementation", ...suites.keys(), "Defects"].map(heading))),
    el("tbody", columns.map(line)),
  ];
}

function topicsTable() {
  const line = (name, words, rows, filters) =>
    el(
      "tr",
      el(
        "th",
        { scope: "row" },
        el("a", { href: casesAddress(filters) }, words || name),
        el("small", words && `${name}, `, plural(rows.length, "case")),
      ),
      columns.map((column) => countCell(rows, column, filters)),
    );
  const section = ([suite, inSuite]) =>
    el(
      "tbody",
      el("tr.group", el("th", { colspan: `${columns.length + 1}` }, el("span", suite))),
      [...groupBy(inSuite, (row) => row.level)].map(([level, rows]) =>
        line(`Level: ${level}`, "", rows, { topic: suite, level }),
      ),
      [...groupBy(inSuite, topicOf)].map(([topic, rows]) => line(topic, topicWords(topic), rows, { topic })),
    );
  return [
    el("thead", el("tr", el("th", { scope: "col" }, "Topic"), columns.map(columnHeading))),
    [...suites].map(section),
  ];
}

function defectItem(defect) {
  const address = ({ column, key }) => casesAddress({ ...onlyColumn(column), defect: key });
  const heirs = defect.heirs.map((heir) => el("a", { href: address(heir) }, heir.column.name));
  const notes = [
    several && el("b", defect.column.name),
    plural(defect.cases.length, "case"),
    defect.known ? "known" : el("b", "fails the run"),
    defect.inherited_from && `inherited from ${defect.inherited_from}`,
    heirs.length && ["inherited by ", between(heirs, ", ")],
  ];
  const words = [
    el("a", { href: address(defect) }, prose(defect.reason)),
    el("small", between(notes, " · ")),
  ];
  return el("li", badge(defect.verdict), el("div", words));
}

const defectList = (defects) =>
  defects.length
    ? el("ol.defects", defects.map(defectItem))
    : el("p", "No case found a defect.");

function drawOverview() {
  const defects = rankedDefects(columns);
  const all = countable(defects) ? `All ${defects.length} defects` : "All failures";
  const rest = defects.length > WORST_SHOWN && el("a", { href: "#view=defects" }, all);
  const settings = columns.flatMap(({ name, settings }) =>
    settings.map((each) => el("li", `${name}: ${each}`)),
  );
  fill($("#headline"), columns.length && headline());
  $(".first-screen").classList.toggle("many", columns.length > 4);
  fill($("#totals"), totalsTable());
  fill($("#worst"), defectList(defects.slice(0, WORST_SHOWN)), rest);
  fill($("#topics"), topicsTable());
  fill(
    $("#settings"),
    settings.length && [el("h2", "Settings that are not the default"), el("ul", settings)],
  );
}

function drawDefects(address) {
  const names = address.getAll("implementation");
  const defects = rankedDefects(columns.filter(({ name }) => !names.length || names.includes(name)));
  const counted = countable(defects) ? plural(defects.length, "defect") : "Failures";
  const heading = `${counted}${names.length ? ` of ${names.join(", ")}` : ""}`;
  const about =
    "A defect is one cause, however many cases it fails. New failures have no named cause yet, " +
    "so they are grouped by requirement, and come first.";
  fill($("#defects"), el("h2", { tabindex: "-1" }, heading), el("p", about), defectList(defects));
}
