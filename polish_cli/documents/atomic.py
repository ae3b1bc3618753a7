"""Replacing a file so that a crash leaves either the old one or the new one."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from polish_cli.errors import PolishError


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a temporary path to write; it becomes `path` if the block ends without an error."""
    target = path.resolve()
    if target.is_dir():
        raise PolishError(f"{path}: is a folder, not a file")
    temporary = target.with_name(f".polish-{secrets.token_hex(6)}.tmp")
    try:
        temporary.touch(exist_ok=False)
        if target.exists():
            shutil.copymode(target, temporary)
        yield temporary
        with temporary.open("rb+") as file:
            os.fsync(file.fileno())
        temporary.replace(target)
    except OSError as error:
        raise PolishError(f"{path}: cannot write: {error.strerror}") from error
    finally:
        if temporary.exists():
            temporary.unlink()
