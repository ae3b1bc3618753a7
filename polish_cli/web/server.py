"""Listening on a port, and running the application there."""

import errno
import logging
import os
import socket
import traceback
from ipaddress import ip_address
from types import FrameType

import uvicorn
from fastapi import FastAPI

from polish_cli.errors import PolishError


class _Server(uvicorn.Server):
    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        """End at once: nothing is stored, and waiting for a long essay could take minutes."""
        os._exit(128 + sig)


def listen(host: str, port: int) -> socket.socket:
    """Return a listening socket. Port 0 takes any free one."""
    try:
        found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError) as error:
        raise PolishError(f"--host {host}: not an address or a known name") from error
    family, *_, address = min(found, key=lambda each: each[0] != socket.AF_INET)
    try:
        listener = socket.create_server(address, family=family)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise PolishError(f"port {port} is already in use: pick another with --port") from error
        # Not os.strerror, which knows none of Windows' socket errors.
        reason = str(error.strerror).partition(" (while attempting")[0]
        raise PolishError(f"cannot listen on --host {host} --port {port}: {reason}") from error
    # asyncio does not set this on a socket that it is handed, and each answer would wait 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def is_local(listener: socket.socket) -> bool:
    """Say whether only this machine can connect."""
    return ip_address(listener.getsockname()[0]).is_loopback


def own_names(listener: socket.socket) -> list[str]:
    """Return the names by which other machines may know this one, if they can connect."""
    name = socket.gethostname()
    return [] if is_local(listener) else [name, f"{name.partition('.')[0]}.local"]


def url(listener: socket.socket) -> str:
    """Return the address at which a browser on this machine finds the page."""
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"


def run(app: FastAPI, listener: socket.socket) -> None:
    """Serve until interrupted. Requests are not logged."""
    config = uvicorn.Config(
        app,
        access_log=False,
        log_level="error",
        lifespan="off",
        ws="none",
        proxy_headers=False,
    )
    logging.getLogger("uvicorn.error").addFilter(_without_essays)
    _Server(config).run([listener])


def _without_essays(record: logging.LogRecord) -> bool:
    """Log a fault's kind and place but not its message, which may quote an essay."""
    if record.exc_info:
        _, error, frames = record.exc_info
        record.exc_info = None
        record.exc_text = "".join(traceback.format_tb(frames)) + type(error).__name__
    return True
