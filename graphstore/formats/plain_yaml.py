"""YAML as text, lists and mappings, built from the parser's events so that limits hold early.

Nothing is typed by its looks: an agent may be called `no`, and a model `1.10`.
"""

import re
from typing import Any, NamedTuple

import yaml

from graphstore import limits
from graphstore.formats.plan import Malformed

VALUES = 25 * limits.TASKS  # Every alias counts at its full size.

_FRONT_MATTER = re.compile(r"(\s*---[ \t]*\n(?:.*\n)*?)---[ \t]*(?:\n|\Z)")


class FrontMatter(NamedTuple):
    yaml: str  # from the top of the file, so that its lines are the file's
    body: str


class YamlMapping(dict[str, Any]):
    line = 0


class _Open(NamedTuple):
    items: list[Any]
    start: Any  # the event that opened the collection
    counted: int  # the number of values before the collection


def front_matter(text: str) -> FrontMatter | None:
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    found = _FRONT_MATTER.match(text)
    return FrontMatter(found[1], text[found.end() :]) if found else None


def load(text: str) -> Any:
    try:
        return _Builder().build(text)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else None
        raise Malformed(f"It is not valid YAML: {error.problem}.", line) from None
    except yaml.reader.ReaderError as error:
        line = text.encode().count(b"\n", 0, error.position) + 1
        raise Malformed(f"It is not valid YAML: {error.reason}.", line) from None


class _Builder:
    def __init__(self) -> None:
        self._stack = [_Open([], None, 0)]
        self._anchors: dict[str, tuple[Any, int]] = {}
        self._counted = 0

    def build(self, text: str) -> Any:
        for event in yaml.parse(text, yaml.CBaseLoader):
            self._take(event)
        documents = [document for document in self._stack[0].items if document is not None]
        if len(documents) > 1:
            raise Malformed("It holds more than one YAML document. Keep one in each file.")
        return documents[0] if documents else None

    def _take(self, event: Any) -> None:
        line = event.start_mark.line + 1
        if isinstance(event, yaml.ScalarEvent):
            null = not event.style and event.value in ("", "~", "null", "Null", "NULL")
            self._finish(None if null else event.value, event.anchor, self._counted, line)
        elif isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                raise Malformed(f"The alias *{event.anchor} has no anchor before it.", line)
            value, size = self._anchors[event.anchor]
            self._counted += size
            self._finish(value, None, 0, line)
        elif isinstance(event, yaml.CollectionStartEvent):
            if len(self._stack) > limits.NESTING:
                raise Malformed(f"It nests more than {limits.NESTING} levels deep.", line)
            self._stack.append(_Open([], event, self._counted))
        elif isinstance(event, yaml.CollectionEndEvent):
            items, start, counted = self._stack.pop()
            mapped = isinstance(event, yaml.MappingEndEvent)
            value = _mapping(items, start.start_mark.line + 1) if mapped else items
            self._finish(value, start.anchor, counted, line)

    def _finish(self, value: Any, anchor: str | None, counted: int, line: int) -> None:
        self._counted += 1
        if self._counted > VALUES:
            raise Malformed(f"With its aliases expanded, it has over {VALUES:,} values.", line)
        if anchor:
            self._anchors[anchor] = value, self._counted - counted
        self._stack[-1].items.append(value)


def _mapping(items: list[Any], line: int) -> YamlMapping:
    mapping = YamlMapping()
    mapping.line = line
    for key, value in zip(items[::2], items[1::2], strict=True):
        if not isinstance(key, str):
            raise Malformed("A key of this mapping is not text.", line)
        if key in mapping:
            raise Malformed(f"This mapping has the key {key[:40]!r} twice. Rename one.", line)
        mapping[key] = value
    merged = mapping.pop("<<", [])
    for defaults in merged if isinstance(merged, list) else [merged]:
        if not isinstance(defaults, dict):
            raise Malformed("Only a mapping can be merged with `<<`.", line)
        mapping.update({key: value for key, value in defaults.items() if key not in mapping})
    return mapping
