// Which cases and implementations an address asks for.

const RESULT_FILTERS = new Map([
  ["failed", { word: "any failure", holds: (result) => FAILURES.includes(result.verdict) }],
  ["new", { word: "new failure", holds: isNew }],
  ["known", { word: "known failure", holds: (result) => FAILURES.includes(result.verdict) && result.known }],
  ...Object.entries(VERDICTS).map(([key, { word }]) => [
    key,
    { word, holds: (result) => result.verdict === key },
  ]),
]);

const requirementIds = new Set(cases.flatMap((row) => row.requirements.map(([id]) => id.toLowerCase())));
const searchTexts = new WeakMap();

const defectSentences = groupBy(
  everyDefect.flatMap(({ column, cases, reason }) => cases.map((id) => ({ result: column.results[id], reason }))),
  ({ result }) => result,
);

/** Text as the page shows it, where backticks become code and line breaks become spaces. */
const asShown = (text) => text.toLowerCase().replaceAll("`", "").replace(/\s+/g, " ");

/** The words of a case or of a result. Of the traffic, only refusals: the rest is much the same everywhere. */
function searchText(item) {
  if (!searchTexts.has(item)) {
    const { id, title, level, requirements, sources, advice, reason, defect, inherited_from, differs, raised, stderr } = item;
    const mismatches = item.mismatches?.map(Object.values);
    const refusals = item.exchanges?.filter((each) => each.status >= 400).map((each) => each.response_text);
    const topic = id && topicWords(topicOf(item));
    const verdicts = [...RESULT_FILTERS.values()].filter(({ holds }) => holds(item)).map(({ word }) => word);
    const sentences = defectSentences.get(item)?.map((each) => each.reason);
    const said = [id, title, level, topic, requirements, sources, advice, verdicts, reason, sentences, defect, inherited_from];
    const found = [differs, mismatches, raised, refusals, stderr];
    searchTexts.set(item, [said, found].flat(Infinity).filter(Boolean).map(asShown).join("\n"));
  }
  return searchTexts.get(item);
}

/** As `--case` reads a glob, except that it may start after any slash. */
function globPattern(glob) {
  const translated = (part) =>
    part.replace(/\[(!?)([\w.-]+)\]|\W/g, (found, negated, members) => {
      if (members) return `[${negated && "^"}${members}]`;
      return found === "?" ? "." : `\\${found}`;
    });
  const [first, ...rest] = glob.split(/\*+/).map(translated);
  const last = rest.length ? `.*${rest.pop()}` : "";
  // Each inner part takes its first match for good, so that many stars cannot hang the page.
  const inner = rest.map((part, index) => `(?=(?<p${index}>.*?${part}))\\k<p${index}>`).join("");
  try {
    return new RegExp(`(?:^|/)${first}${inner}${last}$`);
  } catch {
    return null; // a range such as [z-a]
  }
}

function termTest(term) {
  // As text, IN-3 would also find IN-30 and P-JOIN-3.
  if (requirementIds.has(term)) return (row) => row.requirements.some(([id]) => id.toLowerCase() === term);
  const glob = /[*?[]/.test(term) && globPattern(term);
  const spellings = [term, JSON.stringify(term).slice(1, -1)].map(asShown);
  const holds = (item) => spellings.some((spelling) => searchText(item).includes(spelling));
  return (row, result) => (glob && glob.test(row.id)) || holds(row) || holds(result);
}

const searchTests = (search) =>
  [...search.toLowerCase().matchAll(/"([^"]+)"|\S+/g)].map(([word, phrase]) => termTest(phrase ?? word));

/** The `rows` and `compared` columns to show, and `matches`, which says which results were asked for. */
function selection(address) {
  const { topic, level, result, differ, defect: defectKey, search = "" } = Object.fromEntries(address);
  const names = address.getAll("implementation");
  const inScope = cases.filter(
    (row) => (!topic || row.id.startsWith(`${topic}/`)) && (!level || row.level === level),
  );
  const compared = columns.filter(names.length ? (column) => names.includes(column.name) : hasRun(inScope));
  const defect = everyDefect.find(({ key }) => key === defectKey);
  const tests = searchTests(search);
  if (result) tests.push((row, each) => RESULT_FILTERS.get(result)?.holds(each));
  if (defectKey) tests.push((row) => defect?.cases.includes(row.id));
  if (differ) tests.push((row) => differs(row, compared, differ === "support"));
  const matches = (row, column) => tests.every((test) => test(row, resultOf(row, column)));
  const rows = inScope.filter((row) => compared.some((column) => matches(row, column)));
  return {
    rows,
    compared: names.length || !rows.length ? compared : compared.filter(hasRun(rows)),
    defect,
    matches,
  };
}
