"""The admin site: who gets in, and which pages it has."""

from collections.abc import Callable
from functools import wraps
from typing import Any, cast

from django.contrib import admin
from django.contrib.admin.exceptions import DisallowedModelAdminLookup, DisallowedModelAdminToField
from django.contrib.auth.models import Group, User
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.response import TemplateResponse
from django.urls import URLPattern, URLResolver, path, reverse

from graphstore import TaskError
from taskweb.accounts.middleware import CallerRequest
from taskweb.accounts.models import Token
from taskweb.accounts.views import Login, Logout
from taskweb.admin import accounts, history, notifications, stores
from taskweb.admin.models import Task
from taskweb.admin.tasks import TaskAdmin
from taskweb.notifications.models import Delivery, Target
from taskweb.web.errors import status_of
from taskweb.web.refusals import Refusal

NOT_STAFF = Refusal(403, "forbidden", "The admin is for administrators, and users marked as staff.")
NOT_ALLOWED = Refusal(403, "forbidden", "Your role, or --read-only, does not allow that.")
NO_SUCH_FILTER = Refusal(400, "invalid_arguments", "This list has no such filter. Open it anew.")


class Site(admin.AdminSite):
    site_header = "Taskweb"
    site_title = "Taskweb admin"

    def has_permission(self, request: HttpRequest) -> bool:
        caller = cast(CallerRequest, request).caller
        return caller is not None and caller.is_staff

    def login(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        """The server's own login page: Django's would turn away administrators not marked staff."""
        outsider = request.user.is_authenticated and not self.has_permission(request)
        if outsider and request.method == "GET":
            return render(request, "refusal.html", {"refusal": NOT_STAFF}, status=403)
        return cast(HttpResponse, Login.as_view()(request))

    def logout(self, request: HttpRequest, extra_context: Any = None) -> TemplateResponse:
        return cast(TemplateResponse, Logout.as_view()(request))

    def index(self, request: HttpRequest, extra_context: Any = None) -> TemplateResponse:
        return cast(TemplateResponse, stores.store_list(request))

    def admin_view(self, view: Callable[..., Any], cacheable: bool = False) -> Any:
        @wraps(view)
        def explained(request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
            response = _respond(view, request, *args, **kwargs)
            context = getattr(response, "context_data", None)
            if context is not None and "available_apps" not in context:
                context.update(self.each_context(request))
            return response

        return super().admin_view(explained, cacheable)

    def get_urls(self) -> list[URLPattern | URLResolver]:
        pages: dict[str, tuple[Callable[..., Any], str]] = {
            "stores/": (stores.store_list, "stores"),
            "stores/<name>/": (stores.store_detail, "store"),
            "stores/<name>/snapshot/": (stores.snapshot, "store_snapshot"),
            "stores/<name>/restore/<point>/": (stores.restore, "store_restore"),
            "stores/<name>/restore-wiped/": (stores.restore_wiped, "store_restore_wiped"),
            "stores/<name>/doctor/": (stores.doctor, "store_doctor"),
            "stores/<name>/archive/": (stores.archive, "store_archive"),
            "stores/<name>/undo/": (history.undo, "store_undo"),
            "history/": (history.history, "history"),
        }
        own = [path(at, self.admin_view(view), name=name) for at, (view, name) in pages.items()]
        return [*own, *super().get_urls()]

    def get_app_list(self, request: HttpRequest, app_label: str | None = None) -> list[Any]:
        """Stores and history have no model, so Django would not list them."""
        if not self.has_permission(request):
            return []
        apps = {app["app_label"]: app for app in super().get_app_list(request)}
        plans, people = apps["tasks"], apps["accounts"]
        plans["models"] = [_entry("Stores"), *plans["models"], _entry("History")]
        people["name"] = "Access"
        people["models"][:0] = apps["auth"]["models"][::-1] if "auth" in apps else []
        sections = [plans, people]
        if messages := apps.get("notifications"):
            messages["models"].reverse()  # The targets come before their log.
            sections.append(messages)
        if app_label is None:
            return sections
        wanted = "accounts" if app_label == "auth" else app_label
        return [section for section in sections if section["app_label"] == wanted]


def _entry(name: str) -> dict[str, Any]:
    url = reverse(f"admin:{name.lower()}")
    return {"name": name, "object_name": name, "admin_url": url, "view_only": True}


def _respond(view: Callable[..., Any], request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
    """The view's response, or a page that says why there is none."""
    try:
        return view(request, *args, **kwargs)
    except PermissionDenied:
        refusal = NOT_ALLOWED
    except (DisallowedModelAdminLookup, DisallowedModelAdminToField):
        refusal = NO_SUCH_FILTER
    except Refusal as error:
        refusal = error
    except TaskError as error:
        refusal = Refusal(status_of(error), error.code, error.message)
    context = {"title": "That cannot be done", "refusal": refusal}
    return TemplateResponse(request, "admin/refusal.html", context, status=refusal.status)


site = Site()
site.register(Task, TaskAdmin)
site.register(User, accounts.UserAdmin)
site.register(Group, accounts.GroupAdmin)
site.register(Token, accounts.TokenAdmin)
site.register(Target, notifications.TargetAdmin)
site.register(Delivery, notifications.DeliveryAdmin)
