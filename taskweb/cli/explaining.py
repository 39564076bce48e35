"""`taskweb why` and `taskweb plan`: what waits for what."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import click

from taskweb.cli.context import CommandContext, pass_command_context
from taskweb.cli.details import paragraphs
from taskweb.cli.options import given, task_argument
from taskweb.cli.rows import heading, named, paint, table, warnings
from taskweb.cli.text import count, duration, listed

if TYPE_CHECKING:
    from graphstore.results import Explanation, Forecast, Plan, TaskView, Wait

_CAUSES_SHOWN = 20


@click.command()
@task_argument()
@pass_command_context
def why(context: CommandContext, task_id: str) -> None:
    """Explain why a task waits, and what finishing it frees.

    \b
    Example:
      taskweb why 7
    """
    context.show(context.store.explain_task(task_id), _explanation)


@click.command()
@click.option("--agents", type=int, help="Forecast for this many agents.  [default: 4]")
@pass_command_context
def plan(context: CommandContext, agents: int | None) -> None:
    """Show the remaining work in waves, with its critical path.

    The tasks of one wave can run side by side. The forecast comes from how long claimed tasks
    have taken so far.

    \b
    Example:
      taskweb plan --agents 3
    """
    store = context.store
    context.show(store.get_plan(**given(agents=agents)), lambda plan: _plan(plan, context))


def _explanation(found: "Explanation") -> Iterator[str]:
    task, state = found.task, found.task.look
    holder = f", with {task.owner}" if task.state == "in_progress" and task.owner else ""
    standing = f"has an open {state}" if task.request else f"is {state.replace('_', ' ')}"
    first, *rest = paragraphs(f"{named(task)} {standing}{holder}.", "")
    yield from (paint(text, state) for text in (first, *rest))
    yield from paragraphs(task.damage or task.reason or "") if task.damage or task.reason else ()
    yield from paragraphs(task.request.text) if task.request else ()
    yield from _waits(found.waits)
    if found.root_causes and found.root_causes != found.waits:
        yield heading("\nRoot causes")
        yield from _waits(found.root_causes)
    if found.downstream and task.state != "completed":
        frees = f"frees {listed(found.frees, 10)}" if found.frees else "frees nothing by itself"
        yield ""
        later = count(len(found.downstream), "task")
        yield from paragraphs(f"Finishing it {frees}. In all it comes before {later}.", "")


def _waits(waits: Sequence["Wait"]) -> Iterator[str]:
    for wait in waits[:_CAUSES_SHOWN]:
        yield from paragraphs(wait.message)
    if len(waits) > _CAUSES_SHOWN:
        yield f"  and {len(waits) - _CAUSES_SHOWN:,} more, which --json lists"


def _plan(plan: "Plan", context: CommandContext) -> Iterator[str]:
    graph = context.store.get_graph()
    tasks = {task.id: task for task in graph.tasks}
    yield from warnings(graph.problems)
    if not plan.order and not plan.unplannable:
        yield "There is no work left."
        return
    groups = {f"Wave {number}": wave for number, wave in enumerate(plan.waves, 1)}
    for title, ids in (groups | {"On a cycle, or behind one": plan.unplannable}).items():
        yield from _group(title, [tasks[i] for i in ids if i in tasks])
    if plan.critical_path:
        yield heading(f"Critical path ({len(plan.critical_path):,})")
        yield from paragraphs(" → ".join(plan.critical_path))
    if plan.bottlenecks:
        yield heading("\nBottlenecks")
    for neck in plan.bottlenecks:
        yield from paragraphs(f"{neck.id} “{neck.subject}” holds up {count(neck.holds_up, 'task')}")
    yield heading("\nForecast")
    yield from paragraphs(_forecast(plan.forecast))


def _group(title: str, tasks: Sequence["TaskView"]) -> Iterator[str]:
    if tasks:
        yield heading(title)
        yield from table(tasks, indent="  ")
        yield ""


def _forecast(forecast: "Forecast") -> str:
    if not forecast.samples:
        return "None until a claimed task has been completed."
    if forecast.seconds is None:
        return "None, because all the work that is left is failed or held, or waits for such work."
    text = (
        f"About {duration(forecast.seconds)} with {count(forecast.agents, 'agent')}, going by "
        f"{count(forecast.samples, 'completed task')}."
    )
    if forecast.left_out:
        text += f" That leaves out {count(forecast.left_out, 'task')} that cannot go on yet."
    if forecast.overdue:
        text += f" It allows the usual time again for {count(forecast.overdue, 'overdue task')}."
    return text
