"""Making edges of the dependency sentences in a Markdown plan, and reporting the unclear ones."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from itertools import pairwise, product
from string import ascii_uppercase, digits
from typing import NamedTuple

from graphstore.display.text import cut
from graphstore.formats.checkboxes import HEADING_START, Headings, MarkdownLine
from graphstore.formats.dependency_sentences import Reference, Statement, prefix_of, statements
from graphstore.formats.implied_order import PairCount
from graphstore.formats.plan import ParsedPlan

_ABOUT_ORDER = re.compile(r"dependenc|execution\sorder|critical\spath", re.I)
_ONLY_ADVICE = re.compile(r"strategy|example|suggested|recommended", re.I)
_BLOCKER_COLUMN = re.compile(r"\W*+(?:depend|blocked by|prereq|requires|after)", re.I)
_NOTHING = re.compile(r"\W*+(?:$|(?:none|nothing|no|n/a)\b)", re.I)
_BULLET = re.compile(r"[\s>]*+(?:[-*+]|\d{1,9}[.)])\s++")
_BARE_LIST = re.compile(r"\**+T\d++\**+:(?:[\s*,\u2013-]*+T\d++)++\s*+")  # "T005: T003, T004"
_BEFORE_LETTER = ascii_uppercase + digits + "-."
_QUOTES = "\"'“”\u2018\u2019[]*`. "

SortKey = tuple[str, int, tuple[int, ...], str]


class GroupOrder(NamedTuple):
    """A sentence about a phase or a story. Its strings are the keys of tasks."""

    blockers: list[Reference | str]
    dependants: list[Reference | str]
    line: int


def read(
    lines: Iterable[MarkdownLine],
    owners: Mapping[int, str],
    ids: Mapping[str, str],
    plan: ParsedPlan,
) -> list[GroupOrder]:
    """`owners` gives the key of the task that a line belongs to, and `ids` each key's own id."""
    reader = _EdgeReader(plan, ids)
    for line, text, about_order in _passages(lines, owners):
        for statement in statements(text, reader.prefixes):
            reader.pairs.add(len(statement.subject), line.number)  # One subject can serve many.
            if statement.relation == "sequence":
                if about_order and line.number not in owners:
                    reader.read_sequence(statement, line)
            elif line.number in owners:
                reader.read_own(statement, line, owners[line.number])
            else:
                reader.read_other(statement, line, about_order)
    return reader.group_orders


def sort_key(task_id: str) -> SortKey:
    """T7, T-7 and T007 are one id. Ids of one depth sort together, so a range has no parents."""
    numbers = tuple(map(int, re.findall(r"\d+", task_id)))
    return prefix_of(task_id), len(numbers), numbers, task_id.lstrip(_BEFORE_LETTER)


def _passages(
    lines: Iterable[MarkdownLine], owners: Mapping[int, str]
) -> Iterator[tuple[MarkdownLine, str, bool]]:
    """Each line that may state an edge, its text, and whether its section is about order."""
    headings: Headings = ()
    about_order = advice = False
    column = None
    for line in lines:
        if line.headings is not headings:
            headings = line.headings
            names = " ".join(name[:HEADING_START] for level, name in headings if level > 1)
            about_order, advice = bool(_ABOUT_ORDER.search(names)), bool(_ONLY_ADVICE.search(names))
        text, owned = line.text.replace("\xa0", " "), line.number in owners
        if text.lstrip().startswith("|"):
            cells = text.strip().strip("|").split("|")
            if column is None:
                column = next((n for n, c in enumerate(cells) if _BLOCKER_COLUMN.match(c)), 0)
                continue
            if 0 < column < len(cells):
                text = f"{cells[0]}: depends on {cells[column]}"
        else:
            column = None
        if line.kind == "hidden" or (line.in_code and (owned or not about_order)):
            continue
        if text and (owned or not advice):
            bullet = _BULLET.match(text)
            text = text[bullet.end() :] if bullet else text
            if about_order and _BARE_LIST.fullmatch(text):
                text = text.replace(":", " depends on ")
            yield line, text, about_order


