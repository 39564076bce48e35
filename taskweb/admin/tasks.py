"""The task list, over the mirror table."""

from typing import Any, cast

from django.contrib import admin, messages
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.urls import URLPattern, path
from django.utils.text import Truncator

from graphstore import TaskError
from graphstore.display import search
from graphstore.task import Look
from taskweb.admin import actions, confirmation, filters, mirror, rights
from taskweb.admin.action_table import ACTIONS
from taskweb.admin.editing import TaskEditing
from taskweb.admin.models import Task, storable_text, store_key, task_key
from taskweb.admin.templatetags.taskweb_admin import ago, badge

SUGGESTIONS = 20
MOST_WORDS = 20


class TaskAdmin(filters.OfferedFiltersOnly, TaskEditing):
    list_display = ("number", "title", "look", "owner", "priority", "waits", "where", "updated")
    list_display_links = ("title",)
    list_filter = (
        filters.StoreFilter,
        filters.StateFilter,
        filters.OwnerFilter,
        filters.PhaseFilter,
        filters.LabelFilter,
    )
    offered_lookups = tuple(str(kind.parameter_name) for kind in list_filter)
    list_per_page = 50
    ordering = ("-updated_at", "-rank")
    search_fields = ("text",)
    search_help_text = "An id, or words from the subject, description, notes, labels or owner."
    show_facets = admin.ShowFacets.NEVER
    show_full_result_count = False

    @admin.display(description="id", ordering="rank")
    def number(self, task: Task) -> str:
        return Truncator(task.task_id).chars(14)

    @admin.display(description="subject", ordering="subject")
    def title(self, task: Task) -> str:
        return Truncator(task.subject).chars(120)

    @admin.display(description="state", ordering="state")
    def look(self, task: Task) -> str:
        return badge(cast(Look, task.attention or task.state))

    @admin.display(description="waits for")
    def waits(self, task: Task) -> str:
        return Truncator(task.waiting_on).chars(16)

    @admin.display(description="store", ordering="store")
    def where(self, task: Task) -> str:
        return Truncator(task.store_name).chars(20)

    @admin.display(ordering="updated_at")
    def updated(self, task: Task) -> str:
        return ago(task.updated_at)

    def get_urls(self) -> list[URLPattern]:
        suggest = self.admin_site.admin_view(self.suggest_view)
        return [path("suggest/", suggest, name="tasks_task_suggest"), *super().get_urls()]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Task]:
        keys = [store_key(served) for served in filters.chosen_stores(request)]
        return Task.objects.filter(store__in=keys).defer("text").order_by(*self.ordering)

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Task], search_term: str
    ) -> tuple[QuerySet[Task], bool]:
        for word, task_id in search.terms(search_term)[:MOST_WORDS]:
            found = Q(text__contains=word) | Q(task_id__iexact=task_id)
            found |= Q(task_id__iendswith=f"-{task_id}") | Q(task_id__iendswith=f"_{task_id}")
            if len(task_id) == search.SHORT_ID:
                found |= Q(task_id__istartswith=task_id)
            queryset = queryset.filter(found)
        return queryset, False

    def get_actions(self, request: HttpRequest) -> dict[str, Any]:
        return {
            name: (actions.handler(action), name, f"{action.verb} selected tasks")
            for name, action in ACTIONS.items()
            if rights.stores_for(request, action.operation)
        }

    def changelist_view(
        self, request: HttpRequest, extra_context: dict[str, Any] | None = None
    ) -> HttpResponse:
        if confirmation.FIELD in request.POST:
            action = ACTIONS.get(request.POST.get("action", ""))
            return actions.respond_to_confirmation(action, request) or redirect(
                request.get_full_path()
            )
        filters.note_unlisted_stores(request)
        problems = {}
        for served in filters.chosen_stores(request):
            try:
                problems[served.name] = mirror.sync(served)
            except TaskError as error:
                messages.error(request, f"The rows of {served.name} are out of date. {error}")
        return super().changelist_view(request, {"title": "Tasks", "problems": problems})

    def suggest_view(self, request: HttpRequest) -> HttpResponse:
        """Tasks of one store for a picker, in select2's format. An exact id comes first."""
        term = storable_text(request.GET.get("term", "").strip())
        served = rights.served(request, request.GET.get("store", ""))
        mirror.sync(served)
        itself = storable_text(request.GET.get("except", ""))
        rows = self.get_queryset(request).exclude(task_id=itself)
        exact = rows.filter(key=task_key(store_key(served), term.removeprefix("#")))
        matches, _ = self.get_search_results(request, rows, term)
        found = dict.fromkeys([*exact, *matches[:SUGGESTIONS]])
        return JsonResponse({"results": [{"id": t.task_id, "text": str(t)} for t in found]})
