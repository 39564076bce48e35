"""Reading a plan that has been found, with the files that belong to it."""

from contextlib import suppress
from pathlib import PurePosixPath

from graphstore import formats
from graphstore.formats import modules
from graphstore.formats.plan import ParsedPlan
from graphstore.plan_files.finding import FoundPlan, Watched
from graphstore.plan_files.project_folder import ProjectFolder


def read_plan(found: FoundPlan) -> ParsedPlan:
    """Raise a `TaskError` that names the file, the line and the cause if it cannot be read.

    A row's file is `plan.files.get(key, found.file)`, from the project's root.
    """
    folder = ProjectFolder(found.project)
    companions = {file: folder.text(file) for file in _companions(folder, found)}
    text = folder.text(found.file)
    plan, _ = formats.read(text, found.file, found.format, companions, found.part)
    return plan


def watched_for_plan(found: FoundPlan) -> Watched:
    """Where a change can alter what `read_plan` returns."""
    folder = ProjectFolder(found.project)
    files = [*folder.match(found.file), *_companions(folder, found)]
    return Watched(
        frozenset(folder.root / path for path in folder.visited),
        frozenset(folder.root / file for file in files),
    )


def modified_at(found: FoundPlan) -> int | None:
    """When one of its files was last written, in milliseconds since the epoch."""
    times = []
    for file in watched_for_plan(found).files:
        with suppress(OSError):
            times.append(file.stat().st_mtime_ns // 1_000_000)
    return max(times, default=None)


def _companions(folder: ProjectFolder, found: FoundPlan) -> list[str]:
    module = modules.load(found.format)
    if not hasattr(module, "companions"):
        return []
    patterns = module.companions(PurePosixPath(found.file))
    return [file for pattern in patterns for file in folder.match(pattern)]
