"""Keeping other web sites away from the server, and the page away from other sites."""

import re
from collections.abc import Iterable
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_PORT = re.compile(r"^([^:]+):\d+$")  # Names get copied from the address bar.
_POLICY = "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
# Swagger UI starts from an inline script, and draws its icons from data: addresses.
_DOCS_POLICY = _POLICY.replace("'self'", "'self' 'unsafe-inline' data:")


class Guard:
    """Refuses a foreign Host, which DNS rebinding would send, and a foreign Origin.

    A Host is our own if it is a loopback name, one of `names`, or the address that the connection
    arrived at. Starlette's own check cannot know that address, which a classroom's browsers use.
    """

    def __init__(self, app: ASGIApp, names: Iterable[str]) -> None:
        self._app = app
        self._names = {_PORT.sub(r"\1", name.lower()) for name in (*_LOOPBACK, *names)}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                is_docs = scope["path"] == "/docs"
                headers["Content-Security-Policy"] = _DOCS_POLICY if is_docs else _POLICY
                headers["X-Content-Type-Options"] = "nosniff"
                headers["Cache-Control"] = "no-store"
            await send(message)

        reason = self._objection(scope) if scope["type"] == "http" else None
        app = JSONResponse({"detail": reason}, 403) if reason else self._app
        await app(scope, receive, send_guarded)

    def _objection(self, scope: Scope) -> str | None:
        headers = Headers(scope=scope)
        host = headers.get("host", "").lower()
        if _name(host) not in (*self._names, scope["server"][0]):
            return "the Host header names another machine; if it is this one, pass --allow-host"
        origin = headers.get("origin")
        if origin is not None and origin.lower() not in (f"http://{host}", f"https://{host}"):
            return "the Origin header names another site"
        return None


def _name(host: str) -> str | None:
    try:
        address = urlsplit(f"//{host}")
    except ValueError:
        return None
    return address.hostname if address.netloc == host and "@" not in host else None
