// `openai` before version 5 sends its requests with the package node-fetch, whose bodies are Node's streams.
const Module = require("node:module");
const { Readable } = require("node:stream");

const { Response } = globalThis;
const ENTRY = /[/\\]node_modules[/\\]node-fetch[/\\]lib[/\\]index\.js$/;

/** Puts its model requests through `wrap`, which takes and gives a `fetch` of the standard kind. */
exports.wrapNodeFetch = (wrap, isModelRequest) => {
  const { _compile } = Module.prototype;
  Module.prototype._compile = function (code, file, ...rest) {
    const result = _compile.call(this, code, file, ...rest);
    if (ENTRY.test(file)) this.exports = wrapped(this.exports, wrap, isModelRequest);
    return result;
  };
};

function wrapped(nodeFetch, wrap, isModelRequest) {
  const head = ({ status, statusText, headers }) => ({ status, statusText, headers: [...headers] });
  const standard = wrap(async (url, init) => {
    const response = await nodeFetch(url, init);
    return new Response(Readable.toWeb(response.body), head(response));
  });
  const send = async (url, init) => {
    const response = await standard(url, init);
    return new nodeFetch.Response(Readable.fromWeb(response.body), { ...head(response), url });
  };
  const wrapper = new Proxy(nodeFetch, {
    apply: (_, __, [url, init]) => (typeof url === "string" && isModelRequest(url, init) ? send : nodeFetch)(url, init),
  });
  return Object.assign(wrapper, { default: wrapper });
}
