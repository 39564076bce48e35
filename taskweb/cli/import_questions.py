"""What `taskweb import` cannot tell by itself: asked at a terminal, and offered as options."""

import shlex
from collections.abc import Callable, Iterator
from datetime import datetime
from typing import TYPE_CHECKING, Any, Literal

import click

from taskweb.cli.text import count, fit, line

if TYPE_CHECKING:
    from graphstore.results.exchange import ImportReport, LeftTask, NewRow, Source

_SUBJECT_WIDTH = 60
_ROWS_OFFERED = 9
_TASKS_LISTED = 10

_ORDERED = {
    "implied": "It keeps the order that its tool implies.",
    "stated": "Tasks wait only where its text says so.",
    "heading": "It is ordered by heading.",
    "line": "It is ordered by line.",
}
_ORDERS = {
    "implied": "to keep the order that its tool implies",
    "stated": "to keep only the edges that its text states",
    "heading": "to make each section wait for the one above it",
    "line": "to make each task wait for the one above it",
}

Fate = Literal["drop", "rest", "keep"]
_FATES: dict[str, Fate] = {"d": "drop", "a": "rest", "k": "keep"}


def ask(preview: Callable[..., "ImportReport"]) -> dict[str, Any]:
    """More arguments for the import. `preview` makes a dry run with those that it is given."""
    answers: dict[str, Any] = {}
    report = preview()
    if report.undecided:
        answers = _ask_which_plan(report)
        report = preview(**answers)
    new = {row.row: row for row in report.new_rows}
    for task in _worth_asking(report):
        choice = _ask_about(task, new)
        if choice == "rest":
            break
        if choice == "drop":
            answers.setdefault("drop", []).append(task.task_id)
        elif choice != "keep":
            answers.setdefault("match", {})[task.task_id] = new.pop(choice.row).row
    return answers


def ask_which_column(columns: list[str]) -> str:
    click.echo("Which column holds the subjects?", err=True)
    for number, column in enumerate(columns, 1):
        click.echo(f"  {number}  {fit(line(column), _SUBJECT_WIDTH)}", err=True)
    return columns[click.prompt("Choose", type=click.IntRange(1, len(columns)), err=True) - 1]


def offers(report: "ImportReport", asked: bool) -> Iterator[str]:
    """The questions that were not asked, with the options that answer them."""
    again = "Import it with" if report.dry_run else "Run `taskweb undo`, and import it with"
    if report.similar and all(plan.id != report.plan for plan in report.similar):
        if report.undecided:
            yield click.style("\nIt may be a new plan, as shown, or a later version:", fg="yellow")
            yield "  --anew  if it is a new plan"
        else:
            yield f"\nIt shares rows with another plan, which it leaves alone. {again}"
        for plan in report.similar[:_TASKS_LISTED]:
            yield f"  --same-as {plan.id}  if it continues {_plan(plan)}"
    others = [order for order in report.orders if order != report.order]
    if others and (report.dry_run or (report.rows.added and not report.edges.total)):
        yield f"\n{_ORDERED[report.order]} Import it {'' if report.dry_run else 'again '}with"
        yield from (f"  --order {order:<8} {_ORDERS[order]}" for order in others)
    new = {row.row: row for row in report.new_rows}
    if tasks := [] if asked else _worth_asking(report)[:_TASKS_LISTED]:
        yield f"\nA row may have been reworded, or may not be wanted. {again}"
    for task in tasks:
        subject = _quoted(task.subject)
        if row := new.get(task.suggestion or ""):
            value = shlex.quote(f"{task.task_id}={row.row}")
            yield f"  --match {line(value)}  to reword {subject}"
        elif new:
            yield f"  --match {task.task_id}=LINE  to reword {subject}"
        yield f"  --drop {task.task_id}  to delete {subject}"


def when(plan: "Source") -> str:
    return datetime.fromtimestamp(plan.time / 1000).strftime("%Y-%m-%d %H:%M")


def _worth_asking(report: "ImportReport") -> "list[LeftTask]":
    """People delete the lines that they have ticked, and nobody wants to be asked twice."""
    fresh = (task for task in report.left if not task.reported_before)
    return [task for task in fresh if task.suggestion or not task.finished]


def _ask_which_plan(report: "ImportReport") -> dict[str, Any]:
    plans = report.similar[:_ROWS_OFFERED]
    click.echo(f"Which plan is {line(report.source)}?", err=True)
    for number, plan in enumerate(plans, 1):
        click.echo(f"  {number}  A later version of {_plan(plan)}", err=True)
    click.echo("  n  A new plan", err=True)
    answer = _choose(len(plans), "n")
    return {"anew": True} if answer == "n" else {"same_as": plans[int(answer) - 1].id}


def _ask_about(task: "LeftTask", new: "dict[str, NewRow]") -> "NewRow | Fate":
    rows = sorted(new.values(), key=lambda row: row.row != task.suggestion)[:_ROWS_OFFERED]
    click.echo(f"Task {task.task_id}, {_quoted(task.subject)}, is no longer in the file.", err=True)
    for number, row in enumerate(rows, 1):
        where = f" (line {row.line})" if row.line else ""
        click.echo(f"  {number}  It is now {_quoted(row.subject)}{where}", err=True)
    click.echo("  d  Drop it\n  a  Keep it and all the rest\n  k  Keep it", err=True)
    answer = _choose(len(rows), *_FATES)
    if answer.isdigit():
        return rows[int(answer) - 1]
    return _FATES[answer]


def _choose(numbers: int, *letters: str) -> str:
    """The last letter, which changes no task, is the default."""
    choices = click.Choice([*map(str, range(1, numbers + 1)), *letters], case_sensitive=False)
    return str(click.prompt("Choose", letters[-1], type=choices, show_choices=False, err=True))


def _plan(plan: "Source") -> str:
    dated = f", imported {when(plan)}" if plan.time else ""
    return f"{line(plan.place or plan.name)} ({count(plan.present, 'task')}{dated})"


def _quoted(subject: str) -> str:
    return f'"{fit(line(subject), _SUBJECT_WIDTH)}"'
