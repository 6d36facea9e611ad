// One test's mount, and what is held against the test when it ends.
const { resolve } = require("node:path");
const { fileURLToPath } = require("node:url");

/** @import { Checks, Matching, Options, Source } from "./api" */
/** @import { Connection } from "./connection" */
/** @typedef {"passed" | "failed" | "skipped"} Outcome */

const OPT_OUT = "If this is intended, pass { strict: false } to useChatMock, or set mock.strict = false.";
const NO_REQUEST =
  "No request reached this test's script. If the test called a model, the call went elsewhere. A client " +
  "made at import time reads the environment early: import chat-conformance before your app.";

class RunningTest {
  /** @type {Checks} */
  checks = { strict: true, allowUnused: false, failOnWarnings: false };
  baseUrl = "";
  #connection;
  #ownScript = false;
  /** @type {string[]} */
  #warnings = [];
  /** @type {string[]} */
  #leftBehind = [];

  /**
   * @param {Connection} connection
   * @param {string} name
   */
  constructor(connection, name) {
    this.#connection = connection;
    this.#pointAt(connection.call({ type: "begin", label: name }));
  }

  /** @param {Options} options */
  configure({ script, ...checks }) {
    for (const [name, value] of Object.entries(checks)) {
      if (!(name in this.checks)) {
        const known = Object.keys(this.checks).join(", ");
        throw new TypeError(`useChatMock has no option '${name}'. Choose from: script, ${known}.`);
      }
      if (value !== undefined) Object.assign(this.checks, { [name]: value });
    }
    if (script !== undefined) this.load(script);
    this.#ownScript = false;
  }

  /**
   * @param {Source} source
   * @param {Matching} matching
   */
  load(source, matching = {}) {
    const loaded = this.#connection.call({ type: "load", source: sent(source), matching });
    // A whole file's script is a default, which a test may replace before its first request.
    if (this.#ownScript || loaded.request_count) this.#leftBehind.push(...loaded.left_behind);
    this.#ownScript = true;
    this.#warnings.push(...loaded.warnings);
    this.#pointAt(loaded);
  }

  journal() {
    return this.#connection.call({ type: "look" });
  }

  /**
   * Unmounts. The report is empty unless the test failed, or must fail now.
   * @param {Outcome} outcome
   * @returns {{ report: string, warnings: string[] }}
   */
  end(outcome) {
    const { strict, allowUnused, failOnWarnings } = this.checks;
    const found = this.#connection.call({ type: "end" });
    Object.assign(process.env, this.#connection.environment);
    const warnings = [...new Set(this.#warnings), ...found.warnings];
    if (found.saw_no_request && outcome !== "skipped") warnings.push(NO_REQUEST);
    // A whole file's script also covers tests that need no mock, and a test that stopped early has a cause.
    const countUnused = (this.#ownScript || found.request_count) && outcome === "passed" && !allowUnused;
    if (strict && countUnused) warnings.push(...this.#leftBehind);
    const failures = strict ? [...found.problems, ...(countUnused ? found.unused : [])] : [];
    const lines = [...failures, ...(failOnWarnings ? warnings : [])];
    const parts = [
      lines.length && `chat-mock: ${lines.join("\n  ")}`,
      failures.length && OPT_OUT,
      (lines.length || outcome === "failed") && found.conversation && `Conversation:\n${found.conversation}`,
    ];
    return { report: parts.filter(Boolean).join("\n"), warnings: failOnWarnings ? [] : warnings };
  }

  /** @param {{ base_url: string, environment: Record<string, string> }} place */
  #pointAt(place) {
    this.baseUrl = place.base_url;
    Object.assign(process.env, place.environment);
  }
}

/** @param {Source} source */
function sent(source) {
  if (typeof source === "string") return resolve(source);
  return typeof source?.href === "string" ? fileURLToPath(source.href) : source;
}

exports.RunningTest = RunningTest;
