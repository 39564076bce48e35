"""The task list's filters. Each draws its choices from the stores that the user may see."""

from collections.abc import Iterable
from typing import Any, get_args

from django.contrib import messages
from django.contrib.admin import ModelAdmin, SimpleListFilter
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.template.defaultfilters import pluralize

from graphstore.display.states import STATES, in_group
from graphstore.task import RequestKind
from taskweb.accounts import access
from taskweb.admin import rights
from taskweb.admin.models import Task, storable_text
from taskweb.stores import ServedStore

Choices = list[tuple[str, str]]


def chosen_stores(request: HttpRequest) -> list[ServedStore]:
    if chosen := request.GET.get("store"):
        return [served for served in rights.visible(request) if served.name == chosen]
    return access.most_recent(rights.visible(request))


def note_unlisted_stores(request: HttpRequest) -> None:
    left_out = len(rights.visible(request)) - len(chosen_stores(request))
    if left_out and not request.GET.get("store"):
        older = f"{left_out:,} older store{pluralize(left_out)}"
        messages.info(request, f"This list leaves out {older}. Open one from Stores.")


class OfferedFiltersOnly:
    """Django would take any lookup from the address, even a regular expression."""

    offered_lookups: tuple[str, ...] = ()

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        return lookup in self.offered_lookups


class _Filter(SimpleListFilter):
    def has_output(self) -> bool:
        """Django ignores a filter that it does not show, and would then list every task."""
        return bool(self.lookup_choices or self.value())

    def queryset(self, request: HttpRequest, queryset: QuerySet[Task]) -> QuerySet[Task]:
        value = self.value()
        return queryset.filter(self.condition(storable_text(value))) if value else queryset

    def condition(self, value: str) -> Q:
        raise NotImplementedError


class StoreFilter(_Filter):
    title = parameter_name = "store"

    def lookups(self, request: HttpRequest, model_admin: "ModelAdmin[Any]") -> Choices:
        stores = dict.fromkeys(access.most_recent(rights.visible(request)) + chosen_stores(request))
        return [(served.name, served.summary().title) for served in stores if len(stores) > 1]

    def condition(self, value: str) -> Q:
        return Q()  # The list is drawn from `chosen_stores` to begin with.


class StateFilter(_Filter):
    title = parameter_name = "state"

    def lookups(self, request: HttpRequest, model_admin: "ModelAdmin[Any]") -> Choices:
        states = [(look, info.word) for look, info in STATES.items()]
        return [("needs_a_person", "Needs a person"), ("unfinished", "Unfinished"), *states]

    def condition(self, value: str) -> Q:
        if value == "needs_a_person":
            return Q(attention__in=in_group("attention")) | Q(state__in=in_group("attention"))
        if value == "unfinished":
            return ~Q(state__in=in_group("finished"))
        # A task with a request is counted as that, and not under its state.
        return Q(attention=value) | (Q(state=value) & ~Q(attention__in=get_args(RequestKind)))


class _ColumnFilter(_Filter):
    """Offers every value in use. A long list keeps all but the first few folded."""

    template = "admin/tasks/task/filter.html"
    column: str

    def lookups(self, request: HttpRequest, model_admin: "ModelAdmin[Any]") -> Choices:
        rows = model_admin.get_queryset(request)
        cells = rows.order_by().values_list(self.column, flat=True).distinct()
        values = sorted(filter(None, set(self.values_in(cells))), key=str.casefold)
        return [(value, value) for value in values]

    def values_in(self, cells: Iterable[str]) -> Iterable[str]:
        return cells

    def condition(self, value: str) -> Q:
        return Q((self.column, value))


class OwnerFilter(_ColumnFilter):
    title = parameter_name = column = "owner"


class PhaseFilter(_ColumnFilter):
    title = parameter_name = column = "phase"


class LabelFilter(_ColumnFilter):
    title = parameter_name = "label"
    column = "labels"

    def values_in(self, cells: Iterable[str]) -> Iterable[str]:
        return (label for cell in cells for label in cell.split("\n"))

    def condition(self, value: str) -> Q:
        return Q(labels__contains=f"\n{value}\n")
