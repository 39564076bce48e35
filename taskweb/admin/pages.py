"""What the admin's own pages, which have no model behind them, have in common."""

from collections.abc import Callable
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.urls import reverse

from graphstore import TaskError
from graphstore.records.attempts import Diff
from taskweb.admin import rights


def page(request: HttpRequest, template: str, title: str, **context: Any) -> HttpResponse:
    """`Site.admin_view` adds the context that every admin page has."""
    return TemplateResponse(request, f"admin/{template}.html", {"title": title, **context})


def task_list_url(request: HttpRequest) -> str:
    """The task list, filtered as it was when the user left it."""
    url = reverse("admin:tasks_task_changelist")
    on_list = request.path == url
    query = request.GET.urlencode() if on_list else request.GET.get("_changelist_filters")
    return f"{url}?{query}" if query else url


def selects_across(request: HttpRequest) -> bool:
    """After "Select all", Django runs the filter again, and it may find rows that nobody saw."""
    return bool(forms.BooleanField().to_python(request.POST.get("select_across")))


def latest_diff(request: HttpRequest, store: str, task_id: str) -> Diff | None:
    try:
        return rights.open_store(request, store, "get_changes").get_changes(task_id)
    except TaskError as error:
        if error.code != "task_invalid_state":  # That one says that no attempt has a diff.
            messages.error(request, f"The changes cannot be read. {error.message}")
        return None


def attempt(
    request: HttpRequest, store: str, operation: str, say: Callable[[Any], str], /, **arguments: Any
) -> None:
    """Run an operation, and leave the outcome as a message for the next page."""
    try:
        messages.success(request, say(rights.run(request, store, operation, **arguments)))
    except TaskError as error:
        messages.error(request, error.message)
