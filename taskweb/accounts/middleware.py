from collections.abc import Callable

from django.contrib import auth
from django.db import OperationalError
from django.http import HttpRequest, HttpResponse

from taskweb.accounts.access import Caller
from taskweb.accounts.credentials import session_caller
from taskweb.web.errors import DATABASE_AWAY, refuse


class CallerRequest(HttpRequest):
    """A request after CallerMiddleware. The class serves only as an annotation."""

    caller: Caller | None


class CallerMiddleware:
    """Sets `request.caller`, and ends a session whose token has been revoked.

    It is synchronous and innermost, so Django runs the whole chain in one thread. Otherwise each
    middleware would pass the request between threads four times.
    """

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: CallerRequest) -> HttpResponse:
        try:
            request.caller = session_caller(request)
        except OperationalError:
            return refuse(request, DATABASE_AWAY)
        if request.caller is None and request.user.is_authenticated:
            auth.logout(request)
        return self.get_response(request)
