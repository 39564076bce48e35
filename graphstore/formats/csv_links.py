"""The cells of a CSV file that name other rows."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from graphstore.formats import rows
from graphstore.formats.plan import ParsedPlan

_OTHER_IDS = ("issueid", "url")  # Jira and GitHub name a parent by these.


class LinkCells(NamedTuple):
    """A row's cells that name other rows, which may come further down."""

    key: str
    line: int
    blocked_by: list[str]
    blocks: list[str]
    parent: list[str]


def link(found: list[LinkCells], plan: ParsedPlan) -> None:
    """Make the links, once the plan has every row."""
    names = _names(plan)
    subjects = Counter(task.subject.casefold() for task in plan.rows.values())
    for links in found:
        _link(links, names, subjects, plan)


def listed(cell: str) -> list[str]:
    if cell.startswith("["):
        with suppress(msgspec.DecodeError):
            return list(map(str, msgspec.json.decode(cell, type=list[str | int])))
    return [item.strip() for item in re.split(r"[,;]", cell) if item.strip()]


def _names(plan: ParsedPlan) -> dict[str, str]:
    """People name a row by its id or by its subject, and trackers by a second id."""
    names = {task.subject.casefold(): key for key, task in reversed(plan.rows.items())}
    for key, task in plan.rows.items():
        cells = (task.metadata or {}).items()
        names |= {cell: key for name, cell in cells if rows.fold(name) in _OTHER_IDS}
    return names | {key.casefold(): key for key in plan.rows} | {key: key for key in plan.rows}


def _resolve(cell: str, names: dict[str, str]) -> list[str]:
    def find(name: str) -> str | None:
        known = names.get(name) or names.get(name.casefold())
        return known or names.get(rows.key(name.removeprefix("#")))

    if whole := find(cell):
        return [whole]
    found: list[str] = []
    for item in listed(cell) if cell.casefold() not in ("-", "none", "n/a") else ():
        if key := find(item):
            found.append(key)
        elif any(map(find, words := re.split(r"[\s|]+", item))):
            found += [find(word) or word for word in words]
        else:
            found.append(item)
    return found


def _link(
    links: LinkCells, names: dict[str, str], subjects: Counter[str], plan: ParsedPlan
) -> None:
    def named(cells: list[str]) -> Iterator[tuple[str, str | None]]:
        for cell, other in [(text, key) for text in cells for key in _resolve(text, names)]:
            subject = plan.rows[other].subject.casefold() if other in plan.rows else ""
            vague = subjects[subject] > 1 and subject in cell.casefold()
            yield other, "Several rows have that subject, so it means the first." if vague else None

    key = links.key
    for blocker, reinterpreted in named(links.blocked_by):
        plan.link(blocker, key, reinterpreted)
    for dependant, reinterpreted in named(links.blocks):
        plan.link(key, dependant, reinterpreted)
    for parent, reinterpreted in named(links.parent):
        if key in plan.rows and not plan.rows[key].parent:
            plan.rows[key] = replace(plan.rows[key], parent=parent)
            if reinterpreted:
                plan.remark("parent", "reinterpreted", key, reinterpreted)
        else:
            reason = f"It cannot have {parent} as a parent."
            plan.remark("parent", "skipped", key, reason, links.line)
