from django.conf import settings
from django.contrib import auth
from django.contrib.sessions import middleware as sessions
from django.db import OperationalError
from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin

from taskweb.accounts.access import Caller
from taskweb.accounts.credentials import session_caller
from taskweb.web.errors import DATABASE_AWAY, refuse


class CallerRequest(HttpRequest):
    """A request after CallerMiddleware. The class serves only as an annotation."""

    caller: Caller | None


class SessionMiddleware(sessions.SessionMiddleware):
    """Only a POST, such as a logout, deletes the browser's cookie.

    Django deletes it whenever a request names a session that has ended. A request that was under
    way during a login would then delete the new session's cookie.
    """

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        response = super().process_response(request, response)
        if request.method != "POST" and request.session.is_empty():
            response.cookies.pop(settings.SESSION_COOKIE_NAME, None)
        return response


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
