"""JSON whose long lists are written and read in batches.

One call that encoded or decoded every task would double their memory, and would hold the GIL
throughout. So a tab goes before and after each batch of a long list. A tab is white space to JSON
and is escaped in a string, so the text is still JSON, and it can be cut up without parsing it.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise
from typing import TypeVar

import msgspec
from msgspec import Raw, Struct
from msgspec.structs import replace

from graphstore.history.spans import Data, find_all

T = TypeVar("T")

BATCH_BYTES = 64 * 1024
TAB = b"\t"

_PLACEHOLDER = [Raw(TAB)]
_encoder = msgspec.json.Encoder()


def encode(value: Struct, *names: str) -> Iterator[bytes]:
    """The JSON, in parts. The names are of its lists that may be long, in the order of fields."""
    lists = {name: items for name in names if (items := getattr(value, name))}
    first, *rest = _encoder.encode(replace(value, **dict.fromkeys(lists, _PLACEHOLDER))).split(TAB)
    yield first
    for items, following in zip(lists.values(), rest, strict=True):
        yield from _in_batches(items)
        yield following


class BatchedJson:
    """`outline` is the JSON with its long lists empty. Short lists stay in it."""

    def __init__(self, data: Data) -> None:
        self._data = data
        self._batches: dict[bytes, list[slice]] = defaultdict(list)
        self.outline = b""
        for tab, end in pairwise([-1, *find_all(data, TAB), len(data)]):
            first = data[tab + 1 : tab + 2]
            if tab < 0 or first == b"]":
                self.outline += bytes(data[tab + 1 : end])
            elif end > tab + 1:
                name = self.outline.removesuffix(b'":[').rpartition(b'"')[2]
                self._batches[name].append(slice(tab + (2 if first == b"," else 1), end))

    def batches(self, name: str) -> Iterator[bytes]:
        """Each is some of the list's items, with commas between them."""
        return (bytes(self._data[part]) for part in self._batches[name.encode()])

    def items(self, name: str, kind: type[list[T]], containing: bytes = b"") -> Iterator[T]:
        """The items that the outline lacks, of the batches that contain these bytes."""
        arrays = (b"".join((b"[", b, b"]")) for b in self.batches(name) if containing in b)
        return chain.from_iterable(msgspec.json.decode(array, type=kind) for array in arrays)


def _in_batches(items: Iterable[object]) -> Iterator[bytes]:
    batch, long = bytearray(), False
    for number, item in enumerate(items):
        if number:
            batch += b","
        _encoder.encode_into(item, batch, -1)
        if len(batch) >= BATCH_BYTES:
            yield TAB + batch
            batch, long = bytearray(), True
    yield TAB + batch + TAB if long else bytes(batch)
