"""Runs an action on a selection of tasks. It asks first if it needs words, or takes a claim."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from operator import attrgetter
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.template.defaultfilters import pluralize

from graphstore import OPERATIONS, TaskError
from graphstore.operations.batch import STEP_OPERATIONS
from graphstore.results import TaskView
from graphstore.task import id_order
from taskweb.admin import confirmation, rights
from taskweb.admin.confirmation import SelectedTask
from taskweb.admin.models import Task
from taskweb.admin.pages import latest_diff, page, selects_across, task_list_url
from taskweb.web.refusals import Refusal

MOST_REFUSALS = 5
MOST_LISTED = 50

Selection = Sequence[SelectedTask]
Condition = Callable[[TaskView], object]


def _is_taken(task: TaskView) -> bool:
    return task.status == "in_progress" or (task.status == "pending" and bool(task.owner))


def _has_work(task: TaskView) -> bool:
    return task.work is not None


# The boxes that an action offers if its operation has the argument, and a task calls for it.
CHECKBOXES: dict[str, tuple[str, Condition]] = {
    "force": ("Override other agents' claims. The history will say so.", _is_taken),
    "without_work": ("Complete without the work that is not merged.", _has_work),
    "afresh": ("Start afresh, and not from the work that was kept.", _has_work),
}


@dataclass(frozen=True)
class Action:
    name: str
    label: str
    done: str
    operation: str
    arguments: dict[str, Any] = field(default_factory=dict)
    asks: tuple[str, forms.Field] | None = None  # an argument that the user gives
    warning: str = ""
    preposition: str = ""  # between the label and the tasks
    decides: bool = False  # whether it settles a request, which the confirmation then shows
    objection: Callable[[TaskView], str | None] = lambda _: None  # why a task is left out
    remark: Callable[[Any], str | None] = lambda _: None  # a warning about the result

    @property
    def verb(self) -> str:
        return f"{self.label} {self.preposition}".strip()

    def form(self, request: HttpRequest, selection: Selection) -> forms.Form:
        form = forms.Form(request.POST if confirmation.FIELD in request.POST else None)
        if self.asks:
            form.fields[self.asks[0]] = self.asks[1]
        for name, (label, applies) in CHECKBOXES.items():
            if self._takes(name) and any(applies(each.task) for each in selection):
                form.fields[name] = forms.BooleanField(required=False, label=label)
        return form

    def perform(
        self, request: HttpRequest, selection: Selection, given: dict[str, Any]
    ) -> list[str]:
        """Make one commit in each store, report what succeeded, and return the refusals."""
        objections = [(each, self._objection(each.task, len(selection))) for each in selection]
        refusals = [f"In {each.store}: {why}" for each, why in objections if why]
        chosen = [each for each, why in objections if not why]
        chosen.sort(key=lambda each: (each.store, id_order(each.task.id)))
        succeeded = 0
        for store, members in groupby(chosen, attrgetter("store")):
            tasks = [each.task for each in members]
            operation, arguments = self._call(tasks, self.arguments | given)
            try:
                result = rights.run(request, store, operation, **arguments)
            except (TaskError, Refusal) as error:
                unchanged = " None of its tasks was changed." if len(tasks) > 1 else ""
                refusals.append(f"In {store}: {error.message}{unchanged}")
                continue
            succeeded += len(tasks)
            remarks = dict.fromkeys([self.remark(result), *(task.notice for task in result.tasks)])
            for remark in list(filter(None, remarks))[:MOST_REFUSALS]:
                messages.warning(request, f"In {store}: {remark}")
        if succeeded:
            messages.success(request, f"{self.done} {succeeded} task{pluralize(succeeded)}.")
        return refusals

    def _objection(self, task: TaskView, selected: int) -> str | None:
        # The confirmation shows a request in full only if it is the one task selected.
        if self.decides and selected > 1 and task.look == "permission":
            return f"Task {task.id} asks for a permission. Select it alone, to read all of that."
        return self.objection(task)

    def _takes(self, argument: str) -> bool:
        return argument in OPERATIONS[self.operation].signature.parameters

    def _call(self, tasks: list[TaskView], arguments: dict[str, Any]) -> tuple[str, dict[str, Any]]:
        """The one operation, with its arguments, that acts on all of these tasks."""
        if self.operation not in STEP_OPERATIONS:
            return self.operation, {"task_ids": [task.id for task in tasks], **arguments}
        # Only the owners that were shown are overridden, not one who has taken a task since.
        shown = {task.id: task.owner for task in tasks} if arguments.pop("force", False) else None
        steps = [self._step(task, arguments) for task in tasks]
        return "run_batch", {"steps": steps, "take_from": shown}

    def _step(self, task: TaskView, arguments: dict[str, Any]) -> dict[str, Any]:
        # The version keeps a decision from landing on a request that came just now.
        guard = {"version": task.version} if self.decides else {}
        return {"operation": self.operation, "task_id": task.id, "arguments": arguments | guard}


Handler = Callable[["admin.ModelAdmin[Task]", HttpRequest, QuerySet[Task]], HttpResponse | None]


def handler(action: Action) -> Handler:
    """The action, as Django's list calls it."""
    return lambda _, request, rows: respond(
        action, request, confirmation.load(request, rows.values_list("key", flat=True))
    )


def respond_to_confirmation(action: Action | None, request: HttpRequest) -> HttpResponse | None:
    """The list's filter plays no part here, since it may match other tasks by now."""
    return respond(permitted(action, request), request, *confirmation.confirmed_tasks(request))


def permitted(action: Action | None, request: HttpRequest) -> Action:
    if action is None or not rights.stores_for(request, action.operation):
        raise PermissionDenied
    return action


def respond(
    action: Action, request: HttpRequest, selection: Selection, refusals: Sequence[str] = ()
) -> HttpResponse | None:
    """The page that asks for confirmation, or None once the action has been tried."""
    form = action.form(request, selection)
    asks_first = form.fields or action.warning or selects_across(request)
    if selection and asks_first and not form.is_valid():
        _report(request, refusals)
        return _confirmation_page(action, request, selection, form)
    given = {k: v for k, v in form.cleaned_data.items() if v} if form.is_valid() else {}
    _report(request, [*refusals, *action.perform(request, selection, given)])
    return None


def _confirmation_page(
    action: Action, request: HttpRequest, selection: Selection, form: forms.Form
) -> HttpResponse:
    decided = selection[0] if action.decides and len(selection) == 1 else None
    return page(
        request,
        "tasks/task/confirm",
        f"{action.verb} {len(selection)} task{pluralize(len(selection))}?",
        action=action,
        form=form,
        task_list=task_list_url(request),
        selection=selection[:MOST_LISTED],
        unlisted=len(selection[MOST_LISTED:]),
        confirmed=confirmation.encode(selection),
        task=decided and decided.task,
        diff=decided and latest_diff(request, decided.store, decided.task.id),
    )


def _report(request: HttpRequest, refusals: Sequence[str]) -> None:
    for refusal in refusals[:MOST_REFUSALS]:
        messages.error(request, refusal)
    if more := len(refusals[MOST_REFUSALS:]):
        messages.error(request, f"{more} more {pluralize(more, 'was,were')} refused.")
