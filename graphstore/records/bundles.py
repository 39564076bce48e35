"""Sets of tasks, compressed in the blob store: recovery points and the archive."""

import gzip
import io
import zlib
from collections.abc import Collection, Iterator

import msgspec

from graphstore import disk
from graphstore.backends import BlobStore
from graphstore.errors import TaskError
from graphstore.task import Task

SUFFIX = ".jsonl.gz"
_GZIP = 16 + zlib.MAX_WBITS
_DAMAGE = (EOFError, gzip.BadGzipFile, zlib.error, msgspec.DecodeError, UnicodeDecodeError)


def write(blobs: BlobStore, name: str, tasks: Collection[Task]) -> None:
    """Tasks are packed and unpacked one at a time, so that their text is never in memory twice."""

    def packed() -> Iterator[bytes]:
        compressor = zlib.compressobj(1, wbits=_GZIP)
        lines = (msgspec.json.encode(task) + b"\n" for task in tasks)
        yield from map(compressor.compress, disk.gathered(lines))
        yield compressor.flush()

    blobs.write(name + SUFFIX, packed)


def read(blobs: BlobStore, name: str) -> list[Task]:
    return list(scan(blobs, name))


def scan(blobs: BlobStore, name: str) -> Iterator[Task]:
    """The checksum comes last, so go through them all before relying on any."""
    try:
        if not (packed := blobs.read(name + SUFFIX)):
            raise EOFError("it is empty")
        with gzip.open(io.BytesIO(packed)) as lines:
            yield from map(msgspec.json.Decoder(Task).decode, lines)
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
