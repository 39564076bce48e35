"""Tasks whose rows have left the source. A reworded checkbox leaves one, and adds a new row."""

from collections.abc import Collection, Mapping

from graphstore.errors import TaskError
from graphstore.formats.plan import ParsedPlan
from graphstore.plan_merge import row_pairing
from graphstore.task import Task

_MIN_SIMILARITY = 0.5


def matches(
    asked: Mapping[str, str], left: Mapping[str, Task], plan: ParsedPlan, new: Collection[str]
) -> dict[str, str]:
    """Each new row's former key, given task ids with a row's key or line for each."""
    by_line = {str(plan.lines[key]): key for key in new if key in plan.lines}
    former: dict[str, str] = {}
    for old, row in zip(keys(asked, left), asked.values(), strict=True):
        key = row if row in new else by_line.get(row)
        if key is None:
            message = f"{row[:200]!r} is not the text, the id or the line number of a new row."
            raise TaskError("invalid_arguments", message)
        if former.setdefault(key, old) != old:
            raise TaskError("invalid_arguments", f"Two tasks are matched to {key!r}. Choose one.")
    return former


def keys(task_ids: Collection[str], left: Mapping[str, Task]) -> list[str]:
    """The former keys of these tasks. An import may match or drop no other task."""
    known = {task.id: key for key, task in left.items()}
    for task_id in task_ids:
        if task_id not in known:
            message = (
                f"Task {task_id} is not one whose row has left this plan, or it has been matched "
                "already. Preview the import to see those."
            )
            raise TaskError("invalid_arguments", message, task_id=task_id)
    return [known[task_id] for task_id in task_ids]


def suggest(left: Mapping[str, Task], new: Mapping[str, Task]) -> dict[str, str]:
    """For some of the keys that have left, the new row that is most likely its rewording."""
    if len(left) == len(new) == 1:
        return dict(zip(left, new, strict=True))
    return {old: key for key, old in row_pairing.by_wording(new, left, _MIN_SIMILARITY).items()}
