"""Runs an app as a command, without importing the SDK anew each time, which would take a second.

`launcher.py SOCKET` imports it and waits. `launcher.py SOCKET APP` has that process fork, and the copy runs
the app with this one's variables and output.
"""

import json
import os
import socket
import sys


def serve(address):
    import signal
    import threading

    import apps
    import openai.resources.chat  # noqa: F401

    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    with socket.create_server(address, family=socket.AF_UNIX) as listener:
        print("ready", flush=True)
        while (line := listener.accept()[0]) and os.fork():
            line.close()
    message, outputs, *_ = socket.recv_fds(line, 1 << 20, 2)
    name, environment = json.loads(message)
    os.environ.update(environment)
    os.dup2(outputs[0], 1)
    os.dup2(outputs[1], 2)
    threading.Thread(target=lambda: line.recv(1) or os._exit(1), daemon=True).start()
    try:
        print(getattr(apps, name)(), flush=True)
        line.send(b"0")
    except Exception:
        sys.excepthook(*sys.exc_info())
        line.send(b"1")
    os._exit(0)


def run(address, name):
    line = socket.socket(socket.AF_UNIX)
    line.connect(address)
    socket.send_fds(line, [json.dumps([name, dict(os.environ)]).encode()], [1, 2])
    sys.exit(int(line.recv(1)))


(run if sys.argv[2:] else serve)(*sys.argv[1:])
