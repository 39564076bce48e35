"""Finding the checkboxes of a Markdown text, and writing lines that are found again.

CommonMark says what is a heading, a quote, code or a comment. Within the rest, every line that
looks like a checkbox is one, since people indent and number lists more loosely than it allows.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import msgspec
from markdown_it import MarkdownIt
from markdown_it.token import Token

from graphstore import limits, progress
from graphstore.formats.plan import Malformed, too_many_rows
from graphstore.task import Status

MARKS: dict[str, Status] = {
    **dict.fromkeys(("", "!"), "pending"),
    **dict.fromkeys("xX✓✔✅", "completed"),
    **dict.fromkeys("/>", "in_progress"),
    **dict.fromkeys("-~", "abandoned"),
}

HEADING_START = 200  # A heading is searched once for each task, so no further than this.
Headings = tuple[tuple[int, str], ...]  # the level and text of each heading above a line

_CODE = ("code", "unclosed")  # the kinds of line that are in a code block
_BULLET = r"(?:\*(?!\*)(?<!\*\*)|[-+•\u2013]|\d{1,9}[.)])"
_BOX = re.compile(
    rf"(?P<indent>[\s>]*+)(?:(?P<bullet>{_BULLET})\s*+)*+(?P<emphasis>\*\*|__|~~|)"
    r"\[\s{0,3}(?P<mark>[^\s\]]?)\ufe0f?\s{0,3}\](?![(\[:])(?P<text>.*)"
)
# What a person may have meant for a checkbox: in a heading or a table, or as a word or a symbol.
_TASK_LIKE = re.compile(
    rf"[\s>]*+(?:(?:{_BULLET}|#{{1,6}})\s*+)*+[*_~]*+"
    r"(?:\[(?:[ x]|xx|done|wip|todo|doing|blocked|in progress)\](?!\(\S*[./#])|[☐☑☒✅⬜])"
    r"|\s*+\|(?:[^|]*+\|)*?\s*+(?:\[[ x]\]|[☐☑☒])",
    re.I,
)
_SIMPLE_ITEM = re.compile(r" *+[-*] (?:\[|[*_]{0,2}`?[^\W_])")
_TAG = re.compile(r"<!--\s*taskweb\s(.*)-->")
_FRONT_MATTER = re.compile(r"---[ \t]*\n(?=[\w-]+:)(?:(?!\s*- \[).*\n){1,200}?---[ \t]*\n")
_UNSAFE = re.compile(r"[\\<\[#]|&(?=#?\w+;)|[\0-\x1f\x7f-\x9f\u2028\u2029]|^[\s>]|\s\Z")
_ESCAPE = re.compile(r"\\([\\<>\[#&])|&#(\d{1,5});")
_UNCLOSED = "It is in a code block or a comment that is never closed."
_MISSHAPEN = "It is not written as a task, which is a line such as `- [ ] Write the tests`."
_LEVELS = 2 * limits.NESTING + 2  # a list and an item for each level of tasks


@dataclass(slots=True)
class Checkbox:
    line: int
    indent: int
    mark: str
    text: str
    tag: dict[str, Any] | None  # what our own comment on the line says
    headings: Headings
    parent: "Checkbox | None" = None
    body: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


class MarkdownLine(NamedTuple):
    number: int
    kind: str  # "text", "code", "unclosed", "hidden", or a heading's tag, such as "h2"
    text: str  # For a heading or a checkbox, this is what follows the mark.
    source: str
    headings: Headings  # A heading's own line has itself as the last.
    box: Checkbox | None  # the one that it starts, or belongs to

    @property
    def starts_box(self) -> bool:
        return self.box is not None and self.box.line == self.number

    @property
    def in_code(self) -> bool:
        return self.kind in _CODE

    @property
    def is_heading(self) -> bool:
        return self.kind[1].isdigit()


class UnreadLine(NamedTuple):
    """A line that looks like a task but is not read as one."""

    line: int
    text: str
    reason: str


def scan(text: str, *, boxes_in_code: bool = False) -> "Outline":
    text = re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff"))
    text = re.sub(r"(?m)^(#{1,6})\xa0", r"\1 ", text)  # what a Mac types if Option is still down
    if front := _FRONT_MATTER.match(text):
        text = "\n" * front[0].count("\n") + text[front.end() :]
    lines = text.split("\n")
    if len(lines) > limits.TASKS and sum(1 for _ in filter(_BOX.match, lines)) > limits.TASKS:
        raise too_many_rows()
    outline = Outline()
    for number, kind, value in _blocks(lines.copy()):
        if boxes_in_code and kind in _CODE and _BOX.match(value):
            kind = "text"
        outline.take(number, kind, value, lines[number - 1])
    return outline


def render(mark: str, subject: str, tag: dict[str, Any] | None) -> str:
    """One line, on which no subject can open a link, a tag or a comment."""
    line = f"- [{mark or ' '}] {escape(subject)}"
    if tag is None:
        return line
    data = msgspec.json.encode(tag).decode().replace("--", "-\\u002d").replace(">", "\\u003e")
    data = data.replace("<", "\\u003c")
    return f"{line} <!-- taskweb {data} -->"


def escape(text: str) -> str:
    return _UNSAFE.sub(lambda m: f"\\{m[0]}" if m[0] in "\\<>[#&" else f"&#{ord(m[0])};", text)


def unescape(text: str) -> str:
    def plain(match: re.Match[str]) -> str:
        return match[1] or (chr(int(match[2])) if int(match[2]) < 0xD800 else match[0])

    return _ESCAPE.sub(plain, text)


def _blocks(lines: list[str]) -> Iterator[tuple[int, str, str]]:
    """Each line's number, what it is part of, and its text."""
    kinds = ["text"] * len(lines)
    tokens = _parse(_without_inner_items(lines))
    for index, token in enumerate(tokens):
        start, end = token.map or (0, 0)
        if token.level > _LEVELS:
            raise Malformed(f"It nests more than {limits.NESTING} levels deep.", start + 1)
        if token.type == "heading_open" and not token.level:
            if any(map(_BOX.match, lines[start:end])):
                continue  # This is no heading, but a rule under the last box.
            kinds[start:end] = [token.tag] + ["hidden"] * (end - start - 1)
            lines[start] = tokens[index + 1].content.replace("\n", " ")
        elif token.type == "fence":
            closed = end - start - len(token.content.removesuffix("\n").split("\n")) > 1
            kinds[start:end] = ["code" if closed else "unclosed"] * (end - start)
        elif token.type == "html_block" and token.content.lstrip().startswith("<!--"):
            kinds[start:end] = ["hidden" if "-->" in token.content else "unclosed"] * (end - start)
    del tokens
    for index in progress.track("Reading", range(len(lines))):
        yield index + 1, kinds[index], lines[index]


