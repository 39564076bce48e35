"""Backlog.md: a folder with one Markdown file for each task.

Its rules are those of `backlog task list --ready`, as of version 1.52.
"""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from msgspec.structs import replace

from graphstore import limits
from graphstore.formats import backlog_task, plain_yaml
from graphstore.formats.backlog_task import Board, Identity, TaskFile, identity
from graphstore.formats.companions import Companions
from graphstore.formats.places import Place
from graphstore.formats.plan import Malformed, ParsedPlan
from graphstore.formats.rows import Row

TITLE = "Backlog.md"
PLACES = (Place("backlog", folder=True), Place(".backlog", folder=True))
CONFIG = "backlog.config.yml"

_CARRIES = (
    *("subject", "description", "status", "owner", "blocked_by", "parent", "priority", "labels"),
    *("phase", "hold"),
)
_SETTINGS = "statuses|default_?status|task_?prefix|backlog_?directory"
_SETTING_OR_LINE = re.compile(rf"(?im)^((?:{_SETTINGS}) *:.*(?:\n(?:[ \t#\]-].*|\r?$))*)|^.+")


class _LocatedTask(NamedTuple):
    path: str
    file: TaskFile


def recognises(text: str) -> bool:
    front = plain_yaml.front_matter(text)
    signs = (r"id:\s*['\"]?[a-z]+-\d", "title:", "status:", "(created_date|dependencies):")
    return front is not None and all(re.search(f"(?im)^{sign}", front.yaml) for sign in signs)


def configured_places(config: str) -> Iterator[Place]:
    if folder := _configured_folder(config):
        yield Place(folder, folder=True)


def companions(path: PurePosixPath) -> list[str]:
    inside = ("config.yml", "config.yaml", "tasks/*.md", "completed/*.md", "milestones/*.md")
    return [*(f"{path}/{pattern}" for pattern in inside), CONFIG]


def read(text: str, plan: ParsedPlan, files: Companions) -> None:
    """The text is that of one task's file, if that came without its folder."""
    plan.carries, plan.metadata_keys = _CARRIES, backlog_task.METADATA
    if text:
        entries = [_LocatedTask("", backlog_task.read(text, Board(), False))]
    else:
        entries = _read_folder(plan, files)
    milestones = _milestones(files)
    keys: dict[Identity, list[str]] = defaultdict(list)
    added = []
    for path, file in sorted(entries, key=lambda entry: (entry.file.order, entry.path)):
        task = file.task
        if task.phase and (title := milestones.get(task.phase.lower())):
            task = replace(task, phase=title)
        key = plan.add(task, file.line)
        if path:
            plan.files[key] = path
        for reason in file.remarks:
            plan.reinterpret(key, reason)
        keys[file.identity].append(key)
        added.append((key, file))
    _Linker(plan, keys).link(added)


def _read_folder(plan: ParsedPlan, files: Companions) -> list[_LocatedTask]:
    board = _board(files)
    tasks, completed = (f"{files.plan_path}/{name}/" for name in ("tasks", "completed"))
    entries = []
    for path in files:
        if not path.startswith((tasks, completed)):
            continue
        name = path.rpartition("/")[2].lower()
        if not name.startswith(f"{board.prefix}-"):
            if name != "readme.md":
                reason = f"Backlog.md reads only the files whose names start with {board.prefix}-."
                plan.files[plan.skip(path, reason)] = path
            continue
        try:
            file = files.parse(path, backlog_task.read, board, path.startswith(completed))
        except Malformed as error:
            line = error.where if isinstance(error.where, int) else None
            plan.files[plan.skip(path, error.cause, line)] = path
            plan.unreadable.add(name.partition(" ")[0].removesuffix(".md"))
        else:
            entries.append(_LocatedTask(path, file))
    return entries


def _settings(config: str) -> Row:
    """Backlog.md reads its settings line by line, so the others need not be valid YAML."""
    if not config.strip():
        raise Malformed("It is empty.")
    values: Any = plain_yaml.load(_SETTING_OR_LINE.sub(r"\1", config))
    return Row(values or {}, "its settings")


def _configured_folder(config: str) -> str | None:
    with suppress(Malformed):
        named = _settings(config).text("backlog_directory").replace("\\", "/")
        folder = posixpath.normpath(named)
        if folder.split("/")[0] not in ("", ".", ".."):
            return folder
    return None


