from typing import Self

import msgspec
from django.db import models
from django.utils import timezone

from graphstore.notices import NoticeCursor, NoticeKind
from taskweb.accounts.access import Grant
from taskweb.accounts.models import STORES_HELP, Role, check_store_patterns

DELIVERIES_KEPT = 200  # for each target

# Messages list them in this order.
EVENTS: dict[NoticeKind, str] = {
    "request": "A question, a permission or a review waits for a person",
    "failure": "A task fails or is aborted",
    "paused": "A run pauses",
    "stale": "An agent goes silent on its task",
    "stuck": "A task is stuck behind one that needs a person",
    "finished": "A plan is finished",
}


def every_event() -> list[NoticeKind]:
    return list(EVENTS)


class Target(models.Model):
    """Where messages go. Its URL and its signing secret are never shown once they are saved."""

    class Kind(models.TextChoices):
        APPRISE = "apprise", "Apprise URL: Slack, ntfy, e-mail and others"
        WEBHOOK = "webhook", "Signed JSON webhook"

    name = models.CharField(max_length=100, unique=True, help_text="Such as “Team chat”.")
    kind = models.CharField(max_length=10, choices=Kind, default=Kind.APPRISE)
    url = models.TextField(editable=False)
    signing_secret = models.CharField(max_length=100, editable=False, blank=True)
    service = models.TextField("sends to", editable=False)
    stores = models.TextField(blank=True, help_text=STORES_HELP)
    events = models.JSONField(default=every_event)
    enabled = models.BooleanField(
        default=True, help_text="What happens while this is off is not sent later."
    )
    # A store that has no cursor yet is read from this time on.
    listens_since = models.DateTimeField(default=timezone.now, editable=False)

    # Servers that share the database take turns by these two. Each turn raises the number.
    turn = models.BigIntegerField(default=0, editable=False)
    busy_until = models.DateTimeField(null=True, editable=False)
    failures = models.PositiveIntegerField(default=0, editable=False)  # in a row
    retry_at = models.DateTimeField(null=True, editable=False)

    positions: "models.Manager[StorePosition]"
    deliveries: "models.Manager[Delivery]"

    class Meta:
        ordering = ("name",)

    def __str__(self) -> str:
        return self.name

    def clean(self) -> None:
        check_store_patterns(self.stores)

    def covers(self, store: str) -> bool:
        return Grant.parse(Role.VIEWER, self.stores).covers(store)

    def log(self, summary: str, error: str | None) -> None:
        self.deliveries.create(summary=summary, error=error or "")
        older = self.deliveries.values_list("pk", flat=True)[DELIVERIES_KEPT:]
        Delivery.objects.filter(pk__in=list(older)).delete()


class StorePosition(models.Model):
    """How far a target has been told about a store. It moves only after a message has arrived."""

    target = models.ForeignKey(Target, models.CASCADE, related_name="positions")
    store = models.TextField()
    encoded_cursor = models.JSONField()
    files_changed_at = models.BigIntegerField()  # A dormant store is opened when this differs.

    class Meta:
        constraints = (models.UniqueConstraint(fields=("target", "store"), name="one_position"),)

    def __str__(self) -> str:
        return f"{self.target} in {self.store}"

    @property
    def cursor(self) -> NoticeCursor:
        return msgspec.convert(self.encoded_cursor, NoticeCursor)

    @classmethod
    def of(cls, target: Target, store: str, cursor: NoticeCursor, files_changed_at: int) -> Self:
        encoded = msgspec.to_builtins(cursor)
        return cls(
            target=target, store=store, encoded_cursor=encoded, files_changed_at=files_changed_at
        )


class Delivery(models.Model):
    """One attempt to send a message. It holds no task text and no part of the target's URL."""

    target = models.ForeignKey(Target, models.CASCADE, related_name="deliveries")
    time = models.DateTimeField(default=timezone.now)
    summary = models.TextField("message")
    error = models.TextField(blank=True)

    class Meta:
        verbose_name_plural = "deliveries"
        ordering = ("-pk",)

    def __str__(self) -> str:
        return f"{self.summary}, to {self.target}"
