"""What a client presents, a token or a session cookie, and whom that stands for right now."""

import asyncio
import sqlite3
import threading
from abc import ABC, abstractmethod
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field

from django.conf import settings
from django.contrib import auth
from django.contrib.auth.models import User
from django.contrib.sessions.backends.db import SessionStore
from django.db import InterfaceError, OperationalError, connection
from django.http import HttpRequest
from django.http.cookie import parse_cookie

from taskweb.accounts.access import Caller
from taskweb.accounts.models import digest_of
from taskweb.accounts.tokens import from_sqlite, holder_of
from taskweb.config import deployment
from taskweb.web.errors import DATABASE_AWAY

# The session's note of the token that opened it, so that it ends when the token does.
OPENED_BY = "taskweb_token"

# Lookups have one thread and one lasting connection, so no store's lock can hold them up.
_lookups = ThreadPoolExecutor(1, thread_name_prefix="accounts")
_queued: dict[tuple["Credential", bool], Future[Caller | None]] = {}
_queueing = threading.Lock()


class Credential(ABC):
    @abstractmethod
    def caller(self, *, used: bool = True) -> Caller | None:
        """Ask the database. A check that the client did not cause passes `used=False`."""

    async def acaller(self, *, used: bool = True) -> Caller | None:
        """Raises a 503 `Refusal` while the database is away.

        Requests share a lookup only until it starts, so no answer is older than its request.
        """
        with _queueing:
            if (self, used) not in _queued:
                _queued[self, used] = _lookups.submit(self._look_up, used)
            lookup = _queued[self, used]
        return await asyncio.shield(asyncio.wrap_future(lookup))

    def _look_up(self, used: bool) -> Caller | None:
        with _queueing:
            del _queued[self, used]
        for _ in range(2):  # The database may have dropped the lasting connection.
            try:
                return self.caller(used=used)
            except (OperationalError, InterfaceError):
                connection.close()
        raise DATABASE_AWAY.with_traceback(None)


@dataclass(frozen=True)
class Bearer(Credential):
    digest: str = field(repr=False)

    def caller(self, *, used: bool = True) -> Caller | None:
        return holder_of(self.digest, used=used)

    async def acaller(self, *, used: bool = True) -> Caller | None:
        """SQLite answers in a tenth of the time that it takes to ask another thread."""
        if deployment.shares_database():
            return await super().acaller(used=used)
        try:
            return holder_of(self.digest, used=used, query=from_sqlite)
        except sqlite3.OperationalError:
            raise DATABASE_AWAY.with_traceback(None) from None


@dataclass(frozen=True)
class Cookie(Credential):
    session_key: str = field(repr=False)

    def caller(self, *, used: bool = True) -> Caller | None:
        request = HttpRequest()
        request.session = SessionStore(self.session_key)
        request.user = auth.get_user(request)
        return session_caller(request)


def bearer(authorization: str | None) -> Bearer | None:
    scheme, _, secret = (authorization or "").partition(" ")
    return Bearer(digest_of(secret.strip())) if scheme.lower() == "bearer" else None


def presented(authorization: str, cookies: str) -> Credential | None:
    """The credential in these two headers. A token wins over a cookie."""
    if token := bearer(authorization):
        return token
    session_key = parse_cookie(cookies).get(settings.SESSION_COOKIE_NAME)
    return Cookie(session_key) if session_key else None


def session_caller(request: HttpRequest) -> Caller | None:
    if not isinstance(request.user, User):
        return None
    if OPENED_BY in request.session:
        caller = Bearer(request.session[OPENED_BY]).caller(used=False)
        return caller if caller and caller.name == request.user.username else None
    return Caller.of(request.user)
