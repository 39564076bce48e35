"""The other files that belong to a plan, and how they travel with it as one text."""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

import msgspec

from graphstore.formats.plan import Malformed
from graphstore.results.exchange import ImportFormat

T = TypeVar("T")


class Companions(dict[str, str]):
    """Texts by path from the project's root. `plan_path` is where the plan itself is."""

    def __init__(self, texts: Mapping[str, str] | None = None, plan_path: str = "") -> None:
        super().__init__(texts or {})
        self.plan_path = plan_path
        self.faults: dict[str, str] = {}  # why the files that have no text could not be read
        self._parsed: dict[str, tuple[tuple[object, ...], Any]] = {}

    def parse(self, path: str, parser: Callable[..., T], *arguments: object) -> T:
        """Call `parser(text, *arguments)`, unless none of them has changed since the last call."""
        if path in self.faults:
            raise Malformed(self.faults[path])
        call = parser, self[path], arguments
        last = self._parsed.get(path)
        if last is None or last[0] != call:
            last = self._parsed[path] = call, parser(self[path], *arguments)
        result: T = last[1]
        return result

    def forget(self, path: str) -> None:
        self.pop(path, None)
        self.faults.pop(path, None)
        self._parsed.pop(path, None)


class PlanBundle(msgspec.Struct, frozen=True, tag_field="taskweb_plan", tag=1):
    """A plan as the `content` of an import. Its paths are labels, which nothing opens."""

    format: ImportFormat
    path: str
    text: str
    companions: dict[str, str]
    part: str | None
    faults: dict[str, str] = {}

    def encode(self) -> str:
        return msgspec.json.encode(self).decode()

    @classmethod
    def decode(cls, content: str) -> "PlanBundle | None":
        """Return None for any other content."""
        if not content.startswith('{"taskweb_plan":'):
            return None
        try:
            return msgspec.json.decode(content, type=cls)
        except (msgspec.DecodeError, RecursionError) as error:
            raise Malformed(f"It is not a whole bundle of plan files: {error}.") from None
