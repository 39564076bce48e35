"""A store's history, straight from its journal."""

from collections.abc import Sequence
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from graphstore import OPERATIONS, TaskError
from graphstore.history.entry import OUTSIDE
from graphstore.results import Undo
from taskweb.accounts import access
from taskweb.admin import events, rights
from taskweb.admin.pages import attempt, page
from taskweb.stores import ServedStore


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

    def clean_task_id(self) -> str:
        """The page itself writes an id as #7."""
        return str(self.cleaned_data["task_id"]).removeprefix("#")


@require_safe
def history(request: HttpRequest) -> HttpResponse:
    stores = rights.visible(request)
    main = access.main_store(stores)
    name = request.GET.get("store") or (main and main.name)
    if not name:
        return page(request, "history", "History")
    served = rights.served(request, name, "get_history")
    names = list(dict.fromkeys([*(store.name for store in stores), name]))
    form = HistoryFilter({**request.GET.dict(), "store": name}, names)
    if unreadable := served.summary().unreadable:
        form.add_error(None, unreadable)
    found = _search(served, form, request.GET.get("before")) if form.is_valid() else None
    may_undo = rights.may(request, name, "undo")
    return page(request, "history", "History", name=name, form=form, found=found, may_undo=may_undo)


@require_POST
def undo(request: HttpRequest, name: str) -> HttpResponse:
    def say(done: Undo) -> str:
        return f"Undid event {done.undone[0].position}, {done.undone[0].operation}."

    position, force = request.POST.get("position", ""), "force" in request.POST
    attempt(request, name, "undo", say, position=position, force=force)
    query = request.GET.copy()
    query["store"] = name
    return redirect(f"{reverse('admin:history')}?{query.urlencode()}")


def _search(served: ServedStore, form: HistoryFilter, before: str | None) -> events.Page | None:
    given = {**form.cleaned_data, "store": None, "before": before}
    given["heartbeats"] = given["operation_name"] == "heartbeat"
    filters = {name: value for name, value in given.items() if value}
    try:
        return events.search(served.store, **filters) if filters else events.latest(served)
    except TaskError as error:
        form.add_error(None, error.message)
        return None
