// The report's data, and the verdicts that it is told in.

const { cases, columns, topics } = JSON.parse($("#data").textContent);
const several = columns.length > 1;

// Worst first.
const VERDICTS = {
  error: { word: "error", means: "The adapter itself raised, exited, hung or broke the protocol." },
  silent: { word: "silent", means: "Silently wrong: it failed the case and reported success." },
  crash: { word: "crash", means: "It failed the case by falling over." },
  loud: { word: "loud", means: "It failed the case with a deliberate error." },
  ignored: { word: "advice ignored", means: "It failed a case that is only advice. That fails no run." },
  unsupported: {
    word: "unsupported",
    means: "The case does not apply: it needs a feature that the adapter lacks, or is not for one that it has.",
  },
  absent: { word: "not run", means: "The case was not part of this implementation's run." },
  followed: { word: "advice followed", means: "It passed a case that is only advice." },
  pass: { word: "pass", means: "Every expectation held." },
};
const FAILURES = ["silent", "crash", "loud"];
const NOT_RUN = { verdict: "absent" };

const rankOf = (verdict) => Object.keys(VERDICTS).indexOf(verdict);
const suiteOf = (row) => row.id.split("/")[0];
const topicOf = (row) => row.id.slice(0, row.id.lastIndexOf("/"));
const resultOf = (row, column) => (Object.hasOwn(column.results, row.id) ? column.results[row.id] : NOT_RUN);
const hasRun = (rows) => (column) => rows.some((row) => resultOf(row, column) !== NOT_RUN);
const isNew = (result) => FAILURES.includes(result.verdict) && !result.known;
const badge = (verdict) => el("span", { class: `badge ${verdict}` }, VERDICTS[verdict].word);
const topicWords = (topic) => (Object.hasOwn(topics, topic) ? topics[topic] : "");

const requirementLink = (id) => el("a", { href: casesAddress({ search: id }), title: `The cases of ${id}` }, id);

const suites = groupBy(cases, suiteOf);
const everyDefect = columns.flatMap((column) =>
  column.defects.map((defect) => ({ ...defect, column, key: `${column.name}/${defect.name}` })),
);

/** The number of results with each verdict. */
function tally(results) {
  const counts = Object.fromEntries(Object.keys(VERDICTS).map((verdict) => [verdict, 0]));
  for (const { verdict } of results) counts[verdict] += 1;
  return counts;
}

/** Whether the implementations that ran a case came out differently. Lacking a feature counts only if asked. */
function differs(row, compared, inSupport) {
  const verdicts = new Set(compared.map((column) => resultOf(row, column).verdict));
  verdicts.delete("absent");
  if (!inSupport) verdicts.delete("unsupported");
  return verdicts.size > 1;
}

/** What fails a run comes first, then the worst. An inherited defect is listed once, under its source. */
function rankedDefects(among) {
  const all = everyDefect
    .filter(({ column }) => among.includes(column))
    .map((each) => ({ ...each, heirs: [] }));
  const own = all.filter((defect) => {
    const source = all.find(
      (each) => each.column.name === defect.inherited_from && each.name === defect.name,
    );
    source?.heirs.push(defect);
    return !source;
  });
  return own.sort(
    (a, b) => a.known - b.known || rankOf(a.verdict) - rankOf(b.verdict) || b.cases.length - a.cases.length,
  );
}

const columnHeading = (column) => el("th", { scope: "col" }, column.name, el("small", column.version));
