"""Replacing a file so that a crash leaves either the old one or the new one."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from polish_cli.errors import PolishError


def cannot_write(path: Path, error: OSError) -> PolishError:
    """Return the error for a write that failed."""
    return PolishError(f"{path}: cannot write: {error.strerror or error}")


def check_writable(path: Path) -> None:
    """Refuse a target that must not be replaced, although its folder would allow that."""
    if path.is_dir():
        raise PolishError(f"{path}: is a folder, not a file")
    if path.exists() and not path.is_file():
        raise PolishError(f"{path}: cannot write: not a regular file")
    if path.exists() and not (os.access(path, os.W_OK) and path.stat().st_mode & 0o222):
        raise PolishError(f"{path}: cannot write: the file is read-only")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a temporary path to write; it becomes `path` if the block ends without an error."""
    target = Path(os.path.realpath(path))
    temporary = target.parent / f".polish-{secrets.token_hex(6)}.tmp"
    try:
        check_writable(path)
        temporary.touch(exist_ok=False)
        if target.exists():
            _copy_permissions(target, temporary)
        yield temporary
        with temporary.open("rb+") as file:
            os.fsync(file.fileno())
        temporary.replace(target)
    except OSError as error:
        raise cannot_write(path, error) from error
    finally:
        with suppress(OSError):
            temporary.unlink()


def _copy_permissions(old: Path, new: Path) -> None:
    if hasattr(os, "chown"):
        status = old.stat()
        # Anyone may keep a group that they belong to; only an administrator can keep the owner.
        with suppress(OSError):
            os.chown(new, -1, status.st_gid)
            os.chown(new, status.st_uid, -1)
    shutil.copymode(old, new)
