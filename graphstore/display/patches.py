"""Git's patch, read as files and numbered lines. The patch may have been cut short anywhere."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

LineKind = Literal["hunk", "context", "added", "removed", "remark"]

_FILE_START = re.compile(r"^diff --git ", re.MULTILINE)
_HUNK = re.compile(r"@@ -(\d+)(?:,\d+)? \+(\d+)(?:,\d+)? @@")
_KINDS: dict[str, LineKind] = {" ": "context", "+": "added", "-": "removed"}
_HEADER_FIELD = re.compile(r"^(rename from|rename to|[a-z ]+ mode) (.*)$", re.MULTILINE)


class PatchLine(NamedTuple):
    """A line has a number in the old file, in the new one, or in both."""

    kind: LineKind
    text: str
    old: int | None = None
    new: int | None = None


class FilePatch(NamedTuple):
    header: dict[str, str]  # such as "rename from" and "new file mode"
    hunks: str

    @property
    def length(self) -> int:
        return self.hunks.count("\n")

    def lines(self) -> Iterator[PatchLine]:
        old = new = 0
        # Only a newline ends a line here, whereas `splitlines` would also split at a form feed.
        for text in self.hunks.split("\n")[:-1]:
            if start := _HUNK.match(text):
                old, new = int(start[1]), int(start[2])
                yield PatchLine("hunk", text)
            elif kind := _KINDS.get(text[:1]):
                in_old, in_new = kind != "added", kind != "removed"
                yield PatchLine(kind, text[1:], old if in_old else None, new if in_new else None)
                old, new = old + in_old, new + in_new
            else:
                yield PatchLine("remark", text.removeprefix("\\ "))


def by_file(patch: str) -> dict[str, FilePatch]:
    """Each file's part, by its new path. A last line that has no end is left out."""
    found: dict[str, FilePatch] = {}
    for part in _FILE_START.split(patch[: patch.rfind("\n") + 1])[1:]:
        head, mark, hunks = part.partition("\n@@ ")
        header = {name: _unquoted(value) for name, value in _HEADER_FIELD.findall(head)}
        paths = head.partition("\n")[0]  # Unless it was renamed, these are "a/PATH b/PATH".
        path = header.get("rename to") or _unquoted(paths[len(paths) // 2 + 1 :])[2:]
        # A file that became a link, or the reverse, has two parts.
        earlier = found.get(path, FilePatch({}, ""))
        found[path] = FilePatch(earlier.header | header, earlier.hunks + mark[1:] + hunks)
    return found


def _unquoted(path: str) -> str:
    """Git writes a path that has a quote or a control character as a string of C."""
    if not path.startswith('"'):
        return path
    as_bytes = path[1:-1].encode().decode("unicode_escape", errors="replace")
    return as_bytes.encode("latin-1", errors="replace").decode(errors="replace")
