// `chat-mock sweep` has every Node process of its command load this first, through NODE_OPTIONS.
// It shows the sweep each model request that goes through `fetch`, and hands the app the reply that the sweep chose.
const { AsyncLocalStorage } = require("node:async_hooks");
const { relative, sep } = require("node:path");
const { format } = require("node:util");
const vm = require("node:vm");

const { connect } = require("./connection.cjs");
const { guardNetwork } = require("./network.cjs");
const { wrapNodeFetch } = require("./node-fetch.cjs");
const { noteOutgoing } = require("./outgoing.cjs");
const { caller, nodeTest } = require("./stacks.cjs");
const timers = require("./timers.cjs");

const settings = JSON.parse(process.env.CHAT_MOCK_SWEEP ?? "null");
const { AbortController, ReadableStream, Request, Response, setTimeout } = globalThis;
const MODEL_ROUTES = new RegExp(`^(?:${settings?.routes})$`);
const NOT_MOCKED = 501; // It is what nock 15 answers.
/** While a model request is with the test's mock, it holds the function that tells the sweep of it. */
const inModelRequest = new AsyncLocalStorage();
const wrappers = new WeakSet();
/** For each realm's global object, what sets its `fetch`. */
const keepers = new WeakMap();
let otherRequests = 0;

/** Keeps a wrapper on top of a realm's `fetch`, whatever a mocking library puts there later. */
function stayOnTop(global) {
  const { defineProperty, getOwnPropertyDescriptor } = global.Object;
  const keep = (fetch) => {
    const top = wrap(fetch, global);
    return defineProperty(global, "fetch", { configurable: true, enumerable: true, get: () => top, set: keep });
  };
  keepers.set(global, keep);
  global.Object.defineProperty = (owner, name, given) => {
    const fetch = name === "fetch" && keepers.has(owner) && (given.value ?? given.get?.call(owner));
    return fetch ? keepers.get(owner)(fetch) : defineProperty(owner, name, given);
  };
  // Libraries save and restore `fetch` as the plain property that it usually is.
  global.Object.getOwnPropertyDescriptor = (owner, name) => {
    const found = getOwnPropertyDescriptor(owner, name);
    const isKept = name === "fetch" && found?.set && found.set === keepers.get(owner);
    return isKept ? { configurable: true, enumerable: true, writable: true, value: found.get() } : found;
  };
  if (global.fetch) keep(global.fetch);
  timers.shiftClock(global);
}

function wrap(fetch, global) {
  if (typeof fetch !== "function" || wrappers.has(fetch)) return fetch;
  const wrapper = new Proxy(fetch, {
    apply(_, self, args) {
      const send = () => Reflect.apply(fetch, self, args);
      if (inModelRequest.getStore()) return send();
      const test = testIn(global);
      const tell = (message) => ask({ ...message, test });
      if (!isModelRequest(...args)) return watched(send(), tell, ...args);
      watchConsole(global);
      // With fake timers, or connections of the client's own, a timeout may be there and not show.
      const timersShow =
        global.setTimeout === setTimeout && !args[1]?.dispatcher && !args[1]?.agent && !args[1]?.timeout;
      const skipBackOff = () => settings.skipsSleeps && timers.skipBackOff(() => testIn(global) === test && isIdle());
      const ways = { tell, skipBackOff, send: () => inModelRequest.run(tell, send) };
      return exchange(ways, { ...caller(), timersShow }, ...args);
    },
  });
  wrappers.add(wrapper);
  return wrapper;
}

/** The name of the running test, or an empty one outside the runners that we know. */
function testIn(global) {
  const { testPath, currentTestName } = global[Symbol.for("$$jest-matchers-object")]?.state ?? {};
  const [file, name] = currentTestName ? [testPath, currentTestName] : nodeTest();
  if (!name) return "";
  const prefix = `${relative(settings.folder, file ?? "").replaceAll(sep, "/")} > `;
  return name.startsWith(prefix) ? name : prefix + name; // Vitest 1 has the file in the name.
}

function requestLine(input, init) {
  const url = String(input?.url ?? input);
  const method = String(init?.method ?? input?.method ?? "GET").toUpperCase();
  return `${method} ${URL.canParse(url) ? new URL(url).pathname : "a relative URL"}`;
}

function isModelRequest(input, init) {
  return MODEL_ROUTES.test(requestLine(input, init)) && !init?.body?.[Symbol.asyncIterator];
}

/** Whether the app waits for no other request, file or process. */
function isIdle() {
  return !otherRequests && !process.getActiveResourcesInfo().some((each) => /Req|Process/.test(each));
}

