// Notes what a rerun sends over its own connections, as to a database. `outgoing.py` reads the notes.
const dgram = require("node:dgram");
const { appendFileSync } = require("node:fs");
const net = require("node:net");

const KEPT_BYTES = 1 << 16;
let connections = 0;

exports.noteOutgoing = (notes) => {
  const noting = (send, connection) =>
    new Proxy(send, {
      apply(_, self, args) {
        try {
          const data = Buffer.concat([args[0]].flat().map((each) => Buffer.from(each)));
          appendFileSync(notes, `${JSON.stringify({ data: data.toString("utf8", 0, KEPT_BYTES), connection })}\n`);
        } catch {
          // An error of ours would be taken for the app's.
        }
        return Reflect.apply(send, self, args);
      },
    });
  dgram.Socket.prototype.send = noting(dgram.Socket.prototype.send, "datagrams");
  net.Socket.prototype.connect = new Proxy(net.Socket.prototype.connect, {
    apply(connect, socket, args) {
      Reflect.apply(connect, socket, args); // It resets `write`, so it comes first.
      socket.write = noting(socket.write, `${process.pid}-${connections++}`);
      return socket;
    },
  });
};
