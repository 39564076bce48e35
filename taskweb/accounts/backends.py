"""Password checks that slow down after repeated failures, whichever form asks."""

import math
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.contrib.auth.backends import ModelBackend
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Count, Max, QuerySet
from django.http import HttpRequest
from django.utils import timezone

from taskweb.accounts.models import LoginFailure

REMEMBERED = timedelta(hours=1)
FREE_TRIES_PER_USER = 5
FREE_TRIES_PER_ADDRESS = 25
FIRST_WAIT_SECONDS = 10
LONGEST_WAIT_SECONDS = 300
SLOWED = "slowed"


class SlowedBackend(ModelBackend):
    def authenticate(
        self,
        request: HttpRequest | None,
        username: str | None = None,
        password: str | None = None,
        **kwargs: Any,
    ) -> Any:
        _admit((username or "")[:150], _address(request) if request else "")
        user = super().authenticate(request, username, password, **kwargs)
        if user is not None:
            LoginFailure.objects.filter(username=username).delete()
        return user


def _address(request: HttpRequest) -> str:
    """Behind a proxy, only the last forwarded address counts. The client can make up the rest."""
    forwarded = request.headers.get("X-Forwarded-For", "") if settings.TASKWEB_PUBLIC_URL else ""
    return (forwarded.rpartition(",")[2].strip() or request.META.get("REMOTE_ADDR", ""))[:64]


@transaction.atomic
def _admit(username: str, address: str) -> None:
    """Count the try as a failure before checking it, so that parallel tries gain nothing."""
    failures = LoginFailure.objects
    failures.filter(time__lt=timezone.now() - REMEMBERED).delete()
    wait = max(
        _seconds_left(failures.filter(username=username), FREE_TRIES_PER_USER),
        _seconds_left(failures.filter(address=address), FREE_TRIES_PER_ADDRESS),
    )
    if wait > 0:
        message = "Too many failed logins. Try again in %(seconds)d seconds."
        raise ValidationError(message, code=SLOWED, params={"seconds": wait})
    failures.create(username=username, address=address)


def _seconds_left(failures: QuerySet[LoginFailure], free_tries: int) -> int:
    recent = failures.aggregate(count=Count("pk"), last=Max("time"))
    if recent["count"] < free_tries:
        return 0
    wait: int = min(FIRST_WAIT_SECONDS * 2 ** (recent["count"] - free_tries), LONGEST_WAIT_SECONDS)
    waited: timedelta = timezone.now() - recent["last"]
    return math.ceil(wait - waited.total_seconds())
