"""The application: the page, the API and its description, and how refusals are worded."""

import mimetypes
from collections.abc import Iterable
from pathlib import Path

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, JSONResponse
from fastapi.staticfiles import StaticFiles
from fastapi_offline import FastAPIOffline

from polish_cli import __version__
from polish_cli.errors import PolishError
from polish_cli.polisher import Polisher
from polish_cli.web.api import routes
from polish_cli.web.guard import Guard
from polish_cli.web.lingering import Lingering

_STATIC = Path(__file__).parent / "static"
# Telemetry can record a request's text, and the environment alone can switch its export on.
_NO_TELEMETRY = dict.fromkeys(("tracing", "metrics", "logs", "auto_configure"), False)
_TOO_LARGE = ("string_too_long", "too_long")


def create_app(polisher: Polisher, names: Iterable[str] = ()) -> FastAPI:
    """Return the application. `names` are further host names by which it may be reached."""
    # Python takes types from the Windows registry, where scripts are often listed as plain text.
    mimetypes.add_type("text/javascript", ".js")
    app = FastAPIOffline(
        title="polish",
        summary="Make Chinese essays more vivid by inserting fitting modifiers.",
        version=__version__,
        redoc_url=None,
        favicon_url="static/icon.svg",
        swagger_ui_parameters={"validatorUrl": None},
        telemetry=_NO_TELEMETRY,
    )
    app.include_router(routes(polisher))
    app.mount("/static", StaticFiles(directory=_STATIC))
    app.add_middleware(Lingering)
    app.add_middleware(Guard, names=names)

    @app.api_route("/", methods=["GET", "HEAD"], include_in_schema=False)
    async def page() -> FileResponse:
        return FileResponse(_STATIC / "index.html")

    @app.exception_handler(PolishError)
    async def refuse(_: Request, error: PolishError) -> JSONResponse:
        return _refusal(str(error))

    @app.exception_handler(RequestValidationError)
    async def refuse_body(_: Request, error: RequestValidationError) -> JSONResponse:
        """Name the first fault. FastAPI's own answer would repeat the whole input."""
        fault = error.errors()[0]
        if isinstance(error.body, bytes):
            return _refusal("send JSON, with the header Content-Type: application/json")
        if fault["type"] == "json_invalid":
            return _refusal(f"the body is not valid JSON: {fault['ctx']['error']}")
        place = ".".join(map(str, fault["loc"][1:])) or "body"
        return _refusal(f"{place}: {fault['msg']}", 413 if fault["type"] in _TOO_LARGE else 422)

    return app


def _refusal(reason: str, status: int = 422) -> JSONResponse:
    return JSONResponse({"detail": reason.encode(errors="replace").decode()}, status)