def _without_inner_items(lines: list[str]) -> str:
    """Blank a simple list's lines between its first and its last outermost item.

    They cannot change what any other line is, and parsing them takes most of a plan's time.
    """
    kept, start = lines.copy(), None
    for index, line in enumerate(lines):
        if line and (not _SIMPLE_ITEM.match(line) or "-->" in line):
            start = None
        elif line and line[0] != " ":
            if start is None:
                start = index + 1
            else:
                kept[start:index] = [""] * (index - start)
                start = index
    return "\n".join(kept)


def _parse(text: str) -> list[Token]:
    # Indented code would swallow indented checkboxes, and link references, `[x]: ...` lines.
    parser = MarkdownIt("commonmark", {"maxNesting": _LEVELS + 4})
    return parser.disable(["code", "reference", "inline", "text_join"]).parse(text)


class Outline:
    def __init__(self) -> None:
        self.boxes: list[Checkbox] = []
        self.lines: list[MarkdownLine] = []
        self.unread: list[UnreadLine] = []
        self._open: list[Checkbox] = []
        self._headings: Headings = ()
        self._after_blank = False

    def take(self, number: int, kind: str, line: str, source: str) -> None:
        text = line
        if kind == "text" and (found := _BOX.match(line)) and _is_box(found):
            self._add(number, found)
            text = self.boxes[-1].text
        elif kind != "hidden":
            if kind != "code" and _TASK_LIKE.match(line):
                reason = _UNCLOSED if kind == "unclosed" else _MISSHAPEN
                self.unread.append(UnreadLine(number, line.strip(), reason))
            if kind[0] == "h":
                self._head(int(kind[1]), line)
            else:
                self._continue(line, kind)
        box = self._open[-1] if self._open else None
        self.lines.append(MarkdownLine(number, kind, text, source, self._headings, box))
        self._after_blank = not line.strip()

    def with_texts(self, texts: Mapping[int, str]) -> Iterator[MarkdownLine]:
        """Its lines, of which those with these numbers have another text."""
        for line in self.lines:
            yield line._replace(text=texts[line.number]) if line.number in texts else line

    def _head(self, level: int, text: str) -> None:
        self._headings = (*(h for h in self._headings if h[0] < level), (level, text))
        self._open.clear()

    def _add(self, number: int, found: re.Match[str]) -> None:
        indent = len(found["indent"].expandtabs(4))
        self._close(indent)
        if len(self._open) >= limits.NESTING:
            raise Malformed(f"It nests more than {limits.NESTING} levels deep.", number)
        text, tag = _untag(found["text"], number)
        if emphasis := found["emphasis"]:  # the emphasis began before the box
            text = text[2:].strip() if text.startswith(emphasis) else emphasis + text
        parent = self._open[-1] if self._open else None
        box = Checkbox(number, indent, found["mark"], text, tag, self._headings, parent)
        self._open.append(box)
        self.boxes.append(box)

    def _continue(self, line: str, kind: str) -> None:
        """Text belongs to the box that it is indented under, and a quote to the one just above."""
        content = line.lstrip()
        indent = len(line[: len(line) - len(content)].expandtabs(4))
        quote = kind == "text" and content.startswith(">")
        lazy = not self._after_blank and not re.match(rf"{_BULLET}\s|[-*_]{{3}}|<", content)
        if content and not (kind == "text" and lazy):
            self._close(indent)
        if not self._open:
            return
        box = self._open[-1]
        if quote:
            box.notes.append(content[1:].strip())
        elif content or box.body:
            margin = min(box.indent + 2, len(line) - len(line.lstrip(" ")))
            box.body.append(line[margin:] if kind != "text" or margin else content)

    def _close(self, indent: int) -> None:
        while self._open and indent < self._open[-1].indent + 2:
            self._open.pop()


def _is_box(found: re.Match[str]) -> bool:
    """Without a bullet, or a space after it, `[1]` is more likely a citation."""
    spaced = not found["text"][:1].strip()
    if found["mark"] in MARKS:
        return bool(found["bullet"]) or (spaced and ">" not in found["indent"])
    return bool(found["bullet"]) and spaced


def _untag(text: str, line: int) -> tuple[str, dict[str, Any] | None]:
    found = "-->" in text and _TAG.match(text, max(text.rfind("<!--"), 0))
    if not found:
        return text.strip(), None
    try:
        tag = msgspec.json.decode(found[1].strip(), type=dict[str, Any])
    except (msgspec.DecodeError, RecursionError):
        raise Malformed(
            "Its taskweb comment is not valid JSON. Repair or remove it.", line
        ) from None
    return (text[: found.start()] + text[found.end() :]).strip(), tag
