"""Noticing that a plan has been saved, and telling a finished save from one that is not."""

import math
import os
import re
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from graphstore import disk
from graphstore.errors import TaskError
from graphstore.formats.plan import ParsedPlan
from graphstore.plan_files import FoundPlan, watched_for_plan
from graphstore.plan_files.project_folder import ProjectFolder
from graphstore.plan_store.history import LastGood
from graphstore.results import Problem
from graphstore.task import Task

SETTLE_SECONDS = 1.0  # A doubtful reading is not even reported until its files are this old.
LOST_END_SECONDS = 5.0  # A file that lacks several of its last tasks is believed after this long.
# A file's times come from a coarse clock, so two saves this close together can get one stamp.
CLOCK_STEP_NS = 20_000_000

_CONFLICT = re.compile(r"^<{7} .*?^={7}\r?$.*?^>{7} ", re.MULTILINE | re.DOTALL)


class SuspectSave(NamedTuple):
    """Why a reading is not shown. It is believed once its files are `seconds` old."""

    file: str
    message: str
    remedy: str = "It is read again as soon as it is saved."
    seconds: float = math.inf


class PlanFiles:
    """The files of a plan, as they were when `changed` last said so."""

    def __init__(self, found: FoundPlan) -> None:
        self._found = found
        self._listings: dict[Path, list[str]] = {}
        self._paths: list[str] = []
        self._stamps: dict[str, int] | None = None
        self._fresh: dict[str, str | None] = {}  # The texts of files whose stamps may not move.
        self._seen_at = 0.0
        self._touched_ns = 0
        self.modified = 0  # When the newest file was written, in milliseconds.

    @property
    def folders(self) -> set[str]:
        return set(map(str, self._listings))

    @property
    def count(self) -> int:
        return len(self._paths)

    def has(self, file: str) -> bool:
        return str(self._found.project / file) in (self._stamps or ())

    def text(self, path: str) -> str | None:
        with suppress(TaskError):
            return ProjectFolder(self._found.project).text(path)
        return None

    def age(self) -> float:
        """Seconds since the last change. A file's removal shows only in its folder's time."""
        folders = (status.st_ctime_ns for f in self._listings if (status := _stat(str(f))))
        by_times = (time.time_ns() - max([self._touched_ns, *folders])) / 1e9
        return max(by_times, time.monotonic() - self._seen_at)

    def age_of(self, file: str) -> float:
        status = _stat(str(self._found.project / file))
        return abs(time.time_ns() - status.st_ctime_ns) / 1e9 if status else 0

    def changed(self) -> bool:
        self._list()
        recent = time.time_ns() - CLOCK_STEP_NS
        found = {path: status for path in self._paths if (status := _stat(path))}
        stamps = {path: disk.stamp(status) for path, status in found.items()}
        fresh = [path for path, status in found.items() if status.st_ctime_ns > recent]
        texts = {path: self.text(path) for path in {*fresh, *self._fresh}}
        same = stamps == self._stamps and all(texts[p] == t for p, t in self._fresh.items())
        self._stamps, self._fresh = stamps, {path: texts[path] for path in fresh}
        if not same:
            self._seen_at = time.monotonic()
            self._touched_ns = max((s.st_ctime_ns for s in found.values()), default=0)
            self.modified = max((s.st_mtime_ns for s in found.values()), default=0) // 1_000_000
        return not same

    def forget(self) -> None:
        """Have the next look count as a change."""
        self._stamps = None

    def _list(self) -> None:
        """Each folder is listed before it is searched, so that no new file falls in between."""
        listings = {folder: _names(folder) for folder in self._listings}
        while not listings or listings != self._listings:
            watched = watched_for_plan(self._found)
            self._paths, self._listings = list(map(str, watched.files)), listings
            listings = {folder: _names(folder) for folder in watched.folders}
            if listings.keys() == self._listings.keys():
                return


def suspect_save(
    found: FoundPlan, plan: ParsedPlan, text: str, last: LastGood | None, files: PlanFiles
) -> SuspectSave | None:
    """A cut-off checklist parses well, so it takes the last good reading to see what is wrong."""
    if last is None or not last.files:
        return None
    if found.is_folder:
        return _about_folder(plan, last, files)
    if found.path.suffix == ".json":  # No part of a JSON document parses.
        return None
    return _about_text(found.file, plan, text, last)


def keep_damaged_tasks(
    plan: ParsedPlan, known: Mapping[str, Task], last: LastGood | None, files: PlanFiles
) -> list[Problem]:
    """Give a folder's plan the last good row of each task whose own file no longer holds it."""
    problems = []
    for task_id, file in _lost(plan, last).items() if last else ():
        if files.has(file) and task_id in known:
            causes = [remark.reason for remark in plan.remarks if remark.row == file]
            plan.remarks = [remark for remark in plan.remarks if remark.row != file]
            plan.files[plan.add(known[task_id])] = file
            message = " ".join([f"{file} no longer holds a task.", *causes])
            remedy = f"Task {task_id} is shown as it last was. Repair the file, or delete it."
            problems.append(Problem("damaged", task_id, file, message, remedy, ()))
    return problems


def _about_folder(plan: ParsedPlan, last: LastGood, files: PlanFiles) -> SuspectSave | None:
    gone = [file for file in _lost(plan, last).values() if not files.has(file)]
    return SuspectSave(gone[0], f"{gone[0]} has gone.", seconds=SETTLE_SECONDS) if gone else None


def _lost(plan: ParsedPlan, last: LastGood) -> dict[str, str]:
    """Files by task id. A task is not lost if it has moved to another file, or has another id."""
    in_use = set(map(plan.files.get, plan.rows))
    return {i: file for i, file in last.files.items() if i not in plan.rows and file not in in_use}


def _about_text(file: str, plan: ParsedPlan, text: str, last: LastGood) -> SuspectSave | None:
    lost = len(last.files) - len(plan.rows)
    if not plan.rows:
        return SuspectSave(
            file, f"{file} has no tasks any more." if text.strip() else f"{file} is empty."
        )
    if "<<<<<<< " in text and (marker := _CONFLICT.search(text)) and marker[0] not in last.text:
        line = text.count("\n", 0, marker.start()) + 1
        return SuspectSave(file, f"{file}, line {line}: It holds the markers of a merge conflict.")
    if _is_cut_in_a_line(text, last.text):
        remedy = "Save the rest of it. If it is meant to end there, end it with a line break."
        return SuspectSave(file, f"{file} stops in the middle of a line.", remedy)
    is_shorter = lost > 0 or text.count("\n") < last.text.count("\n")
    if not is_shorter or _last_line(text) == _last_line(last.text):
        return None
    remedy = "If it stays that way for a few seconds, it is shown as it is."
    seconds = LOST_END_SECONDS if lost > 1 else SETTLE_SECONDS
    return SuspectSave(file, f"{file} has lost its end, as if it were half saved.", remedy, seconds)


def _is_cut_in_a_line(text: str, former: str) -> bool:
    stub = text.rpartition("\n")[2]
    if not stub.strip() or text.count("\n") >= former.count("\n"):
        return False
    lines = former.splitlines()
    return stub.removesuffix("\r") not in lines and any(line.startswith(stub) for line in lines)


def _last_line(text: str) -> str:
    return text.rstrip().rpartition("\n")[2]


def _stat(path: str) -> os.stat_result | None:
    try:
        return os.stat(path)
    except OSError:  # The reader names the cause.
        return None


def _names(folder: Path) -> list[str]:
    try:
        return os.listdir(folder)
    except OSError:
        return []
