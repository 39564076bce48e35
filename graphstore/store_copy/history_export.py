"""What a whole store has besides its tasks: history, recovery points, run logs and imports."""

import gzip
import re
import zlib
from contextlib import suppress

import msgspec
from msgspec.structs import replace

from graphstore import limits
from graphstore.formats.plan import HistoryExport, Malformed
from graphstore.history import Checkpoint, Segment, SegmentExport
from graphstore.history.changes import is_well_formed
from graphstore.plan_merge import import_history
from graphstore.records import attempts, recovery_points, usage
from graphstore.results import Event
from graphstore.results.exchange import HistorySummary
from graphstore.transaction import Transaction

EXPANDED_BYTES = 4 * limits.IMPORT_BYTES

_FOLDERS = (recovery_points.FOLDER, attempts.FOLDER, usage.FOLDER, import_history.FOLDER)
_KINDS = "gz|jsonl|log|tail|diff|activity|activity-end|usage"
_NAME = re.compile(rf"({'|'.join(_FOLDERS)})/\w[\w.-]{{0,200}}\.({_KINDS})", re.ASCII)
_LAST_POSITION = 10**11
_LAST_TIME = 2**47  # a calendar ends soon after


class InvalidHistory(Malformed):
    def __init__(self, cause: str) -> None:
        super().__init__(cause, "its history", history=True)


def gather(txn: Transaction) -> HistoryExport:
    blobs, last = txn.backend.blobs, txn.backend.journal_state.position
    segments = (_export_segment(segment, last) for segment in txn.backend.segments())
    names = [name for folder in _FOLDERS for name in blobs.names(folder) if _NAME.fullmatch(name)]
    return HistoryExport(
        [_pack(msgspec.json.encode(segment)) for segment in segments if segment.events],
        {name: _pack(data) for name in names if (data := blobs.read(name)) is not None},
    )


def summarise(history: HistoryExport) -> HistorySummary:
    """Raise `InvalidHistory` for anything that a store could not read back later."""
    position = events = expanded = 0
    for data in history.segments:
        expanded = _within_limit(expanded + len(text := _unpack(data)))
        segment = _decode(text)
        position, events = _check(segment, position), events + len(segment.events)
    for name, data in history.blobs.items():
        if not _NAME.fullmatch(name):
            raise InvalidHistory(f"{name[:60]!r} is not a recovery point, a log or an import.")
        expanded = _within_limit(expanded + _expanded_size(name, _unpack(data)))
    points = sum(name.startswith(recovery_points.FOLDER) for name in history.blobs)
    logs = sum(name.endswith(".log") for name in history.blobs)
    return HistorySummary(position, events, points, logs)


def is_unused(txn: Transaction) -> bool:
    """A move that was cut short leaves a history that ends in a gap, and can be made again."""
    if txn.graph.tasks:
        return False
    if position := txn.backend.journal_state.position:
        return not any(txn.history.backwards(since=position - 1))
    return not any(point.tasks for point in recovery_points.by_bundle(txn.backend.blobs).values())


def adopt(txn: Transaction, history: HistoryExport, start: Checkpoint) -> None:
    """History goes first: its gap marks the rest as a move's until the tasks are committed."""
    blobs = txn.backend.blobs
    adopt_history(txn, history, start)

    def write() -> None:
        for name in [name for folder in _FOLDERS for name in blobs.names(folder)]:
            blobs.delete(name)
        for name, data in history.blobs.items():
            blobs.write(name, _unpack(data))

    txn.before_commit.append(write)


def adopt_history(txn: Transaction, history: HistoryExport, start: Checkpoint) -> None:
    segments = (_decode(_unpack(data)) for data in history.segments)
    txn.before_commit.append(lambda: txn.backend.inherit(segments, start))


def _export_segment(segment: Segment, last: int) -> SegmentExport:
    """The stored replies stay behind, because they hold claim tokens."""
    events = [entry.event() for entry in segment.backwards() if entry.position <= last]
    return SegmentExport(replace(segment.checkpoint(), replies=[]), events[::-1])


def _check(segment: SegmentExport, position: int) -> int:
    """Return the position at which the segment ends."""
    if not segment.events or segment.checkpoint.position < position:
        raise InvalidHistory(f"It is out of order after position {position}.")
    position = segment.checkpoint.position
    for event in segment.events:
        if not position < event.position <= _LAST_POSITION:
            raise InvalidHistory(f"It is out of order after position {position}.")
        position = event.position
        if not _is_valid(event):
            raise InvalidHistory(f"Event {position} is not one that Taskweb wrote.")
    return position


def _is_valid(event: Event) -> bool:
    earlier = all(0 < undone < event.position for undone in event.undoes)
    return earlier and 0 <= event.time < _LAST_TIME and all(map(is_well_formed, event.changes))


def _decode(text: bytes) -> SegmentExport:
    try:
        return msgspec.json.decode(text, type=SegmentExport)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise InvalidHistory(f"It cannot be read: {error}.") from None


def _pack(data: bytes) -> bytes:
    return gzip.compress(data, compresslevel=1, mtime=0)


def _unpack(data: bytes) -> bytes:
    stream = zlib.decompressobj(wbits=31)
    try:
        text = stream.decompress(data, limits.IMPORT_BYTES)
    except zlib.error as error:
        raise InvalidHistory(f"A part of it is damaged: {error}.") from None
    if not stream.eof:
        raise InvalidHistory("A part of it is cut short, or expands to over 256 MiB.")
    return text


def _expanded_size(name: str, data: bytes) -> int:
    """A damaged recovery point moves as it is, and says so when it is restored."""
    with suppress(zlib.error):
        if name.endswith(".gz"):
            data = zlib.decompressobj(wbits=31).decompress(data, limits.IMPORT_BYTES + 1)
    if len(data) > limits.IMPORT_BYTES:
        raise InvalidHistory(f"{name} expands to over 256 MiB.")
    return len(data)


def _within_limit(expanded: int) -> int:
    if expanded > EXPANDED_BYTES:
        raise InvalidHistory("It expands to over the limit of 1 GiB.")
    return expanded
