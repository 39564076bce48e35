"""Reading a source from the caller's own disk. Operations take content, never a path.

The formats are slow to load and a checklist needs none of them, so `plan_files` is imported on use.
"""

import os
import stat
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, NamedTuple

from graphstore import limits, opening
from graphstore.client import Client
from graphstore.discovery import find_folder, in_main_worktree
from graphstore.errors import TaskError
from graphstore.plan_merge.file_location import STANDARD_INPUT as STANDARD_INPUT
from graphstore.results.exchange import ImportFormat, ImportReport
from graphstore.text_files import check_size, decode, unreadable

if TYPE_CHECKING:
    from graphstore.plan_files import FoundPlan


class Content(NamedTuple):
    """The first arguments of `import_tasks`: `store.import_tasks(*read(path))`."""

    content: str
    name: str
    format: ImportFormat | None = None


def read(path: str | os.PathLike[str], *, history: bool = False) -> Content:
    """Read a plan, a task folder in any layout, or a store's URL. None of them is changed.

    With `history`, a store is read whole, to move it into a new one.
    """
    if is_store(path):
        return _read_store(os.fspath(path), history)
    found = read_file(Path(path).expanduser())
    return found._replace(name=place_of(found) or found.name)


def copy_plan(source: Content, store: Client) -> ImportReport:
    """Import what `read` gave for a plan that is shown in place, and ask no question.

    Features of one project resemble each other, but each was found as a plan of its own.
    """
    return store.import_tasks(*source, anew=store.import_tasks(*source, dry_run=True).undecided)


def place_of(file: Content) -> str | None:
    """A file in a linked git worktree is the same plan as its counterpart in the main one."""
    return None if file.name == STANDARD_INPUT else str(in_main_worktree(Path(file.name)))


def read_file(path: Path) -> Content:
    """Read a plan with the files that belong to it. It may be a folder, or `FILE#PART`."""
    from graphstore.plan_files import finding, import_content

    file, part = finding.split_part(path)
    if file.is_dir():
        found = _plan_in(file)
    else:
        found = finding.plan_at(path) if part else finding.plan_at_known_place(file)
    return Content(import_content(found), found.import_name) if found else read_text(path)


def read_text(path: Path) -> Content:
    """Read one file, or a pipe."""
    try:
        with path.open("rb") as stream:
            status = os.fstat(stream.fileno())
            if not stat.S_ISREG(status.st_mode):  # a pipe has another path each time
                return read_stream(stream, STANDARD_INPUT)
            check_size(status.st_size, str(path))
            return read_stream(stream, str(path.resolve()))
    except OSError as error:
        raise unreadable(path, error.strerror) from None


def is_store(path: str | os.PathLike[str], besides: str | None = None) -> bool:
    """A project whose store is at `besides` stands for its plan, since no store imports itself."""
    from graphstore.plan_files import finding

    folder = Path(path).expanduser()
    if "://" in str(path):
        return True
    if not folder.is_dir() or finding.plan_at_known_place(folder):
        return False
    store = find_folder(folder)
    return (store is not None and str(store) != besides) or not _plan_in(folder)


def read_stream(stream: BinaryIO, name: str) -> Content:
    data = bytearray()
    while chunk := stream.read(limits.MIB):
        data += chunk
        check_size(len(data), name)
    return Content(decode(data, name), name)


def _plan_in(folder: Path) -> "FoundPlan | None":
    """The plan that a folder is, or the one that it holds."""
    from graphstore.plan_files import finding
    from graphstore.plan_store import choice

    return finding.plan_at_known_place(folder) or choice.named(str(folder), None)


def _read_store(place: str, history: bool) -> Content:
    with opening.open(place, read_only=True) as source:
        export = source.export_tasks("json", history=history)
        if export.unreadable:
            message = f"{source.location}: {export.unreadable[0]} Repair it, then import again."
            raise TaskError("invalid_arguments", message)
        return Content(export.content, source.location, "store")
