"""Reading a source from the caller's own disk. Operations take content, never a path."""

import os
import stat
from pathlib import Path
from typing import BinaryIO, NamedTuple

from graphstore import limits, opening
from graphstore.discovery import in_main_worktree
from graphstore.errors import TaskError
from graphstore.plan_merge.file_location import STANDARD_INPUT as STANDARD_INPUT
from graphstore.results.exchange import ImportFormat


class Content(NamedTuple):
    """The first arguments of `import_tasks`: `store.import_tasks(*read(path))`."""

    content: str
    name: str
    format: ImportFormat | None = None


def read(path: str | os.PathLike[str], *, history: bool = False) -> Content:
    """Read a file, a task folder in any layout, or a store's URL. None of them is changed.

    With `history`, a store is read whole, to move it into a new one.
    """
    if is_store(path):
        return _read_store(os.fspath(path), history)
    found = read_file(Path(path).expanduser())
    return found._replace(name=place_of(found) or found.name)


def place_of(file: Content) -> str | None:
    """A file in a linked git worktree is the same plan as its counterpart in the main one."""
    return None if file.name == STANDARD_INPUT else str(in_main_worktree(Path(file.name)))


def read_file(path: Path) -> Content:
    try:
        with path.open("rb") as stream:
            status = os.fstat(stream.fileno())
            if not stat.S_ISREG(status.st_mode):  # a pipe has another path each time
                return read_stream(stream, STANDARD_INPUT)
            _check_size(status.st_size, str(path))
            return read_stream(stream, str(path.resolve()))
    except OSError as error:
        raise TaskError("invalid_arguments", f"{path} cannot be read: {error.strerror}.") from None


def is_store(path: str | os.PathLike[str]) -> bool:
    return "://" in str(path) or Path(path).expanduser().is_dir()


def read_stream(stream: BinaryIO, name: str) -> Content:
    data = bytearray()
    while chunk := stream.read(limits.MIB):
        data += chunk
        _check_size(len(data), name)
    return Content(decode(data, name), name)


def decode(data: bytes | bytearray, name: str) -> str:
    try:
        return data.decode()
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        message = f"{name}, line {line}: It is not UTF-8 text. Save it as UTF-8."
        raise TaskError("invalid_arguments", message, line=line) from None


def _check_size(size: int, name: str) -> None:
    if size > limits.IMPORT_BYTES:
        raise TaskError("invalid_arguments", f"{name} is over the limit of 256 MiB. Split it.")


def _read_store(place: str, history: bool) -> Content:
    with opening.open(place, read_only=True) as source:
        export = source.export_tasks("json", history=history)
        if export.unreadable:
            message = f"{source.location}: {export.unreadable[0]} Repair it, then import again."
            raise TaskError("invalid_arguments", message)
        return Content(export.content, source.location, "store")
