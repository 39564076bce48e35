"""Stored bytes that are read a block at a time, because one line can hold every task."""

from collections.abc import Callable, Iterator
from functools import reduce
from typing import TypeAlias
from zlib import crc32

BLOCK_BYTES = 256 * 1024

Read = Callable[[int, int], bytes]  # It is given a length and an offset, as `os.pread` is.
Data: TypeAlias = "bytes | Span"


class Span:
    """A long part of a file. It is sliced as bytes are, and a short slice is bytes."""

    def __init__(self, read: Read, offsets: range) -> None:
        self._read = read
        self._offsets = offsets

    def __len__(self) -> int:
        return len(self._offsets)

    def __getitem__(self, part: slice) -> Data:
        return span(self._read, self._offsets[part])

    def __bytes__(self) -> bytes:
        return self._read(len(self._offsets), self._offsets.start)


def span(read: Read, offsets: range) -> Data:
    return Span(read, offsets) if len(offsets) > BLOCK_BYTES else read(len(offsets), offsets.start)


def blocks(data: Data) -> Iterator[bytes]:
    for start in range(0, len(data), BLOCK_BYTES):
        yield bytes(data[start : start + BLOCK_BYTES])


def checksum(data: Data) -> int:
    if isinstance(data, bytes):
        return crc32(data)
    return reduce(lambda crc, block: crc32(block, crc), blocks(data), 0)


def find_all(data: Data, byte: bytes) -> Iterator[int]:
    for number, block in enumerate(blocks(data)):
        found = -1
        while (found := block.find(byte, found + 1)) >= 0:
            yield number * BLOCK_BYTES + found


def whole_lines(data: Data) -> tuple[Iterator[Data], int]:
    """The lines that end in a newline, without it, and the offset that follows the last.

    The end is found first. A writer may replace what follows it, but nothing before it.
    """
    end = _line_start(data, len(data))
    return _lines(data[:end]), end


def last_first(data: Data, needle: bytes) -> Iterator[Data]:
    """The whole lines that contain the needle, and every long one. Others cost only the search."""
    end = _line_start(data, len(data))
    while end:
        start = max(end - BLOCK_BYTES, 0)
        block = bytes(data[start:end])
        first = block.find(b"\n") + 1 if start else 0
        if 0 < first < len(block) or not start:
            yield from _last_first_in(block[first:], needle)
            end = start + first
        else:
            start = _line_start(data, start)
            yield data[start : end - 1]
            end = start


def _line_start(data: Data, offset: int) -> int:
    for end in range(offset, 0, -BLOCK_BYTES):
        start = max(end - BLOCK_BYTES, 0)
        if (found := bytes(data[start:end]).rfind(b"\n")) >= 0:
            return start + found + 1
    return 0


def _lines(data: Data) -> Iterator[Data]:
    start = 0
    for number, block in enumerate(blocks(data)):
        offset, end = number * BLOCK_BYTES, -1
        while (end := block.find(b"\n", end + 1)) >= 0:
            yield block[start - offset : end] if start >= offset else data[start : offset + end]
            start = offset + end + 1


def _last_first_in(block: bytes, needle: bytes) -> Iterator[bytes]:
    end = block.rfind(b"\n")
    while end > 0 and (found := block.rfind(needle, 0, end)) >= 0:
        end = block.rfind(b"\n", 0, found)
        yield block[end + 1 : block.index(b"\n", found)]
