"""Letting a client finish sending, so that it gets to read why it was refused."""

import asyncio
from contextlib import suppress

from starlette.types import ASGIApp, Message, Receive, Scope, Send

_PATIENCE_SECONDS = 2


class Lingering:
    """Sends a 413 at once, then discards the rest of the body for a moment before finishing.

    uvicorn would close at once on a client such as urllib, which then sees only a broken pipe.
    """

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        unread, refused = True, False

        async def watched_receive() -> Message:
            nonlocal unread
            message = await receive()
            unread = message.get("more_body", False)
            return message

        async def held_send(message: Message) -> None:
            nonlocal refused
            refused |= message.get("status") == 413
            await send({**message, "more_body": True} if refused else message)

        await self._app(scope, watched_receive, held_send)
        if refused:
            with suppress(TimeoutError):
                async with asyncio.timeout(_PATIENCE_SECONDS):
                    while unread:
                        await watched_receive()
            await send({"type": "http.response.body"})
