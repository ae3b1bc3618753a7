"""The routes under /api. None of them keeps anything between requests."""

from typing import Any

from fastapi import APIRouter, Response

from polish_cli.documents.limits import MEGABYTE, MOST_CHARACTERS, MOST_FILE_BYTES
from polish_cli.polisher import Polisher
from polish_cli.web import files, schemas
from polish_cli.web.answers import Answers

# A character takes up to twelve bytes in JSON.
_MOST_ESSAY_BYTES = 12 * MOST_CHARACTERS + MEGABYTE
# Base64 takes four bytes for three; the rest is room for the edits.
_MOST_UPLOAD_BYTES = MOST_FILE_BYTES * 4 // 3 + _MOST_ESSAY_BYTES
_REFUSALS: dict[int | str, dict[str, Any]] = {
    413: {"description": "The body, or a text in it, is too large."},
    422: {"model": schemas.Refusal, "description": "The body, or a file in it, cannot be used."},
}


class _Download(Response):
    media_type = "application/octet-stream"


class _Zip(Response):
    media_type = "application/zip"


def routes(polisher: Polisher) -> APIRouter:
    """Return the API of `polisher`."""
    answers = Answers(polisher)
    router = APIRouter(prefix="/api", responses=_REFUSALS, max_body_size=_MOST_ESSAY_BYTES)

    @router.post("/polish", summary="Polish an essay")
    def polish(asked: schemas.PolishRequest) -> schemas.Polished:
        """Answers with the object that `polish --json` prints."""
        result = answers.polish(files.open_text(asked.text), asked.amount)
        return schemas.Polished(**result.to_dict())

    @router.post("/sentence", summary="Polish one sentence in its context", max_body_size=MEGABYTE)
    def sentence(asked: schemas.SentenceRequest) -> schemas.PolishedSentence:
        """Also lists the phrases that the dictionary has for the sentence's nouns and verbs."""
        return answers.sentence(asked)

    @router.post("/review", summary="Offer choices for an essay", max_body_size=_MOST_UPLOAD_BYTES)
    def review(asked: schemas.ReviewRequest) -> schemas.Review:
        """Takes text or a file. Send the choices to `/api/download` with the same essay."""
        return answers.review(files.open_source(asked), asked.amount)

    @router.post(
        "/download",
        summary="Insert the reader's choices",
        response_class=_Download,
        max_body_size=_MOST_UPLOAD_BYTES,
    )
    def download(asked: schemas.DownloadRequest) -> Response:
        """A text file keeps its encoding. In a .docx the choices are tracked changes."""
        return _Download(files.saved(asked, word=asked.word))

    @router.post(
        "/zip",
        summary="Insert the reader's choices in many essays",
        response_class=_Zip,
        max_body_size=_MOST_UPLOAD_BYTES,
    )
    def zip_essays(asked: schemas.ZipRequest) -> Response:
        """Each essay keeps its name and format."""
        return _Zip(files.zipped(asked.essays))

    @router.get("/settings", summary="Read the server's settings")
    async def settings() -> schemas.Settings:
        """The page starts from these."""
        return schemas.Settings(amount=polisher.options.amount, file_bytes=MOST_FILE_BYTES)

    return router
