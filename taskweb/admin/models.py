import hashlib
from typing import Any

import msgspec
from django.db import models

from graphstore.display import search
from graphstore.results import TaskView
from graphstore.task import id_order
from taskweb.stores import ServedStore

SEPARATOR = "~"  # in no store's name
LARGEST = 2**63 - 1
INDEXED_BYTES = 2000  # PostgreSQL indexes no more


def store_key(served: ServedStore) -> str:
    """Two servers may share this database, and give one name to different stores."""
    place = hashlib.sha256(str(served.location).encode(errors="replace")).hexdigest()[:8]
    return f"{served.name}{SEPARATOR}{place}"


def task_key(store: str, task_id: str) -> str:
    return f"{store}{SEPARATOR}{task_id}"


def split_key(key: str) -> tuple[str, str]:
    """The store's name and the task's id."""
    return key.partition(SEPARATOR)[0], key.split(SEPARATOR, 2)[-1]


def fingerprint(value: object) -> str:
    return hashlib.blake2b(msgspec.json.encode(value), digest_size=8).hexdigest()


class Task(models.Model):
    """A copy of what the list searches, filters and sorts by. Any row may be deleted.

    Django takes the admin's addresses from the class's name, so it shares that with the store's.
    """

    key = models.TextField(primary_key=True)
    store = models.TextField()
    task_id = models.TextField("id")
    rank = models.TextField()  # It is in hex, which sorts alike under every collation.
    subject = models.TextField()
    state = models.TextField()
    attention = models.TextField()  # its look, where that is not its state
    owner = models.TextField()
    priority = models.BigIntegerField()
    phase = models.TextField()
    labels = models.TextField()  # each between two newlines
    waiting_on = models.TextField()
    updated_at = models.BigIntegerField()
    text = models.TextField()  # case-folded here, because SQLite folds only ASCII
    fingerprint = models.TextField()

    class Meta:
        default_permissions = ()
        indexes = (
            models.Index(fields=["store", "-updated_at", "-rank", "-key"], name="task_newest"),
            models.Index(fields=["store", "state"], name="task_state"),
            models.Index(fields=["store", "owner"], name="task_owner"),
            models.Index(fields=["store", "phase"], name="task_phase"),
            models.Index(fields=["store", "labels"], name="task_labels"),
        )

    def __str__(self) -> str:
        return f"#{self.task_id} {self.subject}"

    @staticmethod
    def cells(store: str, task: TaskView) -> dict[str, Any]:
        return {
            "key": task_key(store, task.id),
            "store": store,
            "task_id": task.id,
            "rank": id_order(task.id).encode().hex(),
            "subject": storable_text(task.subject),
            "state": task.state,
            "attention": "" if task.look == task.state else task.look,
            "owner": _indexed(task.owner or ""),
            "priority": _storable(task.priority),
            "phase": _indexed(task.phase or ""),
            "labels": _indexed("\n".join(("", *task.labels, ""))),
            "waiting_on": storable_text(", ".join(task.waiting_on[:10])),
            "updated_at": _storable(task.updated_at or 0),
            "text": storable_text(search.text_of(task)),
            "fingerprint": fingerprint(task),
        }

    @property
    def store_name(self) -> str:
        return self.store.partition(SEPARATOR)[0]


def storable_text(text: str) -> str:
    """PostgreSQL refuses a NUL, and SQLite stops searching at one."""
    return text.replace("\0", "\ufffd")


def _indexed(text: str) -> str:
    return storable_text(text).encode()[:INDEXED_BYTES].decode(errors="ignore")


def _storable(number: int) -> int:
    return max(min(number, LARGEST), -LARGEST)
