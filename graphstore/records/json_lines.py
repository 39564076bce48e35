"""Blobs of JSON lines, which are read while others append to them, and which a crash can tear."""

from contextlib import suppress
from typing import TypeVar

import msgspec

from graphstore.backends import BlobStore

R = TypeVar("R")


def append_line(blobs: BlobStore, name: str, value: object) -> None:
    """The newline in front keeps a torn line from spoiling this one."""
    blobs.append(name, b"\n%b\n" % msgspec.json.encode(value))


def read_lines(blobs: BlobStore, name: str, kind: type[R], offset: int = 0) -> tuple[list[R], int]:
    """The values from an offset on, and the offset that follows them."""
    data = whole_lines(blobs.read(name, offset) or b"")
    return decode_lines(data, kind), offset + len(data)


def whole_lines(data: bytes) -> bytes:
    return data[: data.rfind(b"\n") + 1]


def decode_lines(data: bytes, kind: type[R]) -> list[R]:
    return [found for line in data.splitlines() if line and (found := decode(line, kind))]


def decode(data: bytes | None, kind: type[R]) -> R | None:
    """Return None for what is missing, or what a crash has torn."""
    with suppress(msgspec.DecodeError, UnicodeDecodeError):
        return msgspec.json.decode(data or b"", type=kind)
    return None
