"""Tasks by state: in columns where there is room, or else one section under another."""

from collections import Counter
from collections.abc import Iterator
from itertools import zip_longest
from typing import TYPE_CHECKING, NamedTuple

import click

from taskweb.cli.drawn_tasks import DrawnTasks
from taskweb.cli.rows import STATE_STYLES, beside, dim, full_remark, paint, subject
from taskweb.cli.text import UNLIMITED, columns, fit, line, pad, width, wrap

if TYPE_CHECKING:
    from graphstore.display.states import Group
    from graphstore.results import TaskView

_TITLES: "dict[Group, str]" = {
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


class BoardColumn(NamedTuple):
    title: str
    state: str
    cards: list[tuple["TaskView", str]]
    more: int


def draw_board(drawn: DrawnTasks) -> Iterator[str]:
    yield from drawn.summary()
    board, total = _board_columns(drawn), columns()
    room = min((total + _GUTTER) // max(len(board), 1) - _GUTTER, _WIDEST_COLUMN)
    if total == UNLIMITED or room < _NARROWEST_COLUMN or len(board) < 2:
        for column in board:
            yield from _section(column, total)
        return
    yield ""
    side_by_side = [_column_lines(column, room) for column in board]
    for cells in zip_longest(*side_by_side, fillvalue=" " * room):
        yield (" " * _GUTTER).join(cells).rstrip()


def _board_columns(drawn: DrawnTasks) -> list[BoardColumn]:
    from graphstore.display.states import in_group

    folded, board = _fold(drawn), []
    shown = [task for task in drawn.tasks.values() if task.id in folded]
    for group, title in _TITLES.items():
        states = in_group(group)
        tasks = [task for task in shown if task.look in states]
        if group == "finished":
            tasks.sort(key=lambda task: -(task.completed_at or task.updated_at or 0))
        elif group == "ready":
            tasks.sort(key=lambda task: drawn.graph.queue.rank(drawn.graph.tasks[task.id]))
        else:
            tasks.sort(key=lambda task: (states.index(task.look), task.priority))
        first = tasks if drawn.everything else tasks[:_CARDS]
        if cards := [(task, _note(task, folded[task.id] - 1)) for task in first]:
            more = len(tasks) - len(cards)
            board.append(BoardColumn(f"{title} {len(tasks):,}", tasks[0].look, cards, more))
    return board


def _fold(drawn: DrawnTasks) -> Counter[str]:
    """The tasks to show, each with how many it stands for, itself included."""
    if drawn.levels is None:
        return Counter(iter(drawn.tasks))
    folded: Counter[str] = Counter()
    for task in drawn.tasks.values():
        chain = [task.id]
        while (parent := drawn.tasks[chain[-1]].parent) in drawn.tasks and parent not in chain:
            chain.append(parent)
        folded[chain[-drawn.levels :][0]] += 1
    return folded


def _note(task: "TaskView", folded: int) -> str:
    return "; ".join(filter(None, (f"+{folded:,} folded" if folded else "", full_remark(task))))


def _lead(task: "TaskView", ids: int) -> str:
    state = task.look
    return f"{paint(STATE_STYLES[state][0], state)} {click.style(task.id.rjust(ids), bold=True)} "


def _section(column: BoardColumn, total: int) -> Iterator[str]:
    ids = max(len(task.id) for task, _ in column.cards)
    yield ""
    yield click.style(paint(column.title, column.state), bold=True)
    for task, note in column.cards:
        first, second = beside(task, note, max(total - ids - 3, 4))
        yield _lead(task, ids) + first
        if second:
            yield " " * (ids + 3) + second
    if column.more:
        yield dim(fit(f"… {column.more:,} more (--all)", total))


def _column_lines(column: BoardColumn, room: int) -> Iterator[str]:
    """The lines of one column, each exactly this wide."""
    yield click.style(paint(pad(column.title, room), column.state), bold=True)
    yield paint("─" * room, column.state)
    ids = max(len(task.id) for task, _ in column.cards)
    for task, note in column.cards:
        yield from _card(task, note, ids, room)
    if column.more:
        yield dim(pad(f"… {column.more:,} more (--all)", room))


def _card(task: "TaskView", note: str, ids: int, room: int) -> Iterator[str]:
    indent = ids + 3 if ids < room // 2 else 2
    inner = room - indent
    rows = [subject(task, text) for text in _two_lines(line(task.subject), inner)]
    rows += map(dim, _two_lines(note, inner) if note else ())
    if indent == 2:  # A long id gets a line of its own.
        yield paint(pad(f"{STATE_STYLES[task.look][0]} {task.id}", room), task.look)
    else:
        yield _lead(task, ids) + rows.pop(0)
    yield from (" " * indent + row for row in rows)


def _two_lines(text: str, room: int) -> list[str]:
    if width(text) <= room:
        return [pad(text, room)]
    first = wrap(fit(text, room * 3), room)[0]
    return [pad(first, room), pad(text[len(first) :].lstrip(), room)]
