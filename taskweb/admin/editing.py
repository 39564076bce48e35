"""One task's pages. They read and write the store itself, and need no row in the mirror.

Django's own views would wait for the store's lock inside a database transaction, and so keep
everyone from logging in.
"""

from typing import Any
from urllib.parse import urlencode

from django.contrib import admin, messages
from django.contrib.admin.helpers import AdminErrorList, AdminForm
from django.contrib.admin.utils import unquote
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.urls import reverse

from graphstore.display.allowed_actions import allows
from graphstore.results import TaskView
from taskweb.accounts import access
from taskweb.admin import actions, rights
from taskweb.admin.action_table import ACTIONS
from taskweb.admin.confirmation import SelectedTask
from taskweb.admin.forms import AddForm, EditForm, TaskForm
from taskweb.admin.models import Task, split_key, store_key
from taskweb.admin.pages import latest_diff, task_list_url

SECTIONS = {
    None: ("store", "subject", "description"),
    "Place in the plan": ("blocked_by", "parent", "priority", "hold", "not_before"),
    "Details": ("labels", "phase", "metadata", "note", "version", "shown"),
}


class TaskEditing(admin.ModelAdmin):  # type: ignore[type-arg]
    def has_module_permission(self, request: HttpRequest) -> bool:
        return True

    def has_view_permission(self, request: HttpRequest, obj: Task | None = None) -> bool:
        return True  # of the user's own stores: every way in goes through `rights`

    def has_add_permission(self, request: HttpRequest) -> bool:
        return bool(rights.stores_for(request, "create_task"))

    def has_change_permission(self, request: HttpRequest, obj: Task | None = None) -> bool:
        return _may(request, obj, "update_task") and not (obj and obj.state == "invalid")

    def has_delete_permission(self, request: HttpRequest, obj: Task | None = None) -> bool:
        return _may(request, obj, "delete_task")

    def add_view(self, request: HttpRequest, *_: Any, **__: Any) -> HttpResponse:
        stores = rights.stores_for(request, "create_task")
        if (main := access.main_store(stores)) is None:
            raise PermissionDenied
        names = [served.name for served in stores]
        came_from = QueryDict(request.GET.get("_changelist_filters", ""))
        wanted = request.GET.get("store") or came_from.get("store")
        form = AddForm(request, names, wanted if wanted and wanted in names else main.name)
        if task := form.save():
            return self.response_add(request, _row(request, form.store_name, task))
        return self._show(request, form, None, {"title": "Add task"})

    def change_view(self, request: HttpRequest, object_id: str, *_: Any, **__: Any) -> HttpResponse:
        row, task = _find(request, object_id)
        editable = self.has_change_permission(request, row) and not (task.archived or task.gone)
        if request.method == "POST" and not editable:
            raise PermissionDenied
        form = EditForm(request, row.store_name, task, editable)
        if saved := form.save():
            row = _row(request, row.store_name, saved)
            if "action" in request.POST:
                return _act_after_saving(
                    request, form, SelectedTask(row.key, row.store_name, saved)
                )
            return self.response_change(request, row)
        offered = [
            action
            for action in ACTIONS.values()
            if editable and action is not ACTIONS["delete_selected"]  # Django has a link for that.
            if allows(task, action.name, rights.caller_of(request).name)
            if _may(request, row, action.operation)
        ]
        context = {"title": str(row), "task": task, "offered": offered, "editable": editable}
        context["diff"] = latest_diff(request, row.store_name, task.id)
        context["unreadable"] = rights.served(request, row.store_name).summary().unreadable
        return self._show(request, form, row, context)

    def delete_view(self, request: HttpRequest, object_id: str, *_: Any, **__: Any) -> HttpResponse:
        row, task = _find(request, object_id)
        if not self.has_delete_permission(request, row):
            raise PermissionDenied
        chosen = [SelectedTask(row.key, row.store_name, task)]
        question = actions.respond(ACTIONS["delete_selected"], request, chosen)
        return question or redirect(task_list_url(request))

    def history_view(
        self, request: HttpRequest, object_id: str, *_: Any, **__: Any
    ) -> HttpResponse:
        row, task = _find(request, object_id)
        query = urlencode({"store": row.store_name, "task_id": task.id})
        return redirect(f"{reverse('admin:history')}?{query}")

    def _show(
        self, request: HttpRequest, form: TaskForm, row: Task | None, more: dict[str, Any]
    ) -> HttpResponse:
        sections: Any = [
            (title, {"fields": [name for name in names if name in form.fields]})
            for title, names in SECTIONS.items()
        ]
        context = {
            **self.admin_site.each_context(request),
            "adminform": AdminForm(form, sections, {}),  # type: ignore[arg-type]
            "errors": AdminErrorList(form, []),  # type: ignore[arg-type]
            "media": self.media + form.media,
            "original": row,
            "inline_admin_formsets": [],
            "is_popup": False,
            **more,
        }
        return self.render_change_form(request, context, add=not row, change=bool(row), obj=row)


def _act_after_saving(request: HttpRequest, form: EditForm, saved: SelectedTask) -> HttpResponse:
    """An action's button sends the form, so that the edits beside it are kept."""
    if form.edited or form.cleaned_data["note"]:
        messages.success(request, f"Saved your changes to task {saved.task.id}.")
    action = actions.permitted(ACTIONS.get(request.POST["action"]), request)
    return actions.respond(action, request, [saved]) or redirect(task_list_url(request))


def _may(request: HttpRequest, task: Task | None, operation: str) -> bool:
    if task is None:
        return bool(rights.stores_for(request, operation))
    return rights.may(request, task.store_name, operation)


def _row(request: HttpRequest, store: str, task: TaskView) -> Task:
    return Task(**Task.cells(store_key(rights.served(request, store)), task))


def _find(request: HttpRequest, object_id: str) -> tuple[Task, TaskView]:
    key = unquote(object_id)
    store, task_id = split_key(key)
    client = rights.open_store(request, store)
    client.get_summary()  # It catches up even where a damaged file makes `get_task` refuse.
    task = next(iter(client.recall([task_id])), None) or client.get_task(task_id)
    row = _row(request, store, task)
    if row.key != key:  # A link to another store that once had this name.
        raise Http404
    return row, task
