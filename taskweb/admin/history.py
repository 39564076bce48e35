"""A store's history, straight from its journal."""

import json
from collections.abc import Sequence
from typing import Any, NamedTuple

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.text import Truncator
from django.views.decorators.http import require_POST, require_safe

from graphstore import OPERATIONS, TaskError
from graphstore.history.entry import OUTSIDE
from graphstore.results import Change, Event, History, Undo
from taskweb.accounts import access
from taskweb.admin import rights
from taskweb.admin.pages import attempt, page

PAGE = 50
MOST_CHANGES = 5
# These follow from the fields that are shown.
UNSHOWN = {"version", "drift", "claim", "updated_at", "noticed_at", "started_at", "completed_at"}


class HistoryFilter(forms.Form):
    store = forms.ChoiceField(required=False)
    task_id = forms.CharField(required=False, label="Task id")
    actor = forms.CharField(required=False, label="Who")
    operation_name = forms.ChoiceField(required=False, label="Operation")

    def __init__(self, data: dict[str, Any], stores: Sequence[str]) -> None:
        super().__init__(data, label_suffix="")
        writes = sorted(name for name, operation in OPERATIONS.items() if operation.writes)
        operations = [("", "any"), (OUTSIDE, "another program"), *zip(writes, writes, strict=True)]
        self.fields["store"].choices = [(name, name) for name in stores]  # type: ignore[attr-defined]
        self.fields["operation_name"].choices = operations  # type: ignore[attr-defined]


class Line(NamedTuple):
    event: Event
    changes: list[tuple[Change, list[tuple[str, str, str]]]]  # each with (field, before, after)
    unlisted: int
    undone: bool


@require_safe
def history(request: HttpRequest) -> HttpResponse:
    stores = rights.visible(request)
    main = access.main_store(stores)
    name = request.GET.get("store") or (main and main.name)
    if not name:
        return page(request, "history", "History")
    rights.served(request, name)
    names = list(dict.fromkeys([*(served.name for served in stores), name]))
    form = HistoryFilter({**request.GET.dict(), "store": name}, names)
    found = _search(request, name, form)
    return page(
        request,
        "history",
        "History",
        name=name,
        form=form,
        lines=_lines(found.changes) if found else [],
        older=found.changes[0].position if found and found.more else None,
        may_undo=rights.may(request, name, "undo"),
    )


@require_POST
def undo(request: HttpRequest, name: str) -> HttpResponse:
    def say(done: Undo) -> str:
        return f"Undid event {done.undone[0].position}, {done.undone[0].operation}."

    attempt(request, name, "undo", say, position=request.POST.get("position", ""))
    query = request.GET.copy()
    query["store"] = name
    return redirect(f"{reverse('admin:history')}?{query.urlencode()}")


def _search(request: HttpRequest, store: str, form: HistoryFilter) -> History | None:
    if not form.is_valid():
        return None
    given = {**form.cleaned_data, "store": None, "before": request.GET.get("before")}
    arguments = {name: value for name, value in given.items() if value}
    arguments |= {"limit": PAGE, "heartbeats": given["operation_name"] == "heartbeat"}
    try:
        found: History = rights.run(request, store, "get_history", **arguments)
    except TaskError as error:
        form.add_error(None, error.message)
        return None
    return found


def _lines(events: list[Event]) -> list[Line]:
    lines, undone = [], set[int]()
    for event in reversed(events):
        changes = [(change, _differences(change)) for change in event.changes[:MOST_CHANGES]]
        unlisted = len(event.changes) - len(changes)
        lines.append(Line(event, changes, unlisted, event.position in undone))
        if event.position not in undone:
            undone.update(event.undoes)
    return lines


def _differences(change: Change) -> list[tuple[str, str, str]]:
    before, after = change.before, change.after
    if before is None or after is None:
        return []
    return [
        (name.replace("_", " "), _brief(name, before.get(name)), _brief(name, value))
        for name, value in after.items()
        if name not in UNSHOWN
    ]


def _brief(name: str, value: Any) -> str:
    if name == "notes":
        value = [note["text"] for note in value[-1:]]
    if isinstance(value, list | tuple):
        value = ", ".join(map(str, value))
    if value is None or value == "":
        return "none"
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return Truncator(text).chars(80)
