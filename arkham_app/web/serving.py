"""Running the server, on loopback only."""

import contextlib
import socket
import threading
import webbrowser

import uvicorn
from fastapi import FastAPI

from arkham_envs import OptionError

HOST = "127.0.0.1"
USUAL_PORT = 8765  # the same each time, so that an open page finds a restarted server


def serve(app: FastAPI, port: int | None, browser: bool) -> None:
    """Serve until Ctrl-C. Without `port`, use the usual one, or any if that is taken."""
    with listen(port) as listener:
        address = f"http://{HOST}:{listener.getsockname()[1]}/"
        print(f"The table is at {address} (Ctrl-C stops it)", flush=True)
        if browser:
            # On a thread, as opening a text browser returns only when it is closed.
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        with contextlib.suppress(KeyboardInterrupt):
            make_server(app).run([listener])


def listen(port: int | None) -> socket.socket:
    if port is not None and not 0 <= port <= 65535:
        raise OptionError(f"--port must be from 0 to 65535, not {port}")
    try:
        listener = socket.create_server((HOST, USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return listen(0)
        raise OptionError(f"port {port} cannot be used: {error.strerror}") from None
    # Connections inherit this. Without it each small answer waits for a delayed acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def make_server(app: FastAPI) -> uvicorn.Server:
    config = uvicorn.Config(
        app, log_level="warning", lifespan="off", ws="none", timeout_graceful_shutdown=2
    )
    return uvicorn.Server(config)
