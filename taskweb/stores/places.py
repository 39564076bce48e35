"""Where a served store can be, and what a person calls it."""

import os
import re
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

from graphstore import Store
from graphstore.backends.postgres import Address
from graphstore.opening import open_directly
from graphstore.plan_files import FoundPlan
from taskweb.config import home

Location = Path | Address | FoundPlan

CONTAINER_FOLDERS = (".tasks", ".agent_tutorial")
GENERATED = re.compile(r"(session-)?[0-9a-f]{8}[0-9a-f-]*", re.IGNORECASE)


class FileState(NamedTuple):
    """What a look at a store's files tells, without reading them."""

    changed_at: int  # in nanoseconds
    stamp: int = 0  # This differs after any change that the time may not show.


NOT_SEEN = FileState(-1)


def describe(location: Location) -> str:
    """The place in words that identify it, and that hold no password."""
    return location.location if isinstance(location, FoundPlan) else str(location)


def open_at(location: Location, *, read_only: bool) -> Store:
    return open_directly(location, read_only=read_only, must_exist=False, home=home.folder)


def project_of(location: Location) -> Path | None:
    """The folder that a store belongs to. A task folder on its own counts as one."""
    if isinstance(location, Address):
        return None
    if isinstance(location, FoundPlan):
        return location.project
    return next(p for p in (location, *location.parents) if p.name not in CONTAINER_FOLDERS)


def label_of(location: Location) -> str:
    """What a person calls the store: its project, the list's own folder, or its given name."""
    project = project_of(location) if isinstance(location, Path) else None
    return as_text((project or location).name)


def title_of(location: Location) -> str:
    """A tool that keeps one plan for a whole project gives that plan no name."""
    if isinstance(location, FoundPlan) and location.name == location.format:
        return f"{as_text(location.project.name)} ({location.title})"
    return label_of(location)


def distinct_title(folder: Path, others: Collection[Path]) -> str:
    """The shortest end of a folder's path that none of the others shares."""
    for length in range(1, len(folder.parts)):
        end = folder.parts[-length:]
        if not any(other.parts[-length:] == end for other in others if other != folder):
            return as_text("/".join(end))
    return as_text(folder)


def as_text(name: str | Path) -> str:
    """A file's name need not be valid text."""
    return os.fsencode(name).decode(errors="replace")


def is_generated(label: str) -> bool:
    """Claude Code names most lists after a session's id, which tells a person nothing."""
    return GENERATED.fullmatch(label) is not None
