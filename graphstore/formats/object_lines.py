"""The line on which each object of a JSON document starts, which its parser does not tell."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from graphstore.formats.rows import Lines

_TO_NEXT_OBJECT = re.compile(r'(?:[^"{]++|"(?:[^"\\]++|\\.)*+")*+\{')


class ObjectLines:
    def __init__(self, text: str, parsed: Any) -> None:
        self._text = text
        self._parsed = parsed

    def of(self, value: object) -> int | None:
        return self._lines.get(id(value))

    @cached_property
    def _lines(self) -> dict[int, int]:
        """Objects open in the order in which a walk meets them, unless a key was written twice."""
        if isinstance(self._parsed, Lines):
            return {id(value): line for line, value in self._parsed.items()}
        objects, lines = list(map(id, _objects(self._parsed))), list(_opening_lines(self._text))
        return dict(zip(objects, lines, strict=True)) if len(objects) == len(lines) else {}


def _objects(parsed: Any) -> Iterator[dict[str, Any]]:
    stack = [parsed] if type(parsed) in (dict, list) else []
    while stack:
        value = stack.pop()
        if type(value) is dict:
            yield value
            value = value.values()
        stack += [item for item in reversed(value) if type(item) in (dict, list)]


def _opening_lines(text: str) -> Iterator[int]:
    line, position = 1, 0
    while found := _TO_NEXT_OBJECT.match(text, position):
        line += text.count("\n", position, found.end())
        position = found.end()
        yield line
