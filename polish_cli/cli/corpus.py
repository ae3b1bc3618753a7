"""`polish index` and `polish dataset`."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Exit, Option

from polish_cli.cli.flags import (
    CorpusArgument,
    EncodingOption,
    FieldOption,
    FormatOption,
    LexiconOption,
    LtpModelOption,
    ParserOption,
)
from polish_cli.cli.terminal import print_table, quoted, say, tidy_up_if_terminated, tracked
from polish_cli.documents.formats import Format
from polish_cli.errors import PolishError
from polish_cli.options import ParserName

if TYPE_CHECKING:
    from polish_cli.corpus.reading import Document
    from polish_cli.modifiers.extraction import Extractor

_TEST_SIZE = 1000  # as in the paper


def _extractor(
    lexicon: Path | None, parser: ParserName, ltp_model: str | None, dictionary: Path | None = None
) -> "Extractor":
    from contextlib import closing

    from polish_cli.modifiers.dictionary import Dictionary
    from polish_cli.modifiers.extraction import Extractor
    from polish_cli.modifiers.lexicon import read_lexicon
    from polish_cli.modifiers.parsers import load_parser

    with closing(Dictionary(dictionary)) as source:
        words = read_lexicon(lexicon) if lexicon else source.lexicon
    return Extractor(words, load_parser(parser, ltp_model))


@dataclass
class Corpus:
    """The documents that a command was given. A bad file in a folder is named and passed over."""

    paths: list[Path] | None
    field: str | None
    kind: Format | None
    encoding: str | None
    failed: bool = False

    def __iter__(self) -> Iterator["Document"]:
        from polish_cli.corpus.reading import read_corpus

        documents = read_corpus(
            self.paths or [Path("-")],
            field=self.field,
            kind=self.kind,
            encoding=self.encoding,
            prose_only=True,
            on_error=self._report,
        )
        empty = True
        for document in tracked(documents, "Documents"):
            empty = empty and not document.text.strip()
            yield document
        if empty:
            raise PolishError("the corpus holds no documents")

    def _report(self, error: PolishError) -> None:
        self.failed = True
        say(f"polish: {error}")

    def finish(self) -> None:
        """End with status 2 if any file could not be read."""
        if self.failed:
            raise Exit(2)


def index(
    output: Annotated[
        Path,
        Option("-o", "--output", metavar="DB", help="The dictionary; an existing one is added to."),
    ],
    corpus: CorpusArgument = None,
    lexicon: LexiconOption = None,
    parser: ParserOption = ParserName.TAGS,
    ltp_model: LtpModelOption = None,
    from_shipped: Annotated[
        bool, Option("--from-shipped", help="Start a new dictionary from a copy of ours.")
    ] = False,
    field: FieldOption = None,
    kind: FormatOption = None,
    encoding: EncodingOption = None,
) -> None:
    """Build a dictionary of modifier and head pairs from your own texts.

    Example: polish index essays/ -o mine.db --from-shipped
    """
    from polish_cli.corpus.index import build_index
    from polish_cli.modifiers.dictionary import SHIPPED

    tidy_up_if_terminated()
    exists = output.is_file() and output.stat().st_size > 0
    if exists and from_shipped:
        raise PolishError(f"{output} exists: drop --from-shipped to add to it, or name a new file")
    base = output if exists else SHIPPED if from_shipped else None
    documents = Corpus(corpus, field, kind, encoding)
    report = build_index(documents, _extractor(lexicon, parser, ltp_model, base), output, base)
    say(
        f"Counted {report.occurrences:,} modifiers in {report.documents:,} documents "
        f"(repeats skipped: {report.repeated:,}). {output} holds {report.pairs:,} pairs."
    )
    say(f"Use it with: polish --dictionary {quoted(output)} essay.txt")
    documents.finish()


def dataset(
    output: Annotated[Path, Option("-o", "--output", metavar="DIR", help="The folder to write.")],
    corpus: CorpusArgument = None,
    lexicon: LexiconOption = None,
    parser: ParserOption = ParserName.TAGS,
    ltp_model: LtpModelOption = None,
    test_size: Annotated[int, Option(min=1, help="Most examples in each test set.")] = _TEST_SIZE,
    field: FieldOption = None,
    kind: FormatOption = None,
    encoding: EncodingOption = None,
) -> None:
    """Build training and test examples by deleting modifiers from your texts.

    Example: polish dataset essays/ -o data
    """
    from polish_cli.corpus.dataset import build_dataset
    from polish_cli.corpus.examples import TEST_REAL

    tidy_up_if_terminated()
    documents = Corpus(corpus, field, kind, encoding)
    statistics = build_dataset(documents, _extractor(lexicon, parser, ltp_model), output, test_size)
    rows = [["# Examples", *(f"{each['examples']:,}" for each in statistics.values())]]
    for part in "MSNT":
        lengths = (
            "N/A" if (part, split) == ("T", TEST_REAL) else f"{each[part]:.2f}"
            for split, each in statistics.items()
        )
        rows.append([f"Avg. {part} Len", *lengths])
    print_table(["", *(split.title() for split in statistics)], rows)
    if empty := [split for split, each in statistics.items() if not each["examples"]]:
        say(f"polish: no examples in {', '.join(empty)}: the split is by document, so add more")
    documents.finish()
