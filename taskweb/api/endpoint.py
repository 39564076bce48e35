"""What every API view shares: the method, the login, CSRF, and JSON in and out."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from functools import wraps
from typing import Any

import msgspec
from django.core.exceptions import RequestDataTooBig
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.middleware.csrf import CsrfViewMiddleware
from django.views.decorators.csrf import csrf_exempt

from graphstore import TaskError
from taskweb.accounts import access, credentials
from taskweb.web import compression
from taskweb.web.errors import CSRF_FAILED, TOO_LARGE, error_response, json_response, status_of
from taskweb.web.refusals import Refusal

View = Callable[..., Awaitable[Any]]

logger = logging.getLogger(__name__)


class ApiRequest(HttpRequest):
    """A request that `endpoint` has let in. The class serves only as an annotation."""

    caller: access.Caller
    credential: credentials.Credential


def endpoint(method: str) -> Callable[[View], Callable[..., Any]]:
    """Make a view of a coroutine that returns a value for JSON, or a response of its own.

    A long value is compressed, so a view whose reply holds a secret makes its own response.
    """

    def decorate(view: View) -> Callable[..., Any]:
        @csrf_exempt  # `_admit` checks CSRF, and only for cookies.
        @wraps(view)
        async def respond(request: ApiRequest, **path: str) -> HttpResponseBase:
            if request.method != method:
                return _wrong_method(method)
            try:
                await _admit(request)
                result = await view(request, **path)
            except (Refusal, TaskError) as error:
                if status_of(error) >= 500:
                    logger.error("%r failed: %s", request.path, error)
                return error_response(error)
            if isinstance(result, HttpResponseBase):
                return result
            response = json_response(result)
            if not compression.applies(request, response):
                return response
            return await asyncio.to_thread(compression.compress, request, response)

        return respond

    return decorate


def json_body(request: HttpRequest) -> dict[str, Any]:
    try:
        return msgspec.json.decode(request.body or b"{}", type=dict[str, Any])
    except RequestDataTooBig:
        raise TOO_LARGE.with_traceback(None) from None
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        message = f"The body must be a JSON object of arguments: {error}"
        raise Refusal(400, "invalid_arguments", message) from None


def text_header(request: HttpRequest, name: str) -> str | None:
    """A header's value as UTF-8, which is what shells and clients send. Django reads Latin-1.

    The name is as in `META`, because building `request.headers` would copy every header again.
    """
    value: str = request.META.get(name, "")
    return value.encode("latin-1").decode(errors="replace").strip() or None


async def _admit(request: ApiRequest) -> None:
    authorization = request.META.get("HTTP_AUTHORIZATION", "")
    credential = credentials.presented(authorization, request.META.get("HTTP_COOKIE", ""))
    request.caller = access.logged_in(await credential.acaller() if credential else None)
    assert credential is not None
    request.credential = credential
    if isinstance(credential, credentials.Cookie) and not _passes_csrf(request):
        raise CSRF_FAILED.with_traceback(None)


def _passes_csrf(request: HttpRequest) -> bool:
    def view(request: HttpRequest) -> HttpResponse:
        return HttpResponse()

    return CsrfViewMiddleware(view).process_view(request, view, (), {}) is None


def _wrong_method(allowed: str) -> HttpResponse:
    response = error_response(Refusal(405, "method_not_allowed", f"Use {allowed} here."))
    response["Allow"] = allowed
    return response
