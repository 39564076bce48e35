"""Sets of tasks, compressed in the blob store: recovery points and the archive."""

import gzip
import io
import zlib
from collections.abc import Iterable

import msgspec

from graphstore.backends import BlobStore
from graphstore.errors import TaskError
from graphstore.task import Task

SUFFIX = ".jsonl.gz"
_DAMAGE = (EOFError, gzip.BadGzipFile, zlib.error, msgspec.DecodeError, UnicodeDecodeError)


def write(blobs: BlobStore, name: str, tasks: Iterable[Task]) -> None:
    """Tasks are packed and unpacked one at a time, so that their text is never in memory twice."""
    packed = io.BytesIO()
    with io.BufferedWriter(gzip.GzipFile(fileobj=packed, mode="wb", compresslevel=1)) as lines:
        lines.writelines(msgspec.json.encode(task) + b"\n" for task in tasks)
    blobs.write(name + SUFFIX, packed.getvalue())


def read(blobs: BlobStore, name: str) -> list[Task]:
    try:
        if not (packed := blobs.read(name + SUFFIX)):
            raise EOFError("it is empty")
        with gzip.open(io.BytesIO(packed)) as lines:
            return list(map(msgspec.json.Decoder(Task).decode, lines))
    except _DAMAGE as error:
        message = f"{name}{SUFFIX} cannot be read: {error}. Restore it from a backup, or remove it."
        raise TaskError("task_storage_error", message) from None


def names(blobs: BlobStore, folder: str) -> list[str]:
    """The names of the folder's bundles, newest first."""
    found = [name.removesuffix(SUFFIX) for name in blobs.names(folder) if name.endswith(SUFFIX)]
    return found[::-1]


def next_number(blobs: BlobStore, folder: str) -> str:
    """A prefix that sorts after every bundle in the folder."""
    prefixes = [name.removeprefix(f"{folder}/").split("-")[0] for name in names(blobs, folder)]
    return f"{max((int(p) for p in prefixes if p.isdecimal()), default=0) + 1:06}"
