"""Sums up a run's tasks: what it would do with them, and where it has left them."""

from graphstore.client import Client
from graphstore.results import TaskView
from graphstore.runner.job_pool import JobPool
from graphstore.runner.pipeline import Pipeline
from graphstore.runner.report import Line, Preview, Report
from graphstore.runner.resuming import was_interrupted
from graphstore.runner.scope import Scope
from graphstore.runner.settings import Settings


def preview(store: Client, settings: Settings, scope: Scope) -> Preview:
    resumed = {task.id for task in scope.left() if was_interrupted(store, task)}
    waves, rest = scope.waves(oldest=settings.mode == "sequential", resumed=resumed)
    rounds = settings.mode == "pipeline"
    copies = Pipeline(store, scope).missing(settings.iterations) if rounds else []
    return Preview(
        waves=[[_planned_line(task) for task in wave] for wave in waves],
        not_started=[_unfinished_line(task, scope) for task in rest if not task.request],
        copies=len(copies),
        waiting=[_unfinished_line(task, scope) for task in rest if task.request],
        review=settings.review,
    )


def report(
    store: Client | None,
    settings: Settings,
    scope: Scope,
    pool: JobPool,
    seconds: float,
    interrupted: bool,
) -> Report:
    """`store` is None if it is out of reach."""
    left: dict[str, list[Line]] = {"waiting": [], "failed": [], "aborted": [], "in_progress": []}
    not_started: list[Line] = []
    for task in scope.left():
        group = left.get("waiting" if task.request else task.state, not_started)
        resumes = store is not None and was_interrupted(store, task)
        group.append(_unfinished_line(task, scope, resumes))
    status, isolation = pool.status, settings.isolation
    cut_short = status.why if status.cause in ("person", "budget") and scope.startable else None
    return Report(
        completed=pool.completed,
        waiting=left["waiting"],
        failed=left["failed"],
        aborted=left["aborted"],
        elsewhere=left["in_progress"],
        not_started=not_started,
        seconds=round(seconds, 3),
        interrupted=interrupted,
        branch=isolation.branch if isolation and isolation.merge == "branch" else None,
        error=pool.error or (None if interrupted else cut_short),
    )


def _planned_line(task: TaskView) -> Line:
    if task.work and task.work.approved:
        return Line(task.id, task.subject, "Approved, so it is merged without the command.")
    return Line(task.id, task.subject, "It goes on from its kept work." if task.work else None)


def _unfinished_line(task: TaskView, scope: Scope, resumes: bool = False) -> Line:
    kept = task.work.place if task.work else None
    request = task.request.kind if task.request else None
    return Line(task.id, task.subject, scope.why_not(task), kept or None, request, resumes)
