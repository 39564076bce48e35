"""The one permission check, shared by the page, REST, MCP, the sockets and the admin."""

import asyncio
from collections.abc import Iterable
from dataclasses import dataclass
from fnmatch import fnmatchcase
from itertools import islice
from typing import Any, NamedTuple, Self

from django.contrib.auth.models import User

from graphstore.operations.definition import Operation
from taskweb.accounts.models import GroupAccess, Role, store_patterns
from taskweb.stores import ServedStore, registry
from taskweb.web.refusals import Refusal

AnyOperation = Operation[..., Any]

LONGEST_AGENT_NAME = 64
RECENT_STORES = 50


class Grant(NamedTuple):
    role: int
    stores: tuple[str, ...] | None = None  # None is every store.

    @classmethod
    def parse(cls, role: int, stores: str) -> Self:
        return cls(role, store_patterns(stores))

    def covers(self, store: str) -> bool:
        return self.stores is None or any(fnmatchcase(store, pattern) for pattern in self.stores)


EVERYTHING = Grant(Role.ADMINISTRATOR)


@dataclass(frozen=True)
class Caller:
    """A user's rights as they stood when the request came. Checking them takes no I/O."""

    name: str
    grants: tuple[Grant, ...] = ()
    marked_staff: bool = False
    metrics_token: bool = False

    @classmethod
    def of(cls, user: User) -> Self:
        groups = GroupAccess.objects.filter(group__user=user).values_list("role", "stores")
        return cls.granted(user.username, user.is_superuser, user.is_staff, groups)

    @classmethod
    def granted(
        cls, name: str, superuser: bool, staff: bool, groups: Iterable[tuple[int, str]]
    ) -> Self:
        if superuser:
            return cls(name, (EVERYTHING,))
        return cls(name, tuple(Grant.parse(*group) for group in groups), staff)

    def can(self, role: Role, store: str) -> bool:
        return any(grant.role >= role and grant.covers(store) for grant in self.grants)

    def administers(self, store: str) -> bool:
        return self.can(Role.ADMINISTRATOR, store)

    @property
    def is_staff(self) -> bool:
        return self.marked_staff or any(grant.role == Role.ADMINISTRATOR for grant in self.grants)

    @property
    def manages_accounts(self) -> bool:
        """Whoever edits groups can grant themselves any store, so they must have all already."""
        return EVERYTHING in self.grants

    @property
    def reads_metrics(self) -> bool:
        """The metrics name every store, so they are for those who may view every store."""
        return self.metrics_token or any(grant.stores is None for grant in self.grants)

    def identity(self, agent: str | None) -> str:
        """The name to act under. No user's name holds a slash, so no agent can pose as one."""
        if not agent:
            return self.name
        if len(agent) > LONGEST_AGENT_NAME or not agent.isprintable():
            message = f"An agent's name takes up to {LONGEST_AGENT_NAME} printable characters."
            raise Refusal(400, "invalid_arguments", message)
        return f"{self.name}/{agent}"


def authorize(
    caller: Caller | None, store: str, operation: AnyOperation | None = None
) -> ServedStore:
    """The store, if the caller may run the operation on it or, given none, view it."""
    caller = logged_in(caller)
    served = registry.get(store)
    # Both cases get one answer, so that the names of other people's stores stay private.
    if served is None or not caller.can(Role.VIEWER, store):
        message = f"No store named {store!r} is served to you. /api/v1/stores lists yours."
        raise Refusal(404, "store_not_found", message)
    if operation is None:
        return served
    if not caller.can(role := role_for(operation), store):
        message = f"{operation.name} needs the {role.label} role. Ask an administrator for it."
        raise Refusal(403, "forbidden", message)
    if operation.writes and registry.read_only:
        raise _read_only()
    if operation.writes and served.plan:
        message = f"This store only shows {served.plan.file}. Edit that, or copy it into a store."
        raise Refusal(403, "read_only", message)
    return served


async def aauthorize(
    caller: Caller | None, store: str, operation: AnyOperation | None = None
) -> ServedStore:
    """`authorize`, but it first looks for a store that may have appeared a moment ago."""
    if caller is not None and registry.get(store) is None:
        await asyncio.to_thread(registry.discover)
    return authorize(caller, store, operation)


def permits(caller: Caller | None, store: str, operation: AnyOperation | None = None) -> bool:
    try:
        authorize(caller, store, operation)
    except Refusal:
        return False
    return True


def may_make_stores(caller: Caller) -> bool:
    """A new store's name may fit anyone's grant, so only an administrator of all may make one."""
    return caller.manages_accounts and not registry.read_only


def authorize_new_store(caller: Caller) -> None:
    if registry.read_only:
        raise _read_only()
    if not may_make_stores(caller):
        raise Refusal(403, "forbidden", "Only an administrator of every store can make a new one.")


def _read_only() -> Refusal:
    return Refusal(403, "read_only", "This server was started with --read-only.")


def logged_in(caller: Caller | None) -> Caller:
    if caller is None:
        message = "Log in, or send a valid token as `Authorization: Bearer TOKEN`."
        raise Refusal(401, "unauthenticated", message)
    if caller.metrics_token:
        raise Refusal(403, "forbidden", "This token is for /metrics only.")
    return caller


def visible(caller: Caller) -> list[ServedStore]:
    return [served for served in registry.listed() if caller.can(Role.VIEWER, served.name)]


def most_recent(shown: list[ServedStore]) -> list[ServedStore]:
    """The stores that were asked for and the newest of the rest, which are few enough to read."""
    found = set(islice((served for served in shown if not served.pinned), RECENT_STORES))
    return [served for served in shown if served.pinned or served in found]


def main_store(shown: list[ServedStore]) -> ServedStore | None:
    """The project's store, or else the newest."""
    return max(shown, key=lambda served: served.pinned, default=None)


def opening_store(shown: list[ServedStore]) -> ServedStore | None:
    """The store that a login opens. None is the home page, for a choice between plans."""
    plans = [served for served in shown if served.plan]
    # Two are enough to know that there is a choice, and the rest need not be read.
    live = list(islice((p for p in most_recent(plans) if p.pinned or not p.is_finished()), 2))
    own = [served for served in shown if served.pinned and not served.plan]
    if not plans or (own and not live):
        return main_store(own or shown)
    choice = live + [served for served in own if served.summary().counts.total] or plans
    return choice[0] if len(choice) == 1 else None


def role_for(operation: AnyOperation) -> Role:
    if operation.administrative:
        return Role.ADMINISTRATOR
    return Role.EDITOR if operation.writes else Role.VIEWER
