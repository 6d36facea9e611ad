// Sends `fetch` requests where a router says. It sits in undici's dispatchers, below every copy of `fetch`
// that a client may have kept, and it acts only on a request that would reach the network.
// It is loaded once for each process, outside any test runner's sandbox.
const { AsyncLocalStorage } = require("node:async_hooks");
const dns = require("node:dns");
const { isIP } = require("node:net");

/** @typedef {any} Undici A dispatcher, its options or its handler, whose types differ between versions. */

/**
 * @typedef {object} Router
 * @property {(request: { method: string, url: string, headers: object, body?: string }) => Route} route
 * @property {(host: string) => string | undefined} refusal why no connection to this host may be made
 * @typedef {{ url?: string, headers?: Record<string, string>, refusal?: string, needsBody?: boolean }} Route
 * An empty route leaves the request alone.
 */

const SEEN = Symbol("seen by chat-mock");
const AGENT_FILE = /[/\\]undici[/\\]lib[/\\](dispatcher[/\\])?agent\.js$/;
const tapped = new WeakSet();

/** @type {AsyncLocalStorage<object>} Holds the test that some code is part of. */
const context = new AsyncLocalStorage();

/** @type {Router} */
const CLOSED = {
  route({ method, url }) {
    if (!context.getStore()) return {};
    const { origin, pathname } = new URL(url);
    const refusal = `chat-mock: ${method} ${origin}${pathname} was stopped, because its test's file had ended. Await that call.`;
    process.stderr.write(`${refusal}\n`);
    process.exitCode ||= 1;
    return { refusal };
  },
  refusal: () => undefined,
};
/** @type {{ context: typeof context, router: Router, close(): void }} */
const tap = { context, router: CLOSED, close: () => void (tap.router = CLOSED) };

/**
 * Taps Node's own undici, and each copy that the project has loaded.
 * @param {NodeJS.Require["cache"]} modules
 */
function tapDispatchers(modules) {
  void Response; // Node loads its undici on first use.
  const shared = Object.getOwnPropertySymbols(globalThis).filter((each) =>
    /^undici\.globalDisp/.test(`${each.description}`),
  );
  const dispatchers = shared.map((symbol) => Reflect.get(globalThis, symbol));
  // A dispatcher for a proxy holds a plain one.
  const held = dispatchers.flatMap((each) => Object.getOwnPropertySymbols(each).map((symbol) => each[symbol]));
  const loaded = Object.keys(modules).filter((file) => AGENT_FILE.test(file));
  const classes = [...dispatchers, ...held].map((each) => each?.constructor);
  for (const Agent of [...classes, ...loaded.map((file) => modules[file]?.exports)]) {
    if (Agent?.name === "Agent" && !tapped.has(Agent)) tapBaseOf(Agent);
  }
}

/** @param {Undici} Agent Its base class is also that of the pools, the clients and the dispatchers for proxies. */
function tapBaseOf(Agent) {
  tapped.add(Agent);
  const base = Object.getPrototypeOf(Agent.prototype);
  const { dispatch } = base;
  const direct = new Agent();
  base.dispatch = function (/** @type {Undici} */ given, /** @type {Undici} */ handler) {
    if (given?.[SEEN] || !given?.origin) return dispatch.call(this, given, handler);
    const options = { ...given, [SEEN]: true };
    const url = new URL(options.origin).origin + options.path;
    const request = { method: options.method, url, headers: headersOf(options) };
    const route = tap.router.route(request);
    const passOn = () => dispatch.call(this, options, handler);
    if (!route.url && !route.refusal && !route.needsBody) return passOn();

    (async () => {
      options.body = await whole(options.body);
      const found = route.needsBody ? tap.router.route({ ...request, body: `${options.body ?? ""}` }) : route;
      if (!found.url && !found.refusal) return passOn();
      if (!isIP(new URL(url).hostname.replace(/^\[|\]$/g, ""))) await offerToMocks(Agent, options, handler);
      if (!found.url) throw new Error(found.refusal);
      const { origin, pathname, search } = new URL(found.url);
      const headers = { ...request.headers, ...found.headers };
      direct.dispatch({ ...options, origin, path: pathname + search, headers }, handler);
    })().catch((error) => fail(handler, error));
    return true;
  };
}

/**
 * Without `host`, which a dispatcher for a proxy may have added.
 * @param {Undici} options Its headers are an object, pairs, or names and values in turn.
 * @returns {Record<string, string>}
 */
function headersOf({ headers }) {
  const flat = (headers?.[Symbol.iterator] ? [...headers] : Object.entries(headers ?? {})).flat();
  const pairs = flat.flatMap((name, index) =>
    index % 2 || flat[index + 1] === undefined ? [] : [[name, `${flat[index + 1]}`]],
  );
  return Object.fromEntries(pairs.filter(([name]) => `${name}`.toLowerCase() !== "host"));
}

/** @param {Undici} body It may have to be sent twice. */
async function whole(body) {
  if (!body?.[Symbol.asyncIterator]) return body;
  const pieces = [];
  for await (const piece of body) pieces.push(Buffer.from(piece));
  return Buffer.concat(pieces);
}

/**
 * Some mocks, such as nock 15, sit in the socket. So the request first goes out on one that can find no
 * address. The promise is settled only if it looks for one, which shows that no mock has answered.
 * @param {Undici} Agent
 * @param {Undici} options
 * @param {Undici} handler
 */
function offerToMocks(Agent, options, handler) {
  return new Promise((unanswered) => {
    let looked = false;
    /** @type {import("node:net").LookupFunction} */
    const lookup = (_host, _options, found) => {
      looked = true;
      process.nextTick(found, new Error("No mock answered."));
    };
    const watched = new Proxy(handler, {
      get(_, name) {
        if (looked && (name === "onError" || name === "onResponseError")) return unanswered;
        return typeof handler[name] === "function" ? handler[name].bind(handler) : handler[name];
      },
    });
    new Agent({ connect: { lookup } }).dispatch({ ...options, reset: true }, watched);
  });
}

/**
 * @param {Undici} handler
 * @param {Error} error
 */
function fail(handler, error) {
  if (handler.onError) handler.onError(error);
  else handler.onResponseError(null, error);
}

// Clients that do not use `fetch` are stopped where they look for the host's address.
dns.lookup = new Proxy(dns.lookup, {
  apply(lookup, self, args) {
    const refusal = typeof args[0] === "string" && tap.router.refusal(args[0]);
    return refusal ? process.nextTick(args.at(-1), new Error(refusal)) : Reflect.apply(lookup, self, args);
  },
});

module.exports = { tap, tapDispatchers };
