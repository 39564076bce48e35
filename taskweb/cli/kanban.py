"""Tasks by state: in columns where there is room, or else one section under another."""

from collections import Counter
from collections.abc import Iterator
from itertools import zip_longest
from typing import TYPE_CHECKING, NamedTuple

import click

from taskweb.cli.rows import LOOKS, beside, dim, full_remark, paint, subject
from taskweb.cli.scene import Scene
from taskweb.cli.text import UNLIMITED, columns, fit, line, pad, width, wrap

if TYPE_CHECKING:
    from graphstore.results import TaskView
    from graphstore.states import Group

_LANES: "dict[Group, str]" = {
    "attention": "Needs attention",
    "running": "In progress",
    "ready": "Ready",
    "waiting": "Waiting",
    "finished": "Done",
}
_CARDS = 10
_NARROWEST_COLUMN = 26
_WIDEST_COLUMN = 60
_GUTTER = 2


class Lane(NamedTuple):
    title: str
    state: str
    cards: list[tuple["TaskView", str]]
    more: int


def draw(scene: Scene) -> Iterator[str]:
    yield from scene.summary()
    lanes, total = _lanes(scene), columns()
    room = min((total + _GUTTER) // max(len(lanes), 1) - _GUTTER, _WIDEST_COLUMN)
    if total == UNLIMITED or room < _NARROWEST_COLUMN or len(lanes) < 2:
        for lane in lanes:
            yield from _section(lane, total)
        return
    yield ""
    for cells in zip_longest(*(_column(lane, room) for lane in lanes), fillvalue=" " * room):
        yield (" " * _GUTTER).join(cells).rstrip()


def _lanes(scene: Scene) -> list[Lane]:
    from graphstore.states import in_group

    folded, lanes = _fold(scene), []
    shown = [task for task in scene.tasks.values() if task.id in folded]
    for group, title in _LANES.items():
        states = in_group(group)
        tasks = [task for task in shown if task.look in states]
        if group == "finished":
            tasks.sort(key=lambda task: -(task.completed_at or task.updated_at or 0))
        elif group == "ready":
            tasks.sort(key=lambda task: scene.graph.queue.rank(scene.graph.tasks[task.id]))
        else:
            tasks.sort(key=lambda task: (states.index(task.look), task.priority))
        cards = [
            (t, _note(t, folded[t.id] - 1)) for t in tasks[: None if scene.everything else _CARDS]
        ]
        if tasks:
            lanes.append(
                Lane(f"{title} {len(tasks):,}", tasks[0].look, cards, len(tasks) - len(cards))
            )
    return lanes


def _fold(scene: Scene) -> Counter[str]:
    """The tasks to show, each with how many it stands for, itself included."""
    if scene.levels is None:
        return Counter(iter(scene.tasks))
    folded: Counter[str] = Counter()
    for task in scene.tasks.values():
        lineage = [task.id]
        while (parent := scene.tasks[lineage[-1]].parent) in scene.tasks and parent not in lineage:
            lineage.append(parent)
        folded[lineage[-scene.levels :][0]] += 1
    return folded


def _note(task: "TaskView", folded: int) -> str:
    return "; ".join(filter(None, (f"+{folded:,} folded" if folded else "", full_remark(task))))


def _lead(task: "TaskView", ids: int) -> str:
    state = task.look
    return f"{paint(LOOKS[state][0], state)} {click.style(task.id.rjust(ids), bold=True)} "


def _section(lane: Lane, total: int) -> Iterator[str]:
    ids = max(len(task.id) for task, _ in lane.cards)
    yield ""
    yield click.style(paint(lane.title, lane.state), bold=True)
    for task, note in lane.cards:
        first, second = beside(task, note, max(total - ids - 3, 4))
        yield _lead(task, ids) + first
        if second:
            yield " " * (ids + 3) + second
    if lane.more:
        yield dim(fit(f"… {lane.more:,} more (--all)", total))


def _column(lane: Lane, room: int) -> Iterator[str]:
    """Cells of exactly this width."""
    yield click.style(paint(pad(lane.title, room), lane.state), bold=True)
    yield paint("─" * room, lane.state)
    ids = max(len(task.id) for task, _ in lane.cards)
    for task, note in lane.cards:
        yield from _card(task, note, ids, room)
    if lane.more:
        yield dim(pad(f"… {lane.more:,} more (--all)", room))


def _card(task: "TaskView", note: str, ids: int, room: int) -> Iterator[str]:
    indent = ids + 3 if ids < room // 2 else 2
    inner = room - indent
    rows = [subject(task, text) for text in _two_lines(line(task.subject), inner)]
    rows += map(dim, _two_lines(note, inner) if note else ())
    if indent == 2:  # a long id gets a line of its own
        yield paint(pad(f"{LOOKS[task.look][0]} {task.id}", room), task.look)
    else:
        yield _lead(task, ids) + rows.pop(0)
    yield from (" " * indent + row for row in rows)


def _two_lines(text: str, room: int) -> list[str]:
    if width(text) <= room:
        return [pad(text, room)]
    first = wrap(fit(text, room * 3), room)[0]
    return [pad(first, room), pad(text[len(first) :].lstrip(), room)]
