"""Carries what a confirmation page showed to its POST, so that it acts on nothing else."""

from collections.abc import Iterable
from typing import NamedTuple

import msgspec
from django.http import HttpRequest

from graphstore.results import TaskView
from taskweb.admin import rights
from taskweb.admin.models import fingerprint, split_key, store_key, task_key
from taskweb.web.refusals import Refusal

# One field for all the tasks, because Django takes at most 1,000 fields from a form.
FIELD = "confirmed"
UNREADABLE = Refusal(400, "invalid_arguments", "That confirmation is damaged. Open the list anew.")


class SelectedTask(NamedTuple):
    key: str
    store: str
    task: TaskView


def encode(selection: Iterable[SelectedTask]) -> str:
    return msgspec.json.encode({each.key: _digest_of(each.task) for each in selection}).decode()


def load(request: HttpRequest, keys: Iterable[str]) -> list[SelectedTask]:
    """Those of these tasks that exist, as their stores have them now."""
    ids: dict[str, list[str]] = {}
    for name, task_id in map(split_key, wanted := dict.fromkeys(keys)):
        ids.setdefault(name, []).append(task_id)
    found = {}
    for name, task_ids in ids.items():
        served = rights.served(request, name)
        served.store.get_summary()  # It makes the store catch up.
        prefix = store_key(served)
        for task in served.store.recall(task_ids):
            key = task_key(prefix, task.id)
            found[key] = SelectedTask(key, name, task)
    return [found[key] for key in wanted if key in found]


def confirmed_tasks(request: HttpRequest) -> tuple[list[SelectedTask], list[str]]:
    """The tasks that are still as they were shown, and a refusal for each of the others."""
    try:
        shown = msgspec.json.decode(request.POST[FIELD], type=dict[str, str])
    except msgspec.DecodeError:
        raise UNREADABLE.with_traceback(None) from None
    current = {each.key: each for each in load(request, shown)}
    unchanged, refusals = [], []
    for key in shown:
        if key in current and _digest_of(current[key].task) == shown[key]:
            unchanged.append(current[key])
        else:
            store, task_id = split_key(key)
            fate = "changed, and was left alone" if key in current else "gone"
            refusals.append(f"In {store}: Since you were asked, task {task_id} has {fate}.")
    return unchanged, refusals


def _digest_of(task: TaskView) -> str:
    """What a decision rests on. Heartbeats, notes and a blocker's completion leave it alone."""
    holder = task.owner, task.started_at, task.stale
    return fingerprint([task.subject, task.status, holder, task.request, task.work])
