"""The bodies of requests and answers, from which the OpenAPI description is made."""

from base64 import b64decode
from typing import Annotated, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator

from polish_cli.documents.limits import MOST_CHARACTERS
from polish_cli.edits import Edit
from polish_cli.options import Amount

# The sentence view is for sentences; whole essays have their own.
MOST_SENTENCE_CHARACTERS = 2_000
MOST_ESSAYS = 1_000

Text = Annotated[str, Field(max_length=MOST_CHARACTERS, examples=["阳光洒在湖面上。"])]
Sentence = Annotated[str, Field(max_length=MOST_SENTENCE_CHARACTERS)]
# pydantic's own type skips whatever is not base64, and would take plain text for an empty file.
Base64 = Annotated[bytes, AfterValidator(lambda data: b64decode(data, validate=True))]
AskedAmount = Annotated[Amount | None, Field(description="The server's own if left out.")]
Between = Annotated[
    list[str],
    Field(description="The input, cut at the edits, for clients that do not count code points."),
]


class _Request(BaseModel):
    model_config = ConfigDict(extra="forbid")


class PolishRequest(_Request):
    """An essay."""

    text: Text
    amount: AskedAmount = None


class Polished(BaseModel):
    """The object that `polish --json` prints."""

    path: str = Field(description='Always "-", as for standard input.')
    text: str = Field(description="The essay with the edits inserted.")
    edits: list[Edit]


class SentenceRequest(_Request):
    """A sentence and its neighbours, which are read but never changed."""

    before: Sentence = Field("", examples=["清晨，我来到公园。"])
    sentence: Sentence = Field(pattern=r"\S", examples=["阳光洒在湖面上。"])
    after: Sentence = Field("", examples=[""])
    amount: AskedAmount = None


class Phrases(BaseModel):
    """A bare noun or verb, and modifiers that the dictionary has for it."""

    head: str
    modifiers: list[str]


class PolishedSentence(BaseModel):
    """Offsets count code points into `sentence`."""

    text: str
    edits: list[Edit]
    between: Between
    phrases: list[Phrases]


class Source(_Request):
    """An essay as `text`, or as a file's `data` and `name`."""

    name: str = Field("essay.txt", max_length=255, description="Its suffix tells the format.")
    text: Text | None = None
    data: Base64 | None = Field(None, description="In base64.", examples=[None])

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        if (self.text is None) == (self.data is None):
            raise ValueError("give either text or data")
        return self


class ReviewRequest(Source):
    """An essay as `text`, or as a file's `data` and `name`."""

    amount: AskedAmount = None


class Offer(BaseModel):
    """A modifier that the reader may pick."""

    text: str
    retrieved: bool


class ReviewedEdit(BaseModel):
    """A place for a modifier, and what may go there."""

    offset: int
    head: str
    suggested: list[Offer] = Field(description="The edit itself, then its alternatives.")
    others: list[Offer] = Field(description="More of the head's modifiers, commonest first.")


class Review(BaseModel):
    """What a reader needs in order to choose."""

    between: Between
    edits: list[ReviewedEdit]


class Choice(_Request):
    """A modifier to insert before the word at `offset`, in code points."""

    offset: int = Field(ge=0, le=MOST_CHARACTERS, strict=True)
    text: str = Field(min_length=1, max_length=40, pattern=r"^[^\p{C}]+$", examples=["温暖的"])


class Chosen(Source):
    """An essay and the reader's choices."""

    edits: list[Choice]


class DownloadRequest(Chosen):
    """An essay and the reader's choices."""

    word: bool = Field(False, description="Make a .docx, whatever the essay's own format.")


class ZipRequest(_Request):
    """A class's essays."""

    essays: list[Chosen] = Field(min_length=1, max_length=MOST_ESSAYS)


class Settings(BaseModel):
    """The server's amount, and the largest file that it takes."""

    amount: Amount
    file_bytes: int


class Refusal(BaseModel):
    """Why a request was refused."""

    detail: str
