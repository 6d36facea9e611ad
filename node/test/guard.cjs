// Loaded into every Node process of the tests. Code that names a real host and misses the mock sends nothing.
const dns = require("node:dns");

const { lookup } = dns;
dns.lookup = (host, ...rest) => {
  if (["localhost", "127.0.0.1"].includes(host)) return lookup(host, ...rest);
  process.nextTick(rest.at(-1), new Error(`the tests' guard stopped ${host}`));
};

// nock 15 needs this, which Node 20 lacks.
Promise.withResolvers ??= () => {
  const made = {};
  made.promise = new Promise((resolve, reject) => Object.assign(made, { resolve, reject }));
  return made;
};
