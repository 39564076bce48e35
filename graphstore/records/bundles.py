"""Sets of tasks, compressed in the blob store: recovery points and the archive."""

import gzip
import zlib
from collections.abc import Iterable

import msgspec

from graphstore.backends import BlobStore
from graphstore.errors import TaskError
from graphstore.task import Task

SUFFIX = ".jsonl.gz"


def write(blobs: BlobStore, name: str, tasks: Iterable[Task]) -> None:
    lines = msgspec.json.Encoder().encode_lines(tasks)
    blobs.write(name + SUFFIX, gzip.compress(lines, compresslevel=1))


def read(blobs: BlobStore, name: str) -> list[Task]:
    try:
        lines = zlib.decompress(blobs.read(name + SUFFIX) or b"", wbits=31)
        return msgspec.json.Decoder(Task).decode_lines(lines)
    except (zlib.error, msgspec.DecodeError, UnicodeDecodeError) as error:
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
