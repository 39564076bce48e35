"""Errors as HTTP responses."""

import msgspec
from django.http import HttpResponse

from graphstore import TaskError
from taskweb.refusals import Refusal

# Any other code is a refusal by the graph's rules, which is a conflict with its present state.
STATUSES = {
    "invalid_arguments": 400,
    "task_not_found": 404,
    "task_storage_error": 500,
    "task_lock_timeout": 503,
}
HEADERS = {401: {"WWW-Authenticate": "Bearer"}, 503: {"Retry-After": "1"}}

TOO_LARGE = Refusal(413, "request_too_large", "A request may hold 16 MiB. Send less at a time.")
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
    status = error.status if isinstance(error, Refusal) else STATUSES.get(error.code, 409)
    return json_response(error.to_wire(), status)
