"""The HTML pages. The dashboard is one template, which carries the tasks with it."""

from typing import Any

import msgspec
from django.contrib.auth.views import redirect_to_login
from django.db import DatabaseError, connection
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.middleware.csrf import get_token
from django.shortcuts import render
from django.utils.safestring import SafeString
from django.views.decorators.http import require_safe

from taskweb import static_files
from taskweb.accounts import access
from taskweb.accounts.middleware import CallerRequest
from taskweb.api import home
from taskweb.api.views import store_entry
from taskweb.stores import ServedStore, registry
from taskweb.threads import threads
from taskweb.web.compression import compress
from taskweb.web.errors import CSRF_FAILED, refuse
from taskweb.web.refusals import Refusal


@require_safe
def dashboard(
    request: CallerRequest, store: str | None = None, task_id: str | None = None
) -> HttpResponse:
    if request.caller is None:
        return redirect_to_login(request.get_full_path())
    if store is None:  # `/` lists the stores, unless there is only one to look at.
        shown = [] if "all" in request.GET else access.visible(request.caller)
        current = shown[0] if len(shown) == 1 else None
    else:
        if registry.get(store) is None:
            registry.refresh()
        try:
            current = access.authorize(request.caller, store)
        except Refusal as refusal:
            return refuse(request, refusal)
    snapshot = current.follow().snapshot() if current else []
    boot = _boot(request.caller, current)
    has_password = request.user.is_authenticated and request.user.has_usable_password()
    boot.update(has_password=has_password, csrf_token=get_token(request))
    context: dict[str, Any] = {"boot": boot, "snapshot": map(_as_script, snapshot)}
    context["bundled"] = static_files.bundle_is_current()
    # The page repeats nothing from the request, and Django masks the CSRF token anew each time.
    return compress(request, render(request, "app.html", context))


def _as_script(json: str) -> SafeString:
    """Only `<` can end a script element, and JSON has it only in strings."""
    return SafeString(json.replace("<", "\\u003c"))


def _boot(caller: access.Caller, current: ServedStore | None) -> dict[str, Any]:
    """A store's page carries that store alone, however many are served."""
    entry = store_entry(caller, current) if current else None
    return {
        "store": entry and entry.name,
        "stores": msgspec.to_builtins([entry] if entry else []),
        "home": None if current else msgspec.to_builtins(home.overview(caller)),
        "command": home.command_for(caller, current),
        "user": caller.name,
        "can_edit": bool(entry and entry.can_edit),
        "can_administer": bool(entry and entry.can_administer),
        "is_staff": caller.is_staff,
        "read_only": registry.read_only,
    }


@require_safe
def healthz(request: HttpRequest) -> HttpResponse:
    """A balancer or a supervisor asks this without a login, so the answer names no store."""
    checks = {
        "database": _database_answers(),
        "stores": registry.healthy(),
        "threads": threads.all_up(),
    }
    well = all(checks.values())
    return JsonResponse(
        {"status": "ok" if well else "failing", **checks}, status=200 if well else 503
    )


def _database_answers() -> bool:
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1 FROM django_migrations LIMIT 1")
    except DatabaseError:
        return False
    return True


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return refuse(request, Refusal(404, "not_found", "There is nothing at this address."))


def server_error(request: HttpRequest) -> HttpResponse:
    message = "The server hit an error. The terminal that runs it has the details."
    return refuse(request, Refusal(500, "server_error", message))


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    return refuse(request, CSRF_FAILED)
