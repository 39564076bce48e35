"""What the page's panel shows of a task: the start of each long text, and the latest notes."""

import hashlib
from collections.abc import Collection, Sequence
from typing import Any

import msgspec
from msgspec.structs import replace

from graphstore import Store
from graphstore.results import Explanation, TaskView
from graphstore.task import Note
from taskweb.api.markdown import to_html

TEXT_LENGTH = 20_000  # This bounds the description, the result, the notes and the metadata, each.
MOST_NOTES = 50
MOST_CAUSES = 100


def detail(
    store: Store, task_id: str, at: str | None, whole: Collection[str], known: str | None
) -> dict[str, Any]:
    """`cut` names the parts that are cut, with their full sizes, and `whole` asks for them in full.

    The page asks again after any change to the store. If it still has what the panel would show,
    the digest that it gives as `known` is the whole answer.
    """
    explanation = store.inspect(task_id) if at is None else None
    task = explanation.task if explanation else store.task_at(task_id, at or "")
    task, cut = _shortened(task, whole)
    shown = {"task": task, "cut": cut, "explanation": _causes_and_effects(explanation, whole, cut)}
    digest = hashlib.blake2b(msgspec.json.encode(shown), digest_size=8).hexdigest()
    if digest == known:
        return {"digest": digest}
    html = {
        "description": to_html(task.description),
        "result": to_html(task.result),
        "notes": [to_html(note.text) for note in task.notes],
    }
    return shown | {"html": html, "digest": digest}


def _shortened(task: TaskView, whole: Collection[str]) -> tuple[TaskView, dict[str, int]]:
    short: dict[str, Any] = {
        "description": task.description and task.description[:TEXT_LENGTH],
        "result": task.result and task.result[:TEXT_LENGTH],
        "notes": _latest(task.notes),
        "metadata": task.metadata and _first_keys(task.metadata),
    }
    short = {k: v for k, v in short.items() if k not in whole and v != getattr(task, k)}
    sizes = {name: len(getattr(task, name)) for name in short}
    # The page has these from the feed, and a heartbeat moves the times.
    edges: dict[str, Any] = dict.fromkeys(("blocked_by", "waiting_on", "blocks"), ())
    return replace(task, **short, **edges, updated_at=None, lease_expires_at=None), sizes


def _latest(notes: Sequence[Note]) -> tuple[Note, ...]:
    kept, room = list[Note](), TEXT_LENGTH
    for note in reversed(notes[-MOST_NOTES:]):
        if (room := room - len(note.text) - len(note.author or "")) < 0:
            break
        kept.append(note)
    return tuple(reversed(kept))


def _first_keys(metadata: dict[str, Any]) -> dict[str, Any]:
    kept, room = {}, TEXT_LENGTH
    for key, value in metadata.items():
        if (size := len(msgspec.json.encode([key, value]))) <= room:
            kept[key], room = value, room - size
    return kept


def _causes_and_effects(
    explanation: Explanation | None, whole: Collection[str], cut: dict[str, int]
) -> dict[str, Any] | None:
    if explanation is None:
        return None
    causes = explanation.root_causes
    if len(causes) > MOST_CAUSES and "root_causes" not in whole:
        cut["root_causes"], causes = len(causes), causes[:MOST_CAUSES]
    return {"root_causes": causes, "downstream": explanation.downstream, "frees": explanation.frees}