/** Under a fault, the app may report to another service, or ask it for something that the test's mock lacks. */
function watched(response, tell, input, init) {
  if (typeof response?.finally !== "function" || !settings.isRerun) return response;
  const request = requestLine(input, init);
  tell({ type: "other", text: `${request} ${typeof init?.body === "string" ? init.body : ""}` });
  const missed = () => tell({ type: "missed", request });
  otherRequests += 1;
  return response
    .finally(() => (otherRequests -= 1))
    .then(
      (found) => (found?.status === NOT_MOCKED && missed(), found),
      (error) => (missed(), Promise.reject(error)),
    );
}

/** A test runner prints warnings among its own lines, where they cannot be told apart. */
function watchConsole(global) {
  for (const name of ["warn", "error"].filter((each) => !wrappers.has(global.console[each]))) {
    global.console[name] = new Proxy(global.console[name], {
      apply(print, self, args) {
        // What a mock prints of a request that it cannot answer is no warning of the app's.
        if (!inModelRequest.getStore()) ask({ type: "warning", test: testIn(global), text: format(...args) });
        return Reflect.apply(print, self, args);
      },
    });
    wrappers.add(global.console[name]);
  }
}

async function exchange({ tell, skipBackOff, send }, facts, input, init) {
  timers.keepRealTime();
  const request = new Request(input instanceof Request ? input.clone() : input, { ...init, signal: null });
  const { method, url, headers } = request;
  const body = Buffer.from(await request.arrayBuffer()).toString("base64");
  const waited = timers.skippedSeconds();
  let answer = await tell({ type: "open", method, url, headers: [...headers], body, waited, ...facts });
  const { number, reachesMock, replaced } = answer;
  let own;
  if (reachesMock) {
    own = Promise.resolve().then(send);
    const closed = own
      .then(read)
      .catch(() => null)
      .then((reply) => tell({ type: "close", number, reply }));
    if (!replaced) return own; // The app reads it at the mock's own pace.
    answer = await closed;
  }
  if (!answer.reply) return own;
  if (answer.changed) skipBackOff();
  return responseFor(answer.reply, url, init?.signal ?? input?.signal, () => tell({ type: "stuck", number }));
}

async function read(response) {
  const body = Buffer.from(await response.clone().arrayBuffer()).toString("base64");
  return { status: response.status, headers: [...response.headers], body };
}

/** It fails as Node's own `fetch` does. */
async function responseFor({ status, headers, pieces, ending }, url, signal, stuck) {
  signal?.throwIfAborted();
  const left = new AbortController();
  signal?.addEventListener("abort", () => left.abort(signal.reason));
  const finish = (what) => {
    if (ending === "disconnect")
      throw new TypeError(what, { cause: socketError("other side closed", "UND_ERR_SOCKET") });
    return stall(what, left.signal, stuck);
  };
  if (!status) await finish("fetch failed");
  const source = {
    async pull(controller) {
      signal?.throwIfAborted();
      if (pieces.length) controller.enqueue(new Uint8Array(Buffer.from(pieces.shift(), "base64")));
      else if (ending === "complete") controller.close();
      else await finish("terminated");
    },
    cancel: () => left.abort(),
  };
  const response = new Response(new ReadableStream(source, { highWaterMark: 0 }), { status, headers });
  return Object.defineProperty(response, "url", { value: url });
}

/** Lets the app's time pass, until it gives up or has waited too long. */
function stall(what, signal, stuck) {
  return new Promise((_, reject) => {
    const stop = timers.skipTimeouts(settings.patience, async () => {
      await stuck();
      reject(new TypeError(what, { cause: socketError("Body Timeout Error", "UND_ERR_BODY_TIMEOUT") }));
    });
    signal.addEventListener("abort", () => {
      stop();
      reject(signal.reason);
    });
  });
}

const socketError = (message, code) => Object.assign(new Error(message), { code });

const ask = settings && connect(settings);
if (settings) {
  for (const [name, ours] of Object.entries(settings.restored)) {
    const usual = process.env[`CHAT_MOCK_SWEEP_${name}`];
    if (process.env[name] !== ours) continue;
    if (usual === undefined) delete process.env[name];
    else process.env[name] = usual;
  }
  guardNetwork(settings.proxyPorts, (host) => {
    inModelRequest.getStore()?.({ type: "live", host });
    return !settings.isRerun || (settings.hasScript && !inModelRequest.getStore());
  });
  if (process.env.CHAT_MOCK_OUTGOING) noteOutgoing(process.env.CHAT_MOCK_OUTGOING);
  stayOnTop(globalThis);
  wrapNodeFetch((fetch) => wrap(fetch, globalThis), isModelRequest);
  // Jest, and some of Vitest's pools, run each file in a realm of its own.
  vm.createContext = new Proxy(vm.createContext, {
    apply(createContext, self, args) {
      const realm = Reflect.apply(createContext, self, args);
      stayOnTop(vm.runInContext("globalThis", realm));
      return realm;
    },
  });
}
