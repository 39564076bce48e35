"""The page's ways to make a store. No request names a path, and each is safe to send twice."""

import asyncio
import threading
from collections.abc import Callable
from typing import Annotated

import msgspec

from graphstore import OPERATIONS
from graphstore.exchange import files
from graphstore.plan_files import FoundPlan, modified_at
from taskweb.accounts import access
from taskweb.api.endpoint import ApiRequest, endpoint, json_body
from taskweb.stores import ServedStore, added, registry
from taskweb.web.refusals import Refusal

_making = threading.Lock()  # The second of two clicks waits, and finds what the first has made.


class NewStore(msgspec.Struct):
    store: str


class DroppedPlan(msgspec.Struct, forbid_unknown_fields=True):
    content: str
    name: Annotated[str, msgspec.Meta(max_length=255)] | None = None


class PlanDetails(msgspec.Struct):
    advice: str | None  # This is for a file that can lag behind its tool, as is the next.
    saved_at: int | None
    copy_to: str | None  # the title of the project whose store the caller may copy it into
    archived_as: str | None  # the store that shows it, now that its tool has moved it


@endpoint("POST")
async def open_demo(request: ApiRequest) -> NewStore:
    access.authorize_new_store(request.caller)
    return await _make(_serve_demo)


@endpoint("POST")
async def start_store(request: ApiRequest) -> NewStore:
    access.authorize_new_store(request.caller)
    if (project := registry.main_project) is None:
        raise Refusal(409, "no_project", "This server has no project to start a store in.")
    return await _make(lambda: registry.store_of(project.folder) or registry.init(project.folder))


@endpoint("POST")
async def add_plan(request: ApiRequest) -> NewStore:
    access.authorize_new_store(request.caller)
    if not registry.folders:
        raise Refusal(409, "no_project", "This server has no project to keep a plan for.")
    try:
        plan = msgspec.convert(json_body(request), DroppedPlan)
    except msgspec.ValidationError as error:
        raise Refusal(400, "invalid_arguments", f"{error}.") from None

    def create() -> ServedStore:
        folder = added.create(registry.folders[0], plan.content, plan.name, request.caller.name)
        return registry.found_at(folder)

    return await _make(create)


@endpoint("GET")
async def plan_details(request: ApiRequest, store: str) -> PlanDetails:
    plan = _plan_of(await access.aauthorize(request.caller, store))
    return await asyncio.to_thread(_details, request.caller, plan)


@endpoint("POST")
async def copy_plan(request: ApiRequest, store: str) -> NewStore:
    """Import the plan into its project's store, which is made if need be."""
    caller = request.caller
    served = await access.aauthorize(caller, store)
    plan = _plan_of(served)

    def copy() -> ServedStore:
        if target := registry.store_of(plan.project):
            access.authorize(caller, target.name, OPERATIONS["import_tasks"])
        else:
            access.authorize_new_store(caller)
        if cause := served.summary().unreadable:
            raise Refusal(409, "plan_unreadable", f"Nothing was copied. {cause}")
        source = files.read(plan.location)
        target = target or registry.init(plan.project)
        client = target.store.acting_as(caller.name, administrator=caller.administers(target.name))
        files.copy_plan(source, client)
        return target

    return await _make(copy)


def _serve_demo() -> ServedStore:
    from taskweb.demo import simulation  # It brings in the runner, which few servers need.

    return simulation.serve()


async def _make(make: Callable[[], ServedStore]) -> NewStore:
    def in_turn() -> NewStore:
        with _making:
            return NewStore(make().name)

    return await asyncio.to_thread(in_turn)


def _plan_of(served: ServedStore) -> FoundPlan:
    if served.plan is None:
        raise Refusal(404, "not_found", "This store does not show another tool's plan.")
    return served.plan


def _details(caller: access.Caller, plan: FoundPlan) -> PlanDetails:
    if target := registry.store_of(plan.project):
        may_copy = access.permits(caller, target.name, OPERATIONS["import_tasks"])
    else:
        may_copy = access.may_make_stores(caller)
    exists = plan.path.exists()
    others = [] if exists else access.visible(caller)
    moved = (other.name for other in others if other.plan and _is_archive_of(other.plan, plan))
    return PlanDetails(
        advice=plan.advice,
        saved_at=modified_at(plan) if plan.advice else None,
        copy_to=registry.title_of(plan.project) if may_copy and exists else None,
        archived_as=next(moved, None),
    )


def _is_archive_of(archived: FoundPlan, plan: FoundPlan) -> bool:
    """A tool puts the date before the name of a plan that it archives."""
    same_tool = (archived.project, archived.format) == (plan.project, plan.format)
    undated = archived.name.lstrip("0123456789-")
    return archived.archived and same_tool and undated == plan.name.lstrip("0123456789-")
