// The line to the sweep's process. Each message is one line of JSON, and the answers come in the same order.
const { Socket } = require("node:net");

const { connect } = Socket.prototype; // A mocking library may replace it later.

exports.connect = ({ port, key }) => {
  const waiting = [];
  let socket;

  function open() {
    let unread = "";
    socket = connect.call(new Socket(), { host: "127.0.0.1", port, noDelay: true }).setEncoding("utf8");
    socket.write(`${key}\n${JSON.stringify({ client: "preload" })}\n`);
    socket.on("data", (text) => {
      const lines = (unread + text).split("\n");
      unread = lines.pop();
      for (const line of lines) waiting.shift()(JSON.parse(line));
      if (!waiting.length) socket.unref();
    });
    // The sweep has gone, so nothing would end this process or judge it.
    socket.on("error", () => {}).on("close", () => process.exit(1));
  }

  return (message) => {
    if (!socket) open();
    socket.ref().write(`${JSON.stringify(message)}\n`);
    return new Promise((answered) => waiting.push(answered));
  };
};
