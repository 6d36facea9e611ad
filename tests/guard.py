"""Refuses every look-up and connection that is not for loopback, so that a failing test sends nothing.

Importing this module starts the guard. A child process gets it with `-p tests.guard` or an import.
"""

import ipaddress
import sys

refused = []


def _is_local(host):
    if isinstance(host, bytes):
        host = host.decode()
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host in (None, "", "localhost") or host.endswith(".localhost")
    return address.is_loopback or address.is_unspecified


def _guard(event, arguments):
    if event in ("socket.getaddrinfo", "socket.gethostbyname"):
        host = arguments[0]
    elif event in ("socket.connect", "socket.sendto") and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    else:
        return
    if not _is_local(host):
        refused.append(host)
        raise OSError(f"The tests' guard refused {host!r}")


sys.addaudithook(_guard)
