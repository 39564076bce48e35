"""A task as it is stored. What follows from its neighbours is the graph's business."""

import re
import time
from datetime import UTC, datetime, tzinfo
from functools import lru_cache
from operator import attrgetter
from typing import Annotated, Any, Literal

from msgspec import UNSET, Struct, UnsetType

from graphstore.errors import TaskError

Status = Literal["pending", "in_progress", "completed", "failed", "aborted", "abandoned"]
State = Literal[
    "ready",
    "blocked",
    "held",
    "invalid",
    "in_progress",
    "completed",
    "failed",
    "aborted",
    "abandoned",
]
RequestKind = Literal["permission", "question", "review"]
# A task is shown by its state, unless it waits for a person, is stuck or has gone stale.
Look = Literal[State, RequestKind, "stuck", "stale"]

Moment = Annotated[int, "Milliseconds since 1970"]

ID_PATTERN = re.compile(r"\w[\w.-]{0,127}", re.ASCII)
_DIGITS = re.compile(r"\d+")
_UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")
DEFAULT_PRIORITY = 2
FINISHED = ("completed", "abandoned")  # Each is both a status and a state.
# These two are keys of the metadata.
OTHER_SIDE = "other_side_of_merge"
FIRST_ID = "renumbered_from"
CONFLICT_MARKERS = "It holds the markers of a merge conflict."  # Journals store these very words.


class Note(Struct, frozen=True, gc=False):
    text: str
    author: str | None = None
    time: int | None = None
    feedback: bool | UnsetType = UNSET  # a person's answer or review, which the agent must get


class Decision(Struct, frozen=True, gc=False):
    """A person's answer to a permission request."""

    choice: str
    by: str


class Claim(Struct, frozen=True, omit_defaults=True, gc=False, rename="camel"):
    """Tokens are kept as digests, so reading a file or the history gives no token away."""

    owner: str
    digest: str
    claimed_at: int
    seen_at: int
    lease_seconds: float | None = None
    replaced: str | None = None  # the digest of the claim that this one took over from
    attempt: int | None = None  # set on a runner's claim, which only the runner completes
    reported: bool = False  # the runner's agent has said that it is done
    asked: bool = False  # the runner's agent has stopped at a question, answered since or not
    exclusive: bool = False  # On old claims it is unset: a person's agents shared one name.
    served: bool = False  # it was made through a server, which alone can hear its holder
    decision: Decision | None = None  # on the latest permission that the runner's agent asked for

    @property
    def expires_at(self) -> int | None:
        if self.lease_seconds is None:
            return None
        return self.seen_at + int(self.lease_seconds * 1000)


class Request(Struct, frozen=True, omit_defaults=True, gc=False):
    """Something that a person must decide before the task goes on.

    A question or a review outlasts the claim. A permission ends with the claim that it came from.
    """

    kind: RequestKind
    text: str
    asked_by: str
    asked_at: int
    choices: tuple[str, ...] = ()


class Work(Struct, frozen=True, omit_defaults=True, gc=False):
    """What a runner's agent has made in a worktree, for as long as it is not merged."""

    attempt: int  # the attempt that began it, from which a runner knows its worktree
    place: str = ""  # where people find it; no program opens this
    commit: str | None = None
    approved: bool = False


class PlanFields(Struct, frozen=True, omit_defaults=True, gc=False, kw_only=True):
    """What a plan's author may set or clear, and every view shows exactly as it is stored."""

    parent: str | None = None
    labels: tuple[str, ...] = ()
    phase: str | None = None
    hold: str | None = None
    not_before: Moment | None = None


