"""Reading a plan that has been found, with the files that belong to it."""

import os
import threading
import time
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from graphstore import disk, formats
from graphstore.errors import TaskError
from graphstore.formats.companions import Companions, PlanBundle
from graphstore.formats.plan import ParsedPlan
from graphstore.plan_files.finding import FoundPlan, Watched, companions_of
from graphstore.plan_files.project_folder import ProjectFolder
from graphstore.text_files import check_size

# Some file systems keep times to 2 s, so a file that is younger may change and keep its stamp.
SETTLED_NS = 2_000_000_000


def read_plan(found: FoundPlan) -> ParsedPlan:
    """Raise a `TaskError` that names the file, the line and the cause if it cannot be read.

    A row's file is `plan.files.get(key, found.file)`, from the project's root. Of a plan's
    companions, only those that have changed since the last call are read and parsed again.
    """
    cache = _companion_cache(found.project, found.file)
    with cache.lock:
        companions = cache.refresh(found)
        plan, _ = formats.read(_text(found), found.file, found.format, companions, found.part)
    return plan


def import_content(found: FoundPlan) -> str:
    """The plan as the one text that `import_tasks` takes, which a remote store can be sent."""
    text, companions = _text(found), _CompanionCache(found.file).refresh(found)
    if not companions and found.part is None and not found.is_folder:
        return text
    texts, faults = dict(companions), companions.faults
    return PlanBundle(found.format, found.file, text, texts, found.part, faults).encode()


def watched_for_plan(found: FoundPlan) -> Watched:
    """Where a change can alter what `read_plan` returns."""
    folder = ProjectFolder(found.project)
    return Watched.of(folder, [*folder.match(found.file), *companions_of(found, folder)])


def modified_at(found: FoundPlan) -> int | None:
    """When one of its files was last written, in milliseconds since the epoch."""
    times = []
    for file in watched_for_plan(found).files:
        with suppress(OSError):
            times.append(file.stat().st_mtime_ns // 1_000_000)
    return max(times, default=None)


def _text(found: FoundPlan) -> str:
    return "" if found.is_folder else ProjectFolder(found.project).text(found.file)


class _CompanionCache:
    def __init__(self, plan_path: str) -> None:
        self.lock = threading.Lock()
        self._companions = Companions(plan_path=plan_path)
        self._stamps: dict[str, int] = {}

    def refresh(self, found: FoundPlan) -> Companions:
        folder = ProjectFolder(found.project)
        files = companions_of(found, folder)
        if folder.faults:
            raise folder.faults[0]
        root, settled = f"{found.project}/", time.time_ns() - SETTLED_NS
        stamps, present, size = {}, set(), 0
        for file in files:
            try:
                status = os.stat(root + file)
            except FileNotFoundError:  # Its tool has moved it since the folder was listed.
                continue
            except OSError as error:
                raise TaskError.from_os_error(error) from None
            size += status.st_size
            check_size(size, self._companions.plan_path)
            stamp = disk.stamp(status)
            if self._stamps.get(file) != stamp or file not in self._companions:
                self._read(file, folder, spoils_plan=not found.is_folder)
            if status.st_ctime_ns < settled:
                stamps[file] = stamp
            present.add(file)
        self._stamps = stamps
        for file in self._companions.keys() - present:
            self._companions.forget(file)
        return self._companions

    def _read(self, file: str, folder: ProjectFolder, *, spoils_plan: bool) -> None:
        self._companions.faults.pop(file, None)
        try:
            self._companions[file] = folder.matched_text(file)
        except TaskError as error:
            if spoils_plan:
                raise
            self._companions[file] = ""
            self._companions.faults[file] = error.details.get("cause", error.message)


@lru_cache(maxsize=32)
def _companion_cache(project: Path, plan_path: str) -> _CompanionCache:
    return _CompanionCache(plan_path)
