"""What -o, -w and the views mean together: where each input's result goes."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from polish_cli.batch import plan
from polish_cli.batch.plan import Job
from polish_cli.documents.atomic import check_writable
from polish_cli.documents.formats import Format, format_to_write
from polish_cli.errors import PolishError
from polish_cli.output.views import View

_PAGES = (".html", ".htm")


@dataclass(frozen=True)
class Destination:
    """Jobs with no target of their own go to `file` in a view, or else to standard output."""

    jobs: Sequence[Job]
    view: View | None = None
    file: Path | None = None
    many: bool = False  # whether a folder or several files were named
    journalled: bool = False


def choose(
    paths: Sequence[Path], views: Sequence[View], output: str | None, in_place: bool
) -> Destination:
    """Refuse flags that conflict, and plan the run."""
    for group in ([view.value for view in views], ["-o"] * bool(output)):
        if len(flags := group + ["-w"] * in_place) > 1:
            raise PolishError(f"{flags[0]} and {flags[1]} cannot be used together")
    view = views[0] if views else None
    many = len(paths) > 1 or plan.is_folder(paths[0])
    if view == View.HTML and (page := paths[-1]).suffix.lower() in _PAGES:
        raise PolishError(f"--html takes no file name; use --html -o {page}")
    if in_place:
        return Destination(plan.in_place(paths), many=many, journalled=many)
    if not output or output in ("-", "/dev/stdout"):
        return Destination(plan.joined(paths), view, many=many)
    target = Path(output)
    is_folder = target.is_dir() or output.endswith(("/", os.sep))
    kind = None if is_folder else format_to_write(output)
    if target.suffix.lower() in _PAGES and not is_folder:
        view = view or View.HTML
    if not view and (is_folder or (many and kind is None)):
        return Destination(plan.mirrored(paths, target), many=many, journalled=True)
    if is_folder:
        raise PolishError(f"{output}: is a folder, but {views[0].value} writes one file")
    jobs = plan.joined(paths)
    plan.check_spares_inputs([target], jobs)
    if output == os.devnull:
        return Destination(jobs, view, target, many)
    check_writable(target)
    if not view and not many:
        return Destination([Job(paths[0], target)])
    if view and kind and kind.is_binary:
        raise PolishError(f"{output}: {view.value} writes text, not {kind}")
    all_jsonl = all(job.path.suffix.lower() in (".jsonl", ".gz", ".xz") for job in jobs)
    if not (view or kind in (Format.TEXT, Format.MARKDOWN) or (kind == Format.JSONL and all_jsonl)):
        advice = "add --json, or name a folder" if kind == Format.JSONL else "name a folder"
        raise PolishError(f"{output}: these inputs cannot be joined as {kind}; {advice}")
    return Destination(jobs, view, target, many)
