"""Model files: finding them in a folder or on the Hugging Face hub, and checking them."""

import hashlib
import re
from collections.abc import Iterable, Sequence
from logging import CRITICAL
from pathlib import Path

from polish_cli.errors import PolishError

_HUB_ID = re.compile(r"(?P<repository>\w[\w.-]*/\w[\w.-]*)(?:@(?P<revision>[\w./-]+))?", re.ASCII)
_LFS_POINTER = b"version https://git-lfs"


def first_line(error: BaseException) -> str:
    """Return the gist of a library's error, for a one-line message."""
    return next(iter(str(error).strip().splitlines()), type(error).__name__)[:200]


def silence_transformers() -> None:
    """Stop the library's own reports and bars: what matters in them becomes a PolishError."""
    from transformers.utils import logging

    logging.set_verbosity(CRITICAL)
    logging.set_tqdm_hook(lambda bar, args, options: bar(*args, **{**options, "disable": True}))


def model_folder(name: str, patterns: Sequence[str]) -> Path:
    """Return the folder `name`, or else fetch the matching files of `owner/model[@revision]`."""
    path = Path(name).expanduser()
    if path.is_dir():
        return path
    hub_id = _HUB_ID.fullmatch(name)
    if path.exists() or not hub_id:
        raise PolishError(f"{name}: not a model folder, nor a hub id of the form owner/model")
    from huggingface_hub import snapshot_download

    try:
        folder = snapshot_download(
            hub_id["repository"],
            revision=hub_id["revision"],
            allow_patterns=list(patterns),
            ignore_patterns="*/*",
        )
    except Exception as error:  # The hub's client lets its HTTP library's own errors through.
        raise PolishError(
            f"{name}: no such folder, and the model hub did not supply it "
            f"({type(error).__name__}); set HF_ENDPOINT to a mirror, "
            "or download the model and name its local folder"
        ) from error
    return Path(folder)


def require_file(folder: Path, *names: str) -> Path:
    """Return the first of the named files that the folder has, checking that it was downloaded."""
    path = next((folder / name for name in names if (folder / name).is_file()), None)
    if path is None:
        raise PolishError(f"{folder}: the model is incomplete: it has no {' or '.join(names)}")
    with path.open("rb") as file:
        start = file.read(len(_LFS_POINTER))
    if start == _LFS_POINTER:
        raise PolishError(f"{path}: a Git LFS pointer, not the file itself; run git lfs pull")
    if not start:
        raise PolishError(f"{path}: the file is empty; download it again")
    return path


def fingerprint(paths: Iterable[Path]) -> str:
    """Return a short hash of the files' contents."""
    total = hashlib.sha256()
    for path in paths:
        with path.open("rb") as file:
            total.update(hashlib.file_digest(file, "sha256").digest())
    return total.hexdigest()[:8]
