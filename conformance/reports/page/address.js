// All that a reader chooses is kept after the # of the address, so a link, a reload and Back show the same thing.

const readAddress = () => new URLSearchParams(location.hash.slice(1));

/** The address with these keys changed. A key may have a list of values, and an empty value removes it. */
function addressWith(changes, base = readAddress()) {
  const address = new URLSearchParams(base);
  for (const [key, values] of Object.entries(changes)) {
    address.delete(key);
    for (const value of [values].flat().filter(Boolean)) address.append(key, value);
  }
  address.sort();
  return `#${address.toString().replaceAll("%2F", "/")}`;
}

const casesAddress = (filters) => addressWith(filters, { view: "cases" });
const withoutCase = () => addressWith({ case: "", of: "" });
const onlyColumn = (column) => ({ implementation: several && column.name });
