// Gives node:test's results the shape of Jest's and Vitest's.
export default async function* report(events) {
  const assertionResults = [];
  for await (const { type, data } of events) {
    if ((type === "test:pass" || type === "test:fail") && data.details.type !== "suite") {
      const status = type === "test:pass" ? "passed" : "failed";
      assertionResults.push({ title: data.name, status, failureMessages: [data.details.error?.cause?.message] });
    }
    if (type === "test:diagnostic") assertionResults.at(-1).failureMessages.push(data.message);
    if (type === "test:stderr") process.stderr.write(data.message);
  }
  yield JSON.stringify({ testResults: [{ assertionResults }] });
}