def _board(files: Companions) -> Board:
    folder = files.plan_path
    candidates = [f"{folder}/config.yml", f"{folder}/config.yaml"]
    if CONFIG in files and _configured_folder(files[CONFIG]) in (None, folder):
        candidates.insert(0, CONFIG)
    path = next(filter(files.__contains__, candidates), None)
    if path is None:
        return Board()
    try:
        settings, usual = files.parse(path, _settings), Board()
        return Board(
            settings.text("task_prefix").lower() or usual.prefix,
            settings.keys("statuses") or usual.statuses,
            settings.text("default_status"),
        )
    except Malformed as error:
        raise error.refusal(path) from None


def _milestones(files: Companions) -> dict[str, str]:
    """Their titles by id. Without a title, a milestone's tasks still have its id as their phase."""
    titles = {}
    for path in (path for path in files if path.startswith(f"{files.plan_path}/milestones/")):
        with suppress(Malformed):
            row = files.parse(path, _front_matter)
            titles[row.key("id").lower()] = row.text("title")
    return titles


def _front_matter(text: str) -> Row:
    front = plain_yaml.front_matter(text)
    return Row(front and plain_yaml.load(front.yaml), 1)


class _Linker:
    def __init__(self, plan: ParsedPlan, keys: dict[Identity, list[str]]) -> None:
        self._plan = plan
        self._keys = keys
        self._unreadable = {identity(key): key for key in plan.unreadable}
        self._by_number = {number: found for (_, number), found in keys.items()}

    def link(self, added: list[tuple[str, TaskFile]]) -> None:
        added = [(key, file) for key, file in added if key in self._plan.rows]
        for key, file in added:
            if file.parent:
                self._nest(key, file.parent)
        children = {key for key, file in added if file.parent}
        for key, file in added:
            for name, wanted in file.dependencies:
                blockers, doubt = self._resolve(key, name, wanted)
                for blocker in blockers:
                    related = key in children or blocker in children
                    if not related or self._avoid_deadlock(blocker, key, file.dependencies_line):
                        self._plan.link(blocker, key, doubt, line=file.dependencies_line)

    def _nest(self, key: str, name: str) -> None:
        wanted = identity(name)
        found = self._keys.get(wanted)
        if not found and (found := self._by_number.get(wanted[1])):
            reason = f"Its parent, {name}, has an outdated prefix, and is read as {found[0]}."
            self._plan.remark("parent", "reinterpreted", key, reason)
        self._change(key, parent=found[0] if found else name.lower())

    def _resolve(self, key: str, name: str, wanted: Identity) -> tuple[list[str], str | None]:
        """The tasks that a name may mean. If Backlog.md is in doubt, it does not start the task."""
        if found := self._keys.get(wanted):
            if len(found) == 1:
                return found, None
            doubt = f"Several files have the id {name}, so Backlog.md counts it as unknown."
        elif wanted in self._unreadable:
            return [self._unreadable[wanted]], None
        elif found := self._by_number.get(wanted[1]):
            doubt = f"Backlog.md does not know {name}, which seems to mean {found[0]}."
        else:
            return [name.lower()], None
        if self._plan.rows[key].status == "pending" and not self._plan.rows[key].hold:
            self._change(key, hold=doubt)
        return found, doubt

    def _avoid_deadlock(self, blocker: str, key: str, line: int | None) -> bool:
        """Here a parent waits for its children, so an edge between the two would be a deadlock.

        Return whether the edge is still needed.
        """
        if self._is_above(key, blocker):
            reason = f"It waits for {blocker} already, because that is its subtask."
            self._plan.remark("edge", "skipped", key, reason, line)
            return False
        if self._is_above(blocker, key):
            reason = f"It waits for {blocker}, so it comes after that and is not its subtask."
            self._plan.remark("parent", "skipped", key, reason, line)
            self._change(key, parent=self._plan.rows[blocker].parent)
        return True

    def _is_above(self, ancestor: str, key: str) -> bool:
        rows = self._plan.rows
        for _ in range(limits.NESTING):
            if key not in rows or (parent := rows[key].parent) not in rows:
                break
            if (key := str(parent)) == ancestor:
                return True
        return False

    def _change(self, key: str, **fields: str | None) -> None:
        self._plan.rows[key] = replace(self._plan.rows[key], **fields)
