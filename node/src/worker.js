// Owns the chat-mock process, on a thread that stays awake while the test's thread waits for an answer.
const { spawn } = require("node:child_process");
const { createInterface } = require("node:readline");
const { workerData } = require("node:worker_threads");

const INSTALL = "Install the Python package chat-conformance, as with: pipx install --force PATH/TO/CLONE";

/** @type {{ port: import("node:worker_threads").MessagePort, answered: Int32Array, env: NodeJS.ProcessEnv }} */
const { port, answered, env } = workerData;
// The process ends when its stdin closes, which happens however this one ends.
const child = spawn("chat-mock", ["control"], { env, windowsHide: true });
let stderr = "";
let ended = "";

/** @param {string} line */
function answer(line) {
  port.postMessage(line);
  Atomics.store(answered, 0, 1);
  Atomics.notify(answered, 0);
}

/** @param {string} error */
function end(error) {
  if (!ended) answer((ended = JSON.stringify({ error })));
}

createInterface({ input: child.stdout }).on("line", answer);
child.stderr.setEncoding("utf8").on("data", (text) => (stderr = (stderr + text).slice(-4000)));
child.stdin.on("error", () => {}); // "close" reports it
child.on("error", (error) => end(`cannot start chat-mock from the PATH (${error.message}). ${INSTALL}`));
child.on("close", (status, signal) =>
  end(
    stderr.includes("invalid choice: 'control'")
      ? `the chat-mock on the PATH is older than this package. ${INSTALL}`
      : `the mock's process ended (${signal ?? status}). ${stderr}`,
  ),
);
port.on("message", (line) => (ended ? answer(ended) : child.stdin.write(`${line}\n`)));
port.on("close", () => child.stdin.end());
