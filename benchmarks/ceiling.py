"""The most that uvicorn can do: plain ASGI that reads the request and sends fixed bytes."""

import sys
from pathlib import Path

import uvicorn

from mockserver.server.delivery import Receive, Scope, Send


def main(port: int, reply: bytes) -> None:
    async def app(_: Scope, receive: Receive, send: Send) -> None:
        while (await receive()).get("more_body"):
            pass
        await send({"type": "http.response.start", "status": 200, "headers": []})
        await send({"type": "http.response.body", "body": reply})

    uvicorn.run(
        app,
        port=port,
        lifespan="off",
        ws="none",
        access_log=False,
        log_level="error",
        proxy_headers=False,
        server_header=False,
        date_header=False,
    )


if __name__ == "__main__":
    main(int(sys.argv[1]), Path(sys.argv[2]).read_bytes())