class _EdgeReader:
    def __init__(self, plan: ParsedPlan, ids: Mapping[str, str]) -> None:
        self.group_orders: list[GroupOrder] = []
        self.prefixes = set(map(prefix_of, ids.values()))
        self._plan = plan
        self._ids = ids
        self.pairs = PairCount()
        self._reported: set[int] = set()

    def read_own(self, said: Statement, line: MarkdownLine, owner: str) -> None:
        """A task's own text speaks of that task, and is mostly about its work."""
        objects = said.object if said.explicit and said.opens_clause else said.close_object
        if said.subject and said.subject_is_close:
            if objects and not any(reference.bare for reference in said.subject):
                self._state(said, said.subject, objects, line, owner)
        elif said.relation == "arrow":
            return
        elif objects:
            if self._is_meant(said, objects, line, owner):
                self._state(said, [owner], objects, line, owner)
        elif said.opens_clause and not _NOTHING.match(said.object_text):
            if named := self._named(said.object_text):
                self._state(said, [owner], named, line, owner)
            elif said.relation == "waits":
                self._report(line, owner, "It names no task of this plan.")
        elif said.relation == "waits" and any(r.kind == "task" for r in said.object):
            self._report(line, owner, "It is not clear which task waits for which.")

    def read_other(self, said: Statement, line: MarkdownLine, about_order: bool) -> None:
        """Outside the tasks, a sentence must name both of its sides."""
        surely_order = said.explicit or about_order
        objects = said.object if surely_order else said.close_object
        named = [*said.subject, *objects]
        tasks = [r.first for r in named if r.kind == "task" and not r.bare]
        # As in "T001 blocks T002 (it is pruned before the build)".
        is_reason = said.subject_is_borrowed and not (objects or said.opens_clause)
        if said.subject and objects:
            if surely_order or len(tasks) == len(named):
                self._state(said, said.subject, objects, line, "")
        elif surely_order and tasks and not is_reason and not _NOTHING.match(said.object_text):
            key = self._keys.get(sort_key(tasks[0]), [""])[0]
            self._report(line, key, "It names tasks on one side only.")

    def read_sequence(self, said: Statement, line: MarkdownLine) -> None:
        """As in "T001, T002 and T005 run sequentially", unless it goes on to give their order."""
        if not said.object and "→" not in line.text:
            tasks = self._expand(said.subject, line, "", keep_missing=False)
            for blocker, dependant in pairwise(dict.fromkeys(tasks)):
                if isinstance(blocker, str) and isinstance(dependant, str):
                    self._link(blocker, dependant, line)

    def _is_meant(
        self, said: Statement, objects: list[Reference], line: MarkdownLine, owner: str
    ) -> bool:
        """Tell "after T003" from "retry after 3", and from "this goes after Task 9" in a step."""
        alone = said.opens_clause and said.ends_clause
        if said.explicit and said.opens_clause:
            return True
        if any(r.kind != "task" for r in objects):
            return alone
        found = [self._keys.get(sort_key(reference.first)) for reference in objects]
        if any(r.bare for r in objects) and not (all(found) and (alone or "." in objects[0].first)):
            return False
        if alone or line.number == self._plan.lines[owner]:
            return True
        lines = self._plan.lines
        return all(k and (lines[k[0]] < lines[owner]) == said.subject_waits for k in found)

    def _state(
        self,
        said: Statement,
        subject: Iterable[Reference | str],
        objects: Iterable[Reference | str],
        line: MarkdownLine,
        owner: str,
    ) -> None:
        if said.has_choice:
            return self._report(line, owner, "A task cannot wait for one task or another.")
        first, second = (objects, subject) if said.subject_waits else (subject, objects)
        blockers = self._expand(first, line, owner, keep_missing=said.explicit)
        dependants = self._expand(second, line, owner, keep_missing=False)
        self.pairs.add(len(blockers) * len(dependants), line.number)
        if not all(isinstance(end, str) for end in (*blockers, *dependants)):
            self.group_orders.append(GroupOrder(blockers, dependants, line.number))
        for blocker, dependant in product(blockers, dependants):
            if isinstance(blocker, str) and isinstance(dependant, str) and blocker != dependant:
                self._link(blocker, dependant, line)
        return None

    def _link(self, blocker: str, dependant: str, line: MarkdownLine) -> None:
        rows, edge = self._plan.rows, (blocker, dependant)
        if rows[dependant].parent == blocker:
            self._report(line, dependant, "A task cannot wait for its own parent.")
        elif edge not in self._plan.edge_origins:
            self._plan.link(blocker, dependant, line=line.number)

    def _expand(
        self, side: Iterable[Reference | str], line: MarkdownLine, owner: str, keep_missing: bool
    ) -> list[Reference | str]:
        """Put keys in place of tasks and ranges. A missing blocker stays, so that it blocks."""
        found: list[Reference | str] = []
        for item in side:
            if isinstance(item, str) or item.kind != "task":
                found.append(item)
                continue
            low, high = sorted(map(sort_key, (item.first, item.last or item.first)))
            if low[:2] != high[:2]:
                self._report(line, owner, f"{item.first} to {item.last} is not a range of tasks.")
                continue
            ids = self._sorted[bisect_left(self._sorted, low) : bisect_right(self._sorted, high)]
            keys = [key for task_id in ids for key in self._keys[task_id]]
            self.pairs.add(len(keys), line.number)
            found += keys
            if not keys and keep_missing and not item.last:
                found.append(item.first)
            elif not keys:
                self._report(line, owner, f"The plan has no task {item.first}.")
        return found

    def _named(self, text: str) -> list[str]:
        """The tasks that a text lists by their subjects, if it does nothing else."""
        for names in ([text], text.split(","), re.split(r",| and ", text)):
            found = [self._by_subject.get(name.strip(_QUOTES).casefold(), []) for name in names]
            if all(len(keys) == 1 for keys in found):
                return [keys[0] for keys in found]
        return []

    def _report(self, line: MarkdownLine, key: str, cause: str) -> None:
        if line.number not in self._reported:
            self._reported.add(line.number)
            text = line.text.strip().lstrip("-* ")
            quoted = cut(text, 200)
            reason = f"This looks like a dependency, but is not read as one: “{quoted}” {cause}"
            self._plan.remark("edge", "skipped", key or f"line {line.number}", reason, line.number)

    @cached_property
    def _keys(self) -> dict[SortKey, list[str]]:
        keys = defaultdict(list)
        for key, task_id in self._ids.items():
            keys[sort_key(task_id)].append(key)
        return dict(keys)

    @cached_property
    def _sorted(self) -> list[SortKey]:
        return sorted(self._keys)

    @cached_property
    def _by_subject(self) -> dict[str, list[str]]:
        keys = defaultdict(list)
        for key, task in self._plan.rows.items():
            subject = task.subject.replace("\xa0", " ")
            for name in {subject, subject.partition(" (")[0]}:
                keys[name.strip(_QUOTES).casefold()].append(key)
        return keys
