"""A task's changes as the page shows them: numbered, highlighted, and a screenful at a time."""

import asyncio
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby, islice
from pathlib import PurePosixPath
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct
from pygments.lexer import Lexer
from pygments.lexers import find_lexer_class_for_filename
from pygments.token import Comment, Keyword, Name, Number, Operator, String

from graphstore import OPERATIONS
from graphstore.display.patches import FilePatch, LineKind, PatchLine, by_file
from graphstore.records.attempts import Diff, FileChange
from taskweb.accounts import access
from taskweb.api.endpoint import ApiRequest, endpoint
from taskweb.web.refusals import Refusal

FILES_AT_ONCE = 100
FOLDED_FILES = 8
LINES_AT_ONCE = 1_000
CHARACTERS_AT_ONCE = 100_000
LARGEST_OPEN = 400  # A file with more lines of patch than this starts folded.
LONGEST_LINE = 5_000
LONGEST_HIGHLIGHTED = 500  # Some lexers take quadratic time on one long line.

Span = tuple[str, str]  # a style, which may be empty, and its text

_STYLES = {
    Comment.Preproc: "keyword",
    Comment: "comment",
    Keyword: "keyword",
    Operator.Word: "keyword",
    Name.Tag: "keyword",
    Name.Class: "name",
    Name.Function: "name",
    String: "literal",
    Number: "literal",
}


class DiffLine(Struct, omit_defaults=True):
    kind: LineKind
    spans: list[Span]
    old: int | None = None
    new: int | None = None
    left_out: int = 0  # characters at the end of a very long line


class DiffFile(Struct, omit_defaults=True):
    path: str
    added: int | None
    removed: int | None
    length: int  # the lines that the stored patch has for it
    lines: list[DiffLine]
    change: Literal["added", "deleted", "renamed"] | None = None
    former_path: str | None = None
    modes: tuple[str, str] | None = None
    clipped: bool = False  # the stored patch lacks some or all of its lines


class DiffPage(Struct):
    attempt: int
    commit: str
    clipped: bool
    total: int  # of files
    added: int
    removed: int
    files: list[DiffFile]


class _Query(Struct, forbid_unknown_fields=True):
    attempt: int | None = None
    commit: str | None = None  # A later page must be of the same diff as the first.
    path: str | None = None
    start: Annotated[int, Meta(ge=0, le=2**31)] = 0
    folded: bool = False  # Only the first few files are wanted, without their lines.


@endpoint("GET")
async def changes(request: ApiRequest, store: str, task_id: str) -> DiffPage | list[DiffLine]:
    """The files from `start` on or, with `path`, that file's lines from `start` on."""
    served = await access.aauthorize(request.caller, store, OPERATIONS["get_changes"])
    try:
        query = msgspec.convert(request.GET.dict(), _Query, strict=False)
    except msgspec.ValidationError as error:
        raise Refusal(400, "invalid_arguments", str(error)) from None
    arguments = {"task_id": task_id, "attempt": query.attempt}
    diff: Diff = (await served.call(request.caller.name, "get_changes", arguments)).result
    if query.commit not in (None, diff.commit):
        raise Refusal(409, "task_conflict", "The work has changed. Reload the page to see it.")
    if query.path is None:
        return await asyncio.to_thread(page_of_files, diff, query.start, query.folded)
    return await asyncio.to_thread(page_of_lines, diff, query.path, query.start)


def page_of_files(diff: Diff, start: int = 0, folded: bool = False) -> DiffPage:
    """Small files come with their lines, for as long as there is room."""
    patches, files = by_file(diff.patch), []
    lines_left, characters_left = 0 if folded else LINES_AT_ONCE, CHARACTERS_AT_ONCE
    for change in diff.files[start : start + (FOLDED_FILES if folded else FILES_AT_ONCE)]:
        patch = patches.get(change.path)
        files.append(file := _summary(change, patch))
        small = file.length <= min(LARGEST_OPEN, lines_left) and file.change != "deleted"
        if patch and patch.hunks and small and len(patch.hunks) <= characters_left:
            file.lines = _highlighted(change.path, list(patch.lines()))
            lines_left -= file.length
            characters_left -= len(patch.hunks)
    added = sum(change.added or 0 for change in diff.files)
    removed = sum(change.removed or 0 for change in diff.files)
    return DiffPage(diff.attempt, diff.commit, diff.clipped, len(diff.files), added, removed, files)


def page_of_lines(diff: Diff, path: str, start: int = 0) -> list[DiffLine]:
    patch = by_file(diff.patch).get(path)
    if patch is None:
        raise Refusal(404, "not_found", "The stored changes have no such file.")
    lines, room = [], CHARACTERS_AT_ONCE
    for line in islice(patch.lines(), start, start + LINES_AT_ONCE):
        if (room := room - min(len(line.text), LONGEST_LINE)) < 0:
            break
        lines.append(line)
    return _highlighted(path, lines)


def _summary(change: FileChange, patch: FilePatch | None) -> DiffFile:
    file = DiffFile(change.path, change.added, change.removed, patch.length if patch else 0, [])
    if patch is None:
        file.clipped = change.added is not None
        return file
    header = patch.header
    before = header.get("old mode") or header.get("deleted file mode")
    after = header.get("new mode") or header.get("new file mode")
    if before and after:
        file.modes = before, after
    elif before or after:
        file.change = "deleted" if before else "added"
    if former := header.get("rename from"):
        file.change, file.former_path = "renamed", former
    stored = patch.hunks.count("\n+") + patch.hunks.count("\n-")
    file.clipped = stored < (change.added or 0) + (change.removed or 0)
    return file


def _highlighted(path: str, lines: Sequence[PatchLine]) -> list[DiffLine]:
    """Each side of a hunk is read as one text, so that a string may span its lines."""
    shown = [
        DiffLine(kind, [("", text[:LONGEST_LINE])], old, new, max(len(text) - LONGEST_LINE, 0))
        for kind, text, old, new in lines
    ]
    if lexer := _lexer_for(PurePosixPath(path).name):
        for _, group in groupby(enumerate(lines), key=lambda pair: pair[1].kind == "hunk"):
            short = {i: line for i, line in group if len(line.text) <= LONGEST_HIGHLIGHTED}
            old_side = {i: line.text for i, line in short.items() if line.old is not None}
            new_side = {i: line.text for i, line in short.items() if line.new is not None}
            for side in filter(None, (old_side, new_side)):
                for index, spans in zip(side, _spans(lexer, list(side.values())), strict=False):
                    # A few lexers drop or rewrite text, and a reviewer must see it as it is.
                    if "".join(text for _, text in spans) == side[index]:
                        shown[index].spans = spans
    return shown


def _spans(lexer: Lexer, texts: list[str]) -> Iterator[list[Span]]:
    spans: list[Span] = []
    for _, token, value in lexer.get_tokens_unprocessed("\n".join(texts) + "\n"):
        style = next((style for kind, style in _STYLES.items() if kind in token.split()), "")
        for number, piece in enumerate(value.split("\n")):
            if number:
                yield spans
                spans = []
            if spans and spans[-1][0] == style:
                spans[-1] = style, spans[-1][1] + piece
            elif piece:
                spans.append((style, piece))


@lru_cache(maxsize=1024)
def _lexer_for(name: str) -> Lexer | None:
    found = find_lexer_class_for_filename(name)
    return found() if found else None
