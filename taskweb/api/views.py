"""Each view translates a request into one operation, and adds no rule of its own."""

import asyncio
from typing import Any

import msgspec
from msgspec.structs import asdict

from graphstore import OPERATIONS
from graphstore.engine.lock_progress import recent_report
from taskweb.accounts import access
from taskweb.accounts.models import Role
from taskweb.accounts.revocation import refuse_when_revoked
from taskweb.api import panel
from taskweb.api.endpoint import ApiRequest, endpoint, json_body, text_header
from taskweb.live.health import Health
from taskweb.stores import ServedStore, StoreSummary, registry
from taskweb.web.errors import json_response
from taskweb.web.protocol import first_of
from taskweb.web.refusals import Refusal

LONGEST_KEY = 255


class Identity(msgspec.Struct):
    user: str


class StoreEntry(StoreSummary):
    project: str | None  # the title of a plan's project
    can_edit: bool
    can_administer: bool


class StoreList(msgspec.Struct):
    stores: list[StoreEntry]
    total: int  # This counts those that were not asked for too.


def list_stores(caller: access.Caller, stores: list[ServedStore], total: int) -> StoreList:
    entries = (store_entry(caller, served) for served in stores)
    return StoreList(sorted(entries, key=lambda entry: entry.updated_at or 0, reverse=True), total)


@endpoint("GET")
async def whoami(request: ApiRequest) -> Identity:
    return Identity(request.caller.name)


@endpoint("GET")
async def stores(request: ApiRequest) -> StoreList:
    def listing() -> StoreList:
        shown = access.visible(request.caller)
        chosen = access.most_recent(shown) if "recent" in request.GET else shown
        if name := request.GET.get("name"):
            chosen = [served for served in shown if served.name == name]
        return list_stores(request.caller, chosen, len(shown))

    return await asyncio.to_thread(listing)


@endpoint("POST")
async def run_operation(request: ApiRequest, store: str, operation: str) -> Any:
    if operation not in OPERATIONS:
        message = f"There is no operation named {operation!r}. /api/v1/docs lists them."
        raise Refusal(404, "operation_not_found", message)
    served = await access.aauthorize(request.caller, store, OPERATIONS[operation])
    arguments = json_body(request)
    identity = request.caller.identity(text_header(request, "HTTP_TASKWEB_AGENT"))
    key, administrator = _idempotency_key(request), request.caller.administers(store)
    person = "HTTP_TASKWEB_UNATTENDED" not in request.META
    call = served.call(
        identity, operation, arguments, key, administrator=administrator, person=person
    )
    if OPERATIONS[operation].waits(arguments):
        revoked = refuse_when_revoked(request.credential, store, OPERATIONS[operation])
        call = first_of(call, revoked)
    result, position = await call
    if not OPERATIONS[operation].writes:
        return result
    response = json_response(result)  # It may hold a claim's token, so it is not compressed.
    if position:
        response["Taskweb-Position"] = position
    return response


@endpoint("GET")
async def tasks(request: ApiRequest, store: str) -> Any:
    filters = {name: given[0] if len(given) == 1 else given for name, given in request.GET.lists()}
    return await _read(request, store, "list_tasks", filters)


@endpoint("GET")
async def task(request: ApiRequest, store: str, task_id: str) -> Any:
    return await _read(request, store, "get_task", {"task_id": task_id})


@endpoint("GET")
async def task_detail(request: ApiRequest, store: str, task_id: str) -> dict[str, Any]:
    """What the page's panel shows. It works even while the store refuses operations."""
    served = await access.aauthorize(request.caller, store)
    at, whole, known = request.GET.get("at"), request.GET.getlist("whole"), request.GET.get("known")
    return await served.read(
        lambda: panel.detail(served.store, task_id, at, whole, known), slow=at is not None
    )


@endpoint("GET")
async def health(request: ApiRequest, store: str) -> Health:
    served = await access.aauthorize(request.caller, store)
    return await served.read(lambda: _health(served))


async def _read(request: ApiRequest, store: str, operation: str, arguments: dict[str, Any]) -> Any:
    served = await access.aauthorize(request.caller, store, OPERATIONS[operation])
    return (await served.call(request.caller.name, operation, arguments)).result


def _idempotency_key(request: ApiRequest) -> str | None:
    key = text_header(request, "HTTP_IDEMPOTENCY_KEY")
    if key and len(key) > LONGEST_KEY:
        message = f"An Idempotency-Key takes up to {LONGEST_KEY} characters."
        raise Refusal(400, "invalid_arguments", message)
    return key


def _health(served: ServedStore) -> Health:
    feed = served.follow()
    feed.wait_loaded()
    own = served.store.health()
    return Health(
        load_seconds=own.load_seconds,
        write_seconds=own.write_seconds,
        lock_wait=feed.activity.lock_wait(),
        concurrency=feed.counts.in_progress,
        peak_concurrency=feed.activity.peak_concurrency,
        lock_holder=own.lock_holder,
        lock_progress=recent_report(served.store.engine.backend) if own.lock_holder else None,
    )


def store_entry(caller: access.Caller, served: ServedStore) -> StoreEntry:
    writable = served.writable
    return StoreEntry(
        **asdict(served.summary()),
        project=registry.title_of(served.plan.project) if served.plan else None,
        can_edit=writable and caller.can(Role.EDITOR, served.name),
        can_administer=writable and caller.can(Role.ADMINISTRATOR, served.name),
    )
