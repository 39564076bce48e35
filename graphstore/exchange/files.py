"""Reading a source from the caller's own disk. Operations take content, never a path."""

import os
from pathlib import Path
from typing import BinaryIO, NamedTuple

import graphstore
from graphstore import limits
from graphstore.errors import TaskError
from graphstore.exchange.reports import ImportFormat


class Content(NamedTuple):
    """The first arguments of `import_tasks`: `store.import_tasks(*read(path))`."""

    content: str
    name: str
    format: ImportFormat | None = None


def read(path: str | os.PathLike[str]) -> Content:
    """A file, a task folder in any layout, or a store's URL. None of them is changed."""
    if "://" in str(path) or Path(path).expanduser().is_dir():
        return _read_store(os.fspath(path))
    path = Path(path).expanduser()
    try:
        with path.open("rb") as stream:
            _check_size(os.fstat(stream.fileno()).st_size, str(path))
            return read_stream(stream, str(path.resolve()))
    except OSError as error:
        raise TaskError("invalid_arguments", f"{path} cannot be read: {error.strerror}.") from None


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


def _read_store(place: str) -> Content:
    with graphstore.open(place, read_only=True) as source:
        export = source.export_tasks("json")
        if export.unreadable:
            message = f"{source.location}: {export.unreadable[0]} Repair it, then import again."
            raise TaskError("invalid_arguments", message)
        return Content(export.content, source.location, "folder")
