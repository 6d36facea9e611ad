// Synchronous calls to `chat-mock control`. So the environment is set before the next import runs,
// fake timers cannot stall a call, and there is no `await` to forget.
const { join } = require("node:path");
const { MessageChannel, Worker, receiveMessageOnPort } = require("node:worker_threads");

const { setVariables } = require("./environment.js");

const VERSION = 2;
const PATIENCE_SECONDS = 120;

class Connection {
  #port;
  #byClass;
  #answered = new Int32Array(new SharedArrayBuffer(4));

  constructor() {
    const { port1, port2 } = new MessageChannel();
    const workerData = { port: port2, answered: this.#answered, env: { ...process.env } };
    new Worker(join(__dirname, "worker.js"), { workerData, transferList: [port2], execArgv: [] }).unref();
    this.#port = port1;
    const greeting = this.#receive();
    if (greeting.version !== VERSION) {
      const older = greeting.version < VERSION ? "the command on the PATH" : "this package";
      throw new Error(`chat-mock: ${older} is from an older release. Upgrade it.`);
    }
    /** @type {Record<string, string>} Leads to whichever test is running. */
    this.environment = greeting.environment;
    /** @type {string} So does this. */
    this.baseUrl = greeting.baseUrl;
    this.#byClass = greeting.environmentByClass;
  }

  setVariables(variables = this.environment) {
    setVariables(variables, this.#byClass);
  }

  /** @param {Record<string, unknown>} order */
  call(order) {
    this.#port.postMessage(JSON.stringify(order, refuseWhatJsonDrops));
    return this.#receive();
  }

  close() {
    this.#port.close();
  }

  #receive() {
    Atomics.wait(this.#answered, 0, 0, PATIENCE_SECONDS * 1000);
    Atomics.store(this.#answered, 0, 0);
    const received = receiveMessageOnPort(this.#port);
    if (!received) throw new Error(`chat-mock: no answer from its process in ${PATIENCE_SECONDS} s.`);
    const answer = JSON.parse(received.message);
    if (answer.error) throw new Error(`chat-mock: ${answer.error}`);
    return answer;
  }
}

/**
 * A condition that vanished on the way would match everything.
 * @param {string} key
 * @param {unknown} value
 */
function refuseWhatJsonDrops(key, value) {
  if (typeof value === "function" || Object.prototype.toString.call(value) === "[object RegExp]") {
    throw new TypeError(`chat-mock: '${key}' must be JSON data. Write a pattern as a string.`);
  }
  const unset = key === "when" && Object.entries(value ?? {}).find(([, each]) => each === undefined);
  if (unset) throw new TypeError(`chat-mock: the condition '${unset[0]}' is undefined.`);
  return value;
}

exports.Connection = Connection;
