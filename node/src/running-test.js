// One test's mount. The mock's process holds it, and decides whether it fails the test.
const { resolve } = require("node:path");
const { fileURLToPath } = require("node:url");

/** @import { Checks, Matching, Options, Source } from "./api" */
/** @import { Connection } from "./connection" */
/** @typedef {"passed" | "failed" | "skipped"} Outcome */
/** @typedef {{ name: string, file: string }} Identity The name includes those of the blocks around it. */

const RECORDING = ["cassette", "recordMode", "upstream", "matching"];

class RunningTest {
  /** @type {Checks} */
  checks = { strict: true, allowUnused: false, failOnWarnings: false };
  /** @type {readonly string[]} */
  leaveAlone = [];
  #connection;
  #identity;
  /** @type {Options} */
  #recording = {};

  /**
   * @param {Connection} connection
   * @param {Identity} identity
   */
  constructor(connection, identity) {
    this.#connection = connection;
    this.#identity = identity;
    const begun = connection.call({ type: "begin", label: identity.name });
    /** @type {string} */
    this.id = begun.test;
    /** @type {string} */
    this.baseUrl = begun.baseUrl;
    connection.setVariables(begun.environment);
  }

  /** @param {Options} options */
  configure({ script, leaveAlone = this.leaveAlone, ...options }) {
    this.leaveAlone = [leaveAlone].flat();
    for (const [name, value] of Object.entries(options)) {
      if (!(name in this.checks) && !RECORDING.includes(name)) {
        const known = ["script", "leaveAlone", ...Object.keys(this.checks), ...RECORDING].join(", ");
        throw new TypeError(`useChatMock has no option '${name}'. Choose from: ${known}.`);
      }
      if (value !== undefined) Object.assign(name in this.checks ? this.checks : this.#recording, { [name]: value });
    }
    if (script !== undefined && options.cassette)
      throw new TypeError("useChatMock takes a script or a cassette, not both.");
    const { cassette, ...recording } = this.#recording;
    if (script !== undefined) {
      this.#recording.cassette = false;
      this.#answerFrom({ type: "load", source: sent(script), matching: recording.matching, default: true });
    } else if (cassette) {
      const path = cassette === true ? null : sent(cassette);
      this.#answerFrom({ type: "cassette", path, ...this.#identity, ...recording });
    }
  }

  /**
   * @param {Source} source
   * @param {Matching} [matching]
   */
  load(source, matching) {
    this.#answerFrom({ type: "load", source: sent(source), matching });
  }

  journal() {
    return this.#connection.call({ type: "look", test: this.id });
  }

  /**
   * Unmounts. The report is empty unless the test failed, or must fail now.
   * @param {Outcome} outcome
   * @returns {{ report: string, warnings: string[] }}
   */
  end(outcome) {
    return this.#connection.call({ type: "end", test: this.id, outcome, ...this.checks });
  }

  /** @param {Record<string, unknown>} order */
  #answerFrom(order) {
    this.#connection.setVariables(this.#connection.call({ ...order, test: this.id }).environment);
  }
}

/** @param {Source} source */
function sent(source) {
  if (typeof source === "string") return resolve(source);
  return typeof source?.href === "string" ? fileURLToPath(source.href) : source;
}

exports.RunningTest = RunningTest;
