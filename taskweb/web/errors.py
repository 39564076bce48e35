"""Errors as HTTP responses."""

import msgspec
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from graphstore import TaskError
from taskweb.web.refusals import HEADERS, Refusal

# Any other code is a refusal by the graph's rules, which is a conflict with its present state.
STATUSES = {
    "invalid_arguments": 400,
    "forbidden": 403,
    "task_not_found": 404,
    "task_storage_error": 500,
    "task_lock_timeout": 503,
}

TOO_LARGE = Refusal(413, "request_too_large", "A request may hold 16 MiB. Send less at a time.")
DATABASE_AWAY = Refusal(
    503, "database_unavailable", "The server cannot reach its database. Try again shortly."
)
CSRF_FAILED = Refusal(
    403,
    "csrf_failed",
    "The request did not come from a current Taskweb page. Reload the page and try again.",
)


def json_response(value: object, status: int = 200) -> HttpResponse:
    body = msgspec.json.encode(value)
    headers = {"Content-Length": len(body), **HEADERS.get(status, {})}
    return HttpResponse(body, "application/json", status, headers=headers)


def error_response(error: Refusal | TaskError) -> HttpResponse:
    return json_response(error.to_wire(), status_of(error))


def refuse(request: HttpRequest, refusal: Refusal) -> HttpResponse:
    """As JSON under /api/, and as a page anywhere else."""
    if request.path.startswith("/api/"):
        return error_response(refusal)
    return render(None, "refusal.html", {"refusal": refusal}, status=refusal.status)


def status_of(error: Refusal | TaskError) -> int:
    if isinstance(error, Refusal):
        return error.status
    away = error.details.get("errno") == "ECONNRESET"
    return 503 if away else STATUSES.get(error.code, 409)
