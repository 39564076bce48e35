"""Which plan a person means, where there is no task store."""

import os
import shlex
from contextlib import suppress
from pathlib import Path

import msgspec

from graphstore.errors import TaskError
from graphstore.plan_files import FoundPlan, find_plans, plan_at, read_plan
from graphstore.plan_files.project_folder import ProjectFolder
from graphstore.plan_store.history import remembered_plans

LISTED = 20


class _Feature(msgspec.Struct):
    feature_directory: str


def named(place: str, home: Path | None) -> FoundPlan | None:
    """The plan at a path, a project's plan, or the plan of that name in the nearest project."""
    path = Path(os.path.expanduser(place)).resolve()
    try:
        found = plan_at(path)
    except TaskError:
        if remembered := _remembered_at(path, home):
            return remembered
        raise
    if found:
        parts = [plan for plan in _found_in(found.project, home) if plan.path == found.path]
        return _choose(parts) if found.part is None and parts else found
    if path.is_dir():
        return _choose([plan for plan in _around(path, home) if path in plan.path.parents])
    by_name = (plan for plan in _around(Path.cwd(), home) if plan.name == place)
    return _remembered_at(path, home) or _choose(list(by_name))


def nearest(home: Path | None) -> FoundPlan | None:
    return _choose(_around(Path.cwd(), home))


def project_to_copy_into(start: Path, source: Path) -> Path | None:
    """Where an import may make a store unasked: at a project with plans, or above its source."""
    if plans := _around(start, None):
        return plans[0].project
    return start if start in source.parents and source.is_file() else None


def _found_in(project: Path, home: Path | None) -> list[FoundPlan]:
    return find_plans(project, remembered_plans(home, project))


def _remembered_at(path: Path, home: Path | None) -> FoundPlan | None:
    plans = [plan for project in path.parents for plan in remembered_plans(home, project)]
    return _choose([plan for plan in plans if str(path) in (plan.location, str(plan.path))])


def _around(start: Path, home: Path | None) -> list[FoundPlan]:
    """The search ends at a repository's root. The plans in a person's home are no project's."""
    for folder in (start, *start.parents):
        if folder != start and folder == Path.home():
            break
        if (plans := _found_in(folder, home)) or os.path.exists(folder / ".git"):
            return plans
    return []


def _choose(plans: list[FoundPlan]) -> FoundPlan | None:
    current = [plan for plan in plans if not plan.archived] or plans
    if len(current) <= 1:
        return current[0] if current else None
    if feature := _current_feature(current):
        return feature
    unfinished = [plan for plan in current if _is_unfinished(plan)]
    if len(unfinished) == 1:
        return unfinished[0]
    places = [os.path.relpath(plan.location) for plan in unfinished or current]
    listed = ", ".join(map(shlex.quote, places[:LISTED]))
    more = f" and {len(places) - LISTED:,} more" if len(places) > LISTED else ""
    message = f"{current[0].project} has several plans. Name one as the store: {listed}{more}."
    raise TaskError("invalid_arguments", message, plans=places)


def _current_feature(plans: list[FoundPlan]) -> FoundPlan | None:
    """spec-kit notes which feature is being worked on."""
    project = plans[0].project
    with suppress(TaskError, msgspec.DecodeError):
        text = ProjectFolder(project).text(".specify/feature.json")
        folder = project / msgspec.json.decode(text, type=_Feature).feature_directory
        return next((plan for plan in plans if plan.path.parent == folder), None)
    return None


def _is_unfinished(plan: FoundPlan) -> bool:
    """One that cannot be read just now may well be the one that is being worked on."""
    try:
        return not all(row.finished for row in read_plan(plan).rows.values())
    except TaskError:
        return True
