"""Keeping a write's reply, so that a retry with the same idempotency key gets it again."""

from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar

import msgspec
from msgspec import Struct
from msgspec.structs import asdict, replace

from graphstore.history import StoredReply
from graphstore.history.entry import decrypt_token, encrypt_token
from graphstore.operations.briefing import brief
from graphstore.operations.definition import Invocation, reused_key_error
from graphstore.operations.history import as_of
from graphstore.results import TaskView
from graphstore.transaction import Transaction

R = TypeVar("R")

LONG_VIEW_BYTES = 1_000
LONG_FIELD_BYTES = 100


def keep(call: Invocation[R], txn: Transaction, result: R, position: int) -> StoredReply | None:
    """What to store with the commit. History has the tasks, so their long fields are left out."""
    if call.key is None:
        return None
    omitted: list[tuple[str, ...]] = []

    def shorten(view: TaskView) -> TaskView:
        omitted.append(names := _long_fields(txn, view))
        blanks: dict[str, Any] = {name: type(getattr(view, name))() for name in names}
        if view.claim:
            blanks["claim"] = encrypt_token(view.claim, call.secret, txn.now, view.id)
        return replace(view, **blanks)

    text = msgspec.json.encode(_with_views(result, shorten)).decode()
    left_out = tuple(omitted) if any(omitted) else ()
    return StoredReply(call.key, call.fingerprint(), text, txn.now, position, left_out)


def replay(call: Invocation[R], txn: Transaction, reply: StoredReply) -> R:
    if reply.request != call.fingerprint():
        raise reused_key_error()
    omitted = iter(reply.omitted)
    then = cache(lambda: as_of(txn, max(reply.position or 0, txn.history.begins)))

    def restore(view: TaskView) -> TaskView:
        if view.claim:
            view = replace(view, claim=decrypt_token(view.claim, call.secret, reply.time, view.id))
        if not (names := next(omitted, ())):
            return view
        if (whole := _in_full(then(), view)) is None:  # the task has left the history since
            return replace(view, clipped=True)
        return replace(view, **{name: getattr(whole, name) for name in names})

    result: R = _with_views(msgspec.json.decode(reply.result, type=call.operation.result), restore)
    return result


def _long_fields(txn: Transaction, view: TaskView) -> tuple[str, ...]:
    if len(msgspec.json.encode(view)) <= LONG_VIEW_BYTES or not (whole := _in_full(txn, view)):
        return ()
    return tuple(
        name
        for name, value in asdict(view).items()
        if isinstance(value, str | tuple | dict) and name not in ("id", "claim")
        if len(msgspec.json.encode(value)) > LONG_FIELD_BYTES and value == getattr(whole, name)
    )


def _in_full(txn: Transaction, view: TaskView) -> TaskView | None:
    if view.id not in txn.graph.tasks:
        return None
    return brief(txn, view.id, view.claim) if view.claim else txn.views.detail(view.id)


def _with_views(value: Any, change: Callable[[TaskView], TaskView]) -> Any:
    """A result with each of its tasks changed, always in the same order."""
    if isinstance(value, TaskView):
        return change(value)
    if isinstance(value, list):
        return [_with_views(item, change) for item in value]
    if isinstance(value, Struct):
        return replace(value, **{name: _with_views(v, change) for name, v in asdict(value).items()})
    return value