class Task(PlanFields, frozen=True):
    """Task files, history, undo, merges, imports and exports take their fields from here."""

    id: str
    subject: str
    description: str = ""
    status: Status = "pending"
    owner: str | None = None
    blocked_by: tuple[str, ...] = ()
    blocks: tuple[str, ...] = ()  # only the edges that are written on this side
    implied_blockers: tuple[str, ...] = ()  # those that a plan's order implies and no text states
    priority: int = DEFAULT_PRIORITY
    notes: tuple[Note, ...] = ()
    result: str | None = None
    reason: str | None = None
    metadata: dict[str, Any] | None = None
    claim: Claim | None = None
    created_at: Moment | None = None
    updated_at: Moment | None = None
    started_at: Moment | None = None
    completed_at: Moment | None = None
    version: int = 0
    request: Request | None = None
    work: Work | None = None
    failure: str | None = None  # why the last attempt failed, kept for the next one
    extra: dict[str, Any] | None = None  # keys of other programs, kept through a rewrite

    # What has been seen to happen to the file. Only the journal stores these.
    damage: str | None = None  # why it cannot be read; the fields above are its last good copy
    gone: bool = False  # it was completed, and then another program removed it
    rewound_from: int | None = None  # the version that it had before that went backwards
    drift: int = 0  # how far outside edits have pushed `version` past the file's own
    noticed_at: int | None = None  # when another program last wrote it
    heard_at: int | None = None  # with no claim: its owner's last change, if others' have followed

    @property
    def completed(self) -> bool:
        return self.status == "completed" and not self.damage

    @property
    def finished(self) -> bool:
        return self.status in FINISHED and not self.damage

    @property
    def has_conflict_markers(self) -> bool:
        """Whether its file holds two versions, which no repair may settle by dropping one."""
        return self.damage == CONFLICT_MARKERS

    @property
    def asks_permission(self) -> bool:
        return self.request is not None and self.request.kind == "permission"

    @property
    def awaits_merge(self) -> bool:
        """Whether a person has approved its work, so that only a runner has more to do."""
        return self.work is not None and self.work.approved

    @property
    def other_sides(self) -> list[dict[str, Any]]:
        """The values that each merge set aside, kept until a person has chosen."""
        kept = self.metadata and self.metadata.get(OTHER_SIDE)
        return [side for side in kept if type(side) is dict] if type(kept) is list else []

    @property
    def first_id(self) -> str:
        """With `created_at`, this names the task even after a merge has given it another id."""
        first = self.metadata and self.metadata.get(FIRST_ID)
        return first if type(first) is str and is_number(first) else self.id

    @property
    def changed_at(self) -> int | None:
        return self.noticed_at or self.updated_at

    @property
    def lease_expires_at(self) -> int | None:
        return self.claim.expires_at if self.claim else None

    @property
    def last_heard(self) -> int:
        """When the owner of a task in progress last showed that it is alive."""
        return self.claim.seen_at if self.claim else self.heard_at or self.changed_at or 0

    def implied_among(self, blockers: tuple[str, ...]) -> tuple[str, ...]:
        """Another program may have removed an edge and left its mark."""
        implied = self.implied_blockers
        if not implied or implied == blockers:
            return implied
        return tuple(filter(set(implied).__contains__, blockers))

    def refusal(self, predicate: str) -> TaskError:
        """The error for an operation that the task's state does not allow."""
        message = f"Task {self.id} {predicate}."
        return TaskError("task_invalid_state", message, task_id=self.id, status=self.status)

    def silent_since(self, former: "Task | None") -> int | None:
        """The value of `heard_at` once someone other than its owner has changed `former`."""
        if former is None or self.claim or self.owner != former.owner:
            return None
        return former.last_heard if self.status == former.status == "in_progress" else None


BLANK = Task("", "")  # Every field is at its default.
PLAN_FIELDS = PlanFields.__struct_fields__
# Any change moves these, so they are neither compared nor taken back.
INCIDENTAL_FIELDS = frozenset({"version", "updated_at", "noticed_at", "heard_at", "drift"})
_BOOKKEEPING = INCIDENTAL_FIELDS | {"id", "damage", "gone", "rewound_from"}
# The store maintains the bookkeeping itself. Every other field is somebody's work.
CONTENT_FIELDS = tuple(name for name in Task.__struct_fields__ if name not in _BOOKKEEPING)

# A merge or an undo takes these item by item, and these key by key.
LIST_FIELDS = tuple(name for name in CONTENT_FIELDS if getattr(BLANK, name) == ())
MAPPING_FIELDS = ("metadata", "extra")

_plan_values = attrgetter(*PLAN_FIELDS)


def plan_fields(task: PlanFields) -> dict[str, Any]:
    return dict(zip(PLAN_FIELDS, _plan_values(task), strict=True))


def parse_moment(value: Any, zone: tzinfo | None = UTC) -> Moment | None:
    """Read milliseconds, seconds or an ISO 8601 date. A `zone` of None is the local one."""
    advice = "Use milliseconds since 1970, or a date such as 2030-12-31 or 2030-12-31T09:00."
    if value == "":
        return None
    try:
        if type(value) is str and not value.replace(".", "", 1).isdecimal():
            parsed = datetime.fromisoformat(value.strip())
            return int(parsed.replace(tzinfo=parsed.tzinfo or zone).timestamp() * 1000)
        number = float(value)
    except (TypeError, ValueError, OverflowError):
        raise ValueError(advice) from None
    if not 0 <= number < 1e14:
        raise ValueError(advice)
    return int(number * 1000 if 1e9 <= number < 1e11 else number)


def format_moment(milliseconds: Moment) -> str:
    return time.strftime("%Y-%m-%d %H:%M %Z", time.localtime(milliseconds / 1000))


def same(one: Any, other: Any) -> bool:
    """Equality for tasks and their fields. Python finds 1, 1.0 and True equal; JSON does not."""
    return one is other or (one == other and _typed_alike(one, other))


def _typed_alike(one: Any, other: Any) -> bool:
    if one is other:
        return True
    if isinstance(one, Task):
        return _typed_alike(one.metadata, other.metadata) and _typed_alike(one.extra, other.extra)
    if isinstance(one, dict):
        return all(_typed_alike(value, other[key]) for key, value in one.items())
    if isinstance(one, list):
        return all(map(_typed_alike, one, other))
    return all(isinstance(one, kind) == isinstance(other, kind) for kind in (bool, float))


def id_order(task_id: str) -> str:
    """Sorts the numbers in ids by value, as in 2, 2.1, 2.10, 10, or in T9, T9b, T10."""
    return chr(len(task_id)) + task_id if task_id.isdecimal() else _mixed_order(task_id)


@lru_cache(maxsize=1 << 17)
def _mixed_order(task_id: str) -> str:
    """Each number gets its length in front. The digits in a UUID are no numbers."""
    if _UUID.fullmatch(task_id):
        return task_id
    return _DIGITS.sub(lambda number: chr(len(number[0])) + number[0], task_id)


def is_number(task_id: str) -> bool:
    """Whether the id survives being written as a JSON integer."""
    plain = task_id.isascii() and task_id.isdigit() and len(task_id) < 16
    return plain and (task_id[0] != "0" or task_id == "0")
