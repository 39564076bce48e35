from django.contrib import auth
from django.db import OperationalError
from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin

from taskweb.accounts.access import Caller
from taskweb.accounts.credentials import session_caller
from taskweb.web.errors import DATABASE_AWAY, refuse


class CallerRequest(HttpRequest):
    """A request after CallerMiddleware. The class serves only as an annotation."""

    caller: Caller | None


class CallerMiddleware(MiddlewareMixin):
    """Sets `request.caller`, and ends a session whose token has been revoked.

    It must stay async-capable. Otherwise a thread waits on the event loop for each request, and
    one that is in flight when the server stops keeps it from exiting.
    """

    def process_request(self, request: CallerRequest) -> HttpResponse | None:
        try:
            request.caller = session_caller(request)
        except OperationalError:
            return refuse(request, DATABASE_AWAY)
        if request.caller is None and request.user.is_authenticated:
            auth.logout(request)
        return None
