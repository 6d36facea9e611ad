// Watches the two ways out of the machine: looking a name up, and connecting. Both are below every mocking library.
const dns = require("node:dns");
const { isIP } = require("node:net");

const LOCAL = /^((.+\.)?localhost\.?|(::ffff:)?127(\.\d+){3}|0\.0\.0\.0|::1?)$/i;

/** `allows` is asked about each host that is not this machine. A local proxy counts as such a host. */
exports.guardNetwork = (proxyPorts, allows) => {
  dns.lookup = new Proxy(dns.lookup, {
    apply(lookup, self, args) {
      const [host] = args;
      if (!host || isIP(host) || LOCAL.test(host) || allows(host)) return Reflect.apply(lookup, self, args);
      const error = new Error(`chat-mock: a rerun of the sweep may not reach ${host}.`);
      process.nextTick(args.at(-1), Object.assign(error, { code: "ENOTFOUND" }));
    },
  });
  const { prototype } = process.binding("tcp_wrap").TCP;
  const { UV_EACCES } = process.binding("uv");
  for (const name of ["connect", "connect6"]) {
    const connect = prototype[name];
    prototype[name] = function (request, address, port) {
      const local = LOCAL.test(address) && !proxyPorts.includes(port);
      return local || allows(address) ? connect.call(this, request, address, port) : UV_EACCES;
    };
  }
};
