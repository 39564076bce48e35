"""What can be done to a selection of tasks. One asks first if it needs words, or takes a claim."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.template.defaultfilters import pluralize
from django.template.response import TemplateResponse

from graphstore import OPERATIONS, TaskError
from taskweb.admin import rights
from taskweb.admin.models import Task
from taskweb.web.refusals import Refusal

MOST_REFUSALS = 5
MOST_LISTED = 50
UNFINISHED = ("ready", "blocked", "held", "in_progress", "failed", "aborted")

Sifted = tuple[Sequence[Task], list[str]]  # the tasks to act on, and a refusal for each other one


def _own_holds(request: HttpRequest, tasks: Sequence[Task]) -> Sifted:
    """The tasks with a hold to lift, and why the others have none. The store would say nothing."""
    held, refusals = [], []
    for task in tasks:
        views = rights.open_store(request, task.store_name).recall([task.task_id])
        if views and not views[0].hold:
            why = f" {views[0].why}" if views[0].state == "held" else ""
            refusals.append(f"In {task.store_name}: Task {task.task_id} has no hold to lift.{why}")
        else:
            held.append(task)
    return held, refusals


@dataclass(frozen=True)
class Action:
    name: str
    label: str
    done: str
    operation: str
    states: Sequence[str]  # where a task's own page offers it; the store has the last word
    arguments: dict[str, Any] = field(default_factory=dict)
    asks: tuple[str, forms.Field] | None = None  # an argument that the user gives
    warning: str = ""
    sift: Callable[[HttpRequest, Sequence[Task]], Sifted] = lambda _, tasks: (tasks, [])

    def submit(self, request: HttpRequest, tasks: Sequence[Task]) -> forms.Form | None:
        """Act, or return the form that has to be confirmed first."""
        form = self._form(request, tasks)
        if not (form.fields or self.warning):
            self._perform(request, tasks, {})
        elif form.is_valid():
            self._perform(request, tasks, {k: v for k, v in form.cleaned_data.items() if v})
        else:
            return form
        return None

    def takes(self, argument: str) -> bool:
        return argument in OPERATIONS[self.operation].signature.parameters

    def _form(self, request: HttpRequest, tasks: Sequence[Task]) -> forms.Form:
        form = forms.Form(request.POST if "post" in request.POST else None)
        if self.asks:
            form.fields[self.asks[0]] = self.asks[1]
        if self.takes("force") and any(_is_taken(task) for task in tasks):
            label = "Override other agents' claims. The history will say so."
            form.fields["force"] = forms.BooleanField(required=False, label=label)
        return form

    def _perform(self, request: HttpRequest, tasks: Sequence[Task], given: dict[str, Any]) -> None:
        tasks, refusals = self.sift(request, tasks)
        succeeded = 0
        for store, subject, count in self._calls(tasks):
            try:
                rights.run(request, store, self.operation, **subject, **self.arguments, **given)
                succeeded += count
            except (TaskError, Refusal) as error:
                refusals.append(f"In {store}: {error.message}")
                if error.code == "task_lock_timeout":  # Each of the rest would wait as long.
                    break
        _report(
            request, f"{self.done} {succeeded} task{pluralize(succeeded)}.", refusals, succeeded
        )

    def _calls(self, tasks: Sequence[Task]) -> Iterator[tuple[str, dict[str, Any], int]]:
        """One call for each store where the operation takes many tasks, else one for each task."""
        ordered = sorted(tasks, key=lambda task: (task.store, task.rank))
        for store, members in groupby(ordered, lambda task: task.store_name):
            ids = [task.task_id for task in members]
            if self.takes("task_ids"):
                yield store, {"task_ids": ids}, len(ids)
            else:
                yield from ((store, {"task_id": task_id}, 1) for task_id in ids)


ACTIONS = {
    action.name: action
    for action in (
        Action(
            "complete",
            "Complete",
            "Completed",
            "complete_tasks",
            ("ready", "in_progress"),
            {"claim_first": True},
        ),
        Action("release", "Release", "Released", "release_task", ("in_progress",)),
        Action("retry", "Retry", "Retried", "retry_task", ("failed", "aborted", "abandoned")),
        Action(
            "hold",
            "Hold",
            "Held",
            "update_task",
            ("ready", "blocked"),
            asks=("hold", forms.CharField(label="Reason")),
        ),
        Action(
            "resume",
            "Resume",
            "Lifted the hold on",
            "update_task",
            ("held",),
            {"hold": None},
            sift=_own_holds,
        ),
        Action(
            "abandon",
            "Abandon",
            "Abandoned",
            "abandon_task",
            UNFINISHED,
            asks=("reason", forms.CharField(required=False)),
            warning="Their dependants stay blocked until you retry these or remove the links.",
        ),
        Action("archive", "Archive", "Archived", "archive", ("completed", "abandoned")),
        Action(
            "delete_selected",
            "Delete",
            "Deleted",
            "delete_task",
            (),
            warning="Their files and links are removed. The history can undo this.",
        ),
    )
}

Handler = Callable[["admin.ModelAdmin[Task]", HttpRequest, QuerySet[Task]], HttpResponse | None]


def handler(action: Action) -> Handler:
    """The action, as Django's list calls it."""
    return lambda model_admin, request, rows: respond(action, model_admin, request, list(rows))


def respond(
    action: Action, model_admin: "admin.ModelAdmin[Task]", request: HttpRequest, tasks: list[Task]
) -> HttpResponse | None:
    """The page that asks for confirmation, or None once the action has been tried."""
    form = action.submit(request, tasks)
    if form is None:
        return None
    context = {
        **model_admin.admin_site.each_context(request),
        "title": f"{action.label} {len(tasks)} task{pluralize(len(tasks))}?",
        "action": action,
        "form": form,
        "tasks": tasks[:MOST_LISTED],
        "unlisted": len(tasks[MOST_LISTED:]),
        "selected": request.POST.getlist(admin.helpers.ACTION_CHECKBOX_NAME),
    }
    return TemplateResponse(request, "admin/tasks/task/confirm.html", context)


def _is_taken(task: Task) -> bool:
    assigned = task.owner and task.state in ("ready", "blocked", "held")
    return bool(assigned) or task.state == "in_progress"


def _report(request: HttpRequest, success: str, refusals: list[str], succeeded: int) -> None:
    if succeeded:
        messages.success(request, success)
    for refusal in refusals[:MOST_REFUSALS]:
        messages.error(request, refusal)
    if more := len(refusals[MOST_REFUSALS:]):
        messages.error(request, f"{more} more {pluralize(more, 'was,were')} refused.")
