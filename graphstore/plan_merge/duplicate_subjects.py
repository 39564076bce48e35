"""Telling apart the rows that have one subject and no id, such as each section's "Write tests".

They are numbered as they come, so adding or removing one would hand its task to the next.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import count

from graphstore.formats.plan import ParsedPlan
from graphstore.plan_merge.row_pairing import Attributes, by_attributes
from graphstore.task import Task


def align(plan: ParsedPlan, earlier: Mapping[str, Task]) -> dict[str, str]:
    """Other keys for some rows, so that each has the one that it had in earlier imports."""
    if not (earlier and plan.keys_by_subject):
        return {}
    by_id = {row.id: row for row in earlier.values()}
    keys: dict[str, str] = {}
    for name, former in _groups(plan, earlier).items():
        present = [key for key in plan.keys_by_subject[name] if key in plan.rows]
        if len(former) > 1 or len(present) > 1:
            now = {key: _context(plan.rows[key], plan.rows) for key in present}
            keys |= _pair(now, {key: _context(earlier[key], by_id) for key in former})
            unused = _unused(name, plan, earlier)
            keys |= {key: next(unused) for key in present if key not in keys}
    return {key: new for key, new in keys.items() if key != new}


def _groups(plan: ParsedPlan, earlier: Mapping[str, Task]) -> dict[str, list[str]]:
    groups = defaultdict(list)
    for key, row in earlier.items():
        name = key if key in plan.keys_by_subject else key.rpartition(" #")[0]
        if name in plan.keys_by_subject and row.subject[:200] == name:
            groups[name].append(key)
    return groups


def _context(row: Task, rows: Mapping[str, Task]) -> Attributes:
    parent = rows.get(row.parent or "")
    return parent.subject if parent else row.phase, row.phase, row.description


def _pair(now: dict[str, Attributes], then: dict[str, Attributes]) -> dict[str, str]:
    """Rows whose surroundings match none have moved, if as many are left on each side."""
    pairs = by_attributes(now, then)
    taken = set(pairs.values())
    rest, former = [k for k in now if k not in pairs], [k for k in then if k not in taken]
    return pairs | (dict(zip(rest, former, strict=True)) if len(rest) == len(former) else {})


def _unused(name: str, plan: ParsedPlan, earlier: Mapping[str, Task]) -> Iterator[str]:
    numbered = (f"{name} #{number}" for number in count(2))
    return (key for key in numbered if key not in earlier and key not in plan.keys_by_subject)
