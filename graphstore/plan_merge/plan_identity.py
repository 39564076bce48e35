"""Which earlier import a file continues.

Its place decides, or the identity that our export wrote, or the caller. Rows that two plans share
never make them one: they are only a reason to ask.
"""

from collections.abc import Mapping
from typing import NamedTuple

from graphstore.errors import TaskError
from graphstore.formats.plan import ParsedPlan
from graphstore.plan_merge import file_location
from graphstore.plan_merge.import_history import ImportedPlan, Origin
from graphstore.plan_merge.own_export import OwnRows
from graphstore.task import Task


class PlanChoice(NamedTuple):
    same: ImportedPlan | None = None
    similar: tuple[ImportedPlan, ...] = ()  # the plans to offer, the likeliest first
    undecided: bool = False
    added_before: Mapping[str, Task] = {}  # rows that another copy of our export has brought in


def choose(plans: list[ImportedPlan], plan: ParsedPlan, origin: Origin, own: OwnRows) -> PlanChoice:
    plans = [earlier for earlier in plans if not _contradicts(earlier, own)]
    here = [earlier for earlier in plans if origin.place and earlier.place == origin.place]
    if same := next((e for e in here if not _is_replaced(e, plan) and _shared(e, plan)), None):
        return PlanChoice(same)
    if same := next((earlier for earlier in plans if _same_store(earlier, plan)), None):
        return PlanChoice(same)
    if replaced := tuple(earlier for earlier in here if _shared(earlier, plan)):
        return PlanChoice(None, replaced, undecided=True)
    if here:
        return PlanChoice(here[0])
    if own.exported:
        return PlanChoice(added_before=_added_to_copies(plans, plan, own))
    # Our own tasks are found whatever the answer is, so only other rows are a reason to ask.
    doubtful = [e for e in plans if _may_be(e, plan, origin) and _shared(e, plan) - own.ids]
    others = [e for e in plans if e not in doubtful and _alike_rows(e, plan)]
    similar = (*doubtful, *sorted(others, key=lambda earlier: -_alike_rows(earlier, plan)))
    for earlier in doubtful:
        if earlier.latest.digest == origin.digest and not (earlier.place and origin.place):
            return PlanChoice(earlier, similar)  # The same file has been sent twice.
    return PlanChoice(None, similar, undecided=bool(doubtful))


def find(plans: list[ImportedPlan], reference: str) -> ImportedPlan:
    """The plan that a caller names by its id, its place or its name."""
    found = [plan for plan in plans if plan.id == reference]
    found = found or [plan for plan in plans if reference in (plan.place, plan.name)]
    if len(found) == 1:
        return found[0]
    cause = "Several imported plans are" if found else "No imported plan is"
    message = f"{cause} called {reference[:200]!r}. List the imports, and use a plan's id."
    raise TaskError("invalid_arguments", message)


def candidates(
    plans: list[ImportedPlan], name: str, place: str | None, same_as: str | None
) -> list[ImportedPlan]:
    """The plans that a file may continue, as far as can be told before it is read."""
    if same_as is not None:
        return [find(plans, same_as)]
    here = [earlier for earlier in plans if place and earlier.place == place]
    return here or [earlier for earlier in plans if _may_be_file(earlier, name, place)]


def shares_ids(other: ImportedPlan, plan: ParsedPlan, origin: Origin) -> bool:
    """Whether an id means the same in both plans, as it does in two exports of one tracker.

    Plans that each number their own tasks have ids in common that name different work.
    """
    alike = _alike_rows(other, plan) * 2 >= len(_shared(other, plan))
    return alike and other.latest.format in (None, origin.format)


def _contradicts(earlier: ImportedPlan, own: OwnRows) -> bool:
    """Whether our export has been saved over a file whose rows meant other tasks."""
    if not own.exported or earlier.first.exported_here:
        return False
    shared = own.ids & earlier.rows.keys()
    return not shared or any(earlier.rows[key].id != key for key in shared)


def _same_store(earlier: ImportedPlan, plan: ParsedPlan) -> bool:
    """Whether both are exports of one other store."""
    if plan.fidelity == "foreign" or earlier.first.exported_here or not earlier.recorded:
        return False
    pairs = [(earlier.rows[key], plan.rows[key]) for key in _shared(earlier, plan)]
    dated = [(then, row) for then, row in pairs if then.updated_at and row.created_at]
    if any(then.created_at != row.created_at for then, row in dated):
        return False
    return any(then.subject == row.subject for then, row in dated)


def _added_to_copies(plans: list[ImportedPlan], plan: ParsedPlan, own: OwnRows) -> dict[str, Task]:
    """Copies of our own export stay apart, or one would take back the edits made in another.

    But a line that a person has added to the export is added once, however often it is uploaded.
    """
    added: dict[str, Task] = {}
    for earlier in (earlier for earlier in reversed(plans) if earlier.first.exported_here):
        shared = _shared(earlier, plan)
        ours = shared & own.ids
        if ours and all(earlier.rows[key].updated_at == plan.rows[key].updated_at for key in ours):
            added |= {key: earlier.rows[key] for key in shared - own.ids}
    return added


def _is_replaced(earlier: ImportedPlan, plan: ParsedPlan) -> bool:
    """Whether most ids now name other work, as when a tool has written a new plan to the file."""
    shared = len(_shared(earlier, plan))
    return _alike_rows(earlier, plan) * 2 < shared and max(len(plan.rows), len(earlier.rows)) > 2


def _may_be(earlier: ImportedPlan, plan: ParsedPlan, origin: Origin) -> bool:
    """Whether nothing that is known of the two files tells them apart."""
    if not _may_be_file(earlier, origin.name, origin.place):
        return False
    named = origin.place or file_location.base_name(origin.name) in earlier.files
    return bool(named) or _alike_rows(earlier, plan) > 0


def _may_be_file(earlier: ImportedPlan, name: str, place: str | None) -> bool:
    if earlier.place and place:
        # A record with no place of its own has the path that the project had at the time.
        rootless = earlier.latest.digest is None or file_location.is_outside(place)
        outside = rootless and file_location.is_outside(earlier.place)
        return outside and file_location.end_alike(earlier.place, place)
    unnamed = not place and file_location.is_unnamed(name)
    return unnamed or file_location.base_name(name) in earlier.files


def _shared(earlier: ImportedPlan, plan: ParsedPlan) -> set[str]:
    return earlier.rows.keys() & plan.rows.keys()


def _alike_rows(earlier: ImportedPlan, plan: ParsedPlan) -> int:
    def alike(then: Task, row: Task) -> bool:
        if plan.fidelity != "foreign" and row.created_at and then.created_at:
            return row.created_at == then.created_at
        signs = ("subject", "description", "created_at")
        return any(getattr(row, n) and getattr(row, n) == getattr(then, n) for n in signs)

    return sum(alike(earlier.rows[key], plan.rows[key]) for key in _shared(earlier, plan))
