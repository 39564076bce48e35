"""The ids of a plan's tasks. A row keeps its own, and one that has none is given a lasting one."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import count

from graphstore.formats.plan import ParsedPlan
from graphstore.plan_merge import row_pairing
from graphstore.task import ID_PATTERN, Task

PREFIX = "item-"  # Beside rows with ids of their own, a bare number could be taken for one.
SIMILAR = 0.6  # Two subjects that share this much of their words are wordings of one task.

_GIVEN = re.compile(rf"(?:{PREFIX})?([1-9][0-9]{{0,14}})")
_NOT_IN_AN_ID = re.compile(r"[^\w.-]+", re.ASCII)


def assign(
    plan: ParsedPlan, known: Sequence[Task], removed: Iterable[Task], highest: int
) -> tuple[dict[str, str], int]:
    """Return each row's id by its key, and the highest number that has been given.

    `known` is the last reading, in its order. `removed` are tasks that went lately, newest first.
    """
    ids = _own_ids(plan)
    if len(ids) == len(plan.rows):
        return ids, highest
    prefix, taken = PREFIX if ids else "", set(ids.values())
    rows = {key: row for key, row in plan.rows.items() if key not in ids}
    free = {task.id: task for task in known if task.id not in taken and _GIVEN.fullmatch(task.id)}
    ids |= _by_subject(rows, free)
    if rows:  # A line that was cut and pasted, with a save in between, has been away.
        taken |= {task.id for task in known}
        away = {t.id: t for t in reversed([*removed]) if t.id not in taken}
        ids |= _by_subject(rows, {i: task for i, task in away.items() if _GIVEN.fullmatch(i)})
    ids |= _take(row_pairing.by_wording(rows, free, SIMILAR), rows, free)
    ids |= _by_place(plan, [task.id for task in known], ids, rows, free)
    numbers = (n for n in count(highest + 1) if f"{prefix}{n}" not in taken)
    for key in rows:
        highest = next(numbers)
        ids[key] = f"{prefix}{highest}"
    return {key: ids[key] for key in plan.rows}, highest


def _own_ids(plan: ParsedPlan) -> dict[str, str]:
    """A key that no command could take, such as `T4#2` for a second T4, is spelled `T4-2`."""
    made_up = {key for keys in plan.keys_by_subject.values() for key in keys}
    keys = [key for key in plan.rows if key not in made_up]
    ids = {key: key for key in keys if ID_PATTERN.fullmatch(key)}
    taken = set(ids)
    for key in keys if len(ids) < len(keys) else ():
        spelled = _NOT_IN_AN_ID.sub("-", key).strip(".-")
        if key not in ids and spelled not in taken and ID_PATTERN.fullmatch(spelled):
            ids[key] = spelled
            taken.add(spelled)
    return ids


def _take(ids: dict[str, str], rows: dict[str, Task], free: dict[str, Task]) -> dict[str, str]:
    """Take the rows and the tasks that have been paired out of those that are still open."""
    for key, task_id in ids.items():
        del rows[key], free[task_id]
    return ids


def _by_subject(rows: dict[str, Task], free: dict[str, Task]) -> dict[str, str]:
    """Of several rows with one subject, those with the same heading and status pair off first."""
    now, then = ({k: (t.subject, t.phase, t.status) for k, t in s.items()} for s in (rows, free))
    return _take(row_pairing.by_attributes(now, then), rows, free)


def _by_place(
    plan: ParsedPlan,
    order: list[str],
    matched: Mapping[str, str],
    rows: dict[str, Task],
    free: dict[str, Task],
) -> dict[str, str]:
    """A row that stands where a task stood, between the same neighbours, is that task reworded."""
    stayed = set(matched.values()).intersection(order)
    before = dict(_gaps([(i, i) for i in order], stayed, free))
    now = dict(_gaps([(key, matched.get(key)) for key in plan.rows], stayed, rows))
    ids: dict[str, str] = {}
    for neighbours, keys in now.items():
        if len(gone := before.get(neighbours, [])) == len(keys):
            ids.update(zip(keys, gone, strict=True))
    return _take(ids, rows, free)


def _gaps(
    items: list[tuple[str, str | None]], stayed: set[str], open_names: Mapping[str, Task]
) -> Iterator[tuple[tuple[str | None, str | None], list[str]]]:
    """Given each item's name and id, the open names between each two tasks that stayed."""
    previous, names = None, list[str]()
    for name, task_id in items:
        if task_id in stayed:
            if names:
                yield (previous, task_id), names
            previous, names = task_id, []
        elif name in open_names:
            names.append(name)
    yield (previous, None), names
