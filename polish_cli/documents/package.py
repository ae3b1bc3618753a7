"""The zip of XML parts that a .docx or .xlsx is. Parts that are not replaced keep their bytes."""

import io
import lzma
import posixpath
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from urllib.parse import unquote

from lxml import etree

from polish_cli.documents.limits import MOST_UNPACKED_BYTES, MOST_XML_BYTES, too_large
from polish_cli.errors import PolishError

Element = etree._Element
XML_SPACE = "{http://www.w3.org/XML/1998/namespace}space"
# Office's older container, which also wraps any file that has a password.
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    lzma.LZMAError,
    etree.XMLSyntaxError,
    EOFError,
    LookupError,
    OSError,
    RuntimeError,
    ValueError,
)


def local_name(element: Element) -> str:
    """Return a tag without its namespace, which differs between Strict and ordinary files."""
    return element.tag.rpartition("}")[2]


class Package:
    """An Office file. `suffix` is what messages call it."""

    def __init__(self, data: bytes, name: str, suffix: str) -> None:
        self._name, self._suffix = name, suffix
        if data.startswith(_COMPOUND_FILE):
            raise PolishError(
                f"{name}: has a password, or is in an older format; "
                f"open it and save a copy as {suffix} without a password"
            )
        with self.reading():
            self._zip = zipfile.ZipFile(io.BytesIO(data))
        # zipfile stops at a member's declared size, so the declarations can be trusted.
        if sum(each.file_size for each in self._zip.infolist()) > MOST_UNPACKED_BYTES:
            raise too_large(name, "its unpacked size", MOST_UNPACKED_BYTES)
        self._parsed: dict[str, int] = {}

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Report whatever goes wrong in the block as damage to the file."""
        try:
            yield
        except _DAMAGE as error:
            raise PolishError(f"{self._name}: damaged, or not a {self._suffix} file") from error

    def xml(self, part: str) -> Element:
        """Parse a part afresh."""
        with self.reading():
            self._parsed[part] = self._zip.getinfo(part).file_size
            if sum(self._parsed.values()) > MOST_XML_BYTES:
                raise too_large(self._name, "its unpacked text", MOST_XML_BYTES)
            parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
            with self._zip.open(part) as member:
                tree = etree.parse(member, parser)
            if tree.docinfo.internalDTD is not None:
                raise ValueError("Office files have no DTD")
            return tree.getroot()

    def related(self, part: str, kind: str) -> dict[str, str]:
        """Return the parts of a kind that `part` ("" for the package) refers to, by their ids."""
        folder, file = posixpath.split(part)
        listing = posixpath.join(folder, "_rels", f"{file}.rels")
        if listing not in self._zip.namelist():
            return {}
        return {
            link.get("Id", ""): posixpath.normpath(
                posixpath.join(folder, unquote(link.get("Target", "")))
            ).lstrip("/")
            for link in self.xml(listing)
            if link.get("Type", "").endswith(f"/{kind}")
        }

    def main_part(self, root: str) -> tuple[str, Element]:
        """Return the name and the XML of the document or workbook, whose tag must be `root`."""
        with self.reading():
            (part,) = self.related("", "officeDocument").values()
            element = self.xml(part)
            if local_name(element) != root:
                raise ValueError("another kind of Office file")
        return part, element

    def replace(self, parts: Mapping[str, Element]) -> bytes:
        """Return the file with these parts replaced."""
        buffer = io.BytesIO()
        with self.reading(), zipfile.ZipFile(buffer, "w") as target:
            for member in self._zip.infolist():
                if (root := parts.get(member.filename)) is not None:
                    data = etree.tostring(root, encoding="UTF-8", standalone=True)
                else:
                    data = self._zip.read(member)
                entry = zipfile.ZipInfo(member.filename, member.date_time)
                target.writestr(entry, data, member.compress_type)
        return buffer.getvalue()
