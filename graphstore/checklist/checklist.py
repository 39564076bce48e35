"""A Markdown checklist beside the graph, for jobs too short to need one.

The file is the user's. It is only ever appended to, and the store changes by its usual operations.
"""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from graphstore import agent_names, limits
from graphstore.checklist.results import Destination, Item, Overview, Pull, Routing, Sync, Synced
from graphstore.checklist.steps import Step, drafts, parse_steps, route
from graphstore.client import Client
from graphstore.errors import TaskError
from graphstore.exchange import files
from graphstore.formats import checkboxes
from graphstore.formats.checkboxes import MARKS, Checkbox
from graphstore.formats.plan import Malformed
from graphstore.results import TaskView
from graphstore.task import FINISHED

PULLED = 5


class Checklist:
    def __init__(self, store: Client, path: str | os.PathLike[str] | None = None) -> None:
        self.store = store
        self.path = Path(path or os.environ.get("TASKWEB_TODO_FILE") or "TODO.md").expanduser()

    def items(self) -> list[Item]:
        try:
            return [self._item(box) for box in checkboxes.scan(self._text()).boxes]
        except Malformed as error:
            raise error.refusal(str(self.path)) from None

    def overview(self, limit: int = 20) -> Overview:
        items = self.items()
        listed = {item.task.id for item in items if item.task}
        running = self.store.list_tasks(state="in_progress", limit=limits.TASKS).tasks
        others = [task for task in (*running, *self._ready()) if task.id not in listed]
        return Overview(str(self.path), items, others[:limit], len(others))

    def pull(self, limit: int = PULLED) -> Pull:
        """Top the checklist up to `limit` tasks that can be worked on. Nothing is claimed."""
        pulled = [(item.mark, item.task) for item in self.items() if item.task]
        listed = {task.id for _, task in pulled}
        live = {task.id for mark, task in pulled if _is_open(mark) and self._is_workable(task)}
        offered = [t for t in self._ready() if t.id not in listed and self._is_workable(t)]
        added = offered[: max(limit - len(live), 0)]
        self._append([checkboxes.render("", task.subject, _tag(task)) for task in added])
        return Pull(str(self.path), added, len(live))

    def sync(self) -> Sync:
        """Claim the tasks marked `[/]`, and claim and complete those marked `[x]`."""
        waiting = list({item.task_id: item for item in self.items() if item.task_id}.values())
        outcomes: dict[int, Synced | None] = {}
        freed: list[TaskView] = []
        while waiting:  # a marked task may wait for one that is marked further down
            outcomes |= {item.line: self._sync(item, freed) for item in waiting}
            refused = [i for i in waiting if (o := outcomes[i.line]) and o.outcome == "refused"]
            waiting = refused if len(refused) < len(waiting) else []
        items = list(filter(None, outcomes.values()))
        handled = {item.task_id for item in items}
        return Sync(str(self.path), items, [task for task in freed if task.id not in handled])

    def add(
        self,
        steps: Sequence[str],
        *,
        after: Sequence[str] = (),
        to: Destination | None = None,
        dry_run: bool = False,
    ) -> Routing:
        """Put a short list of steps on the checklist, and anything more into the graph."""
        parsed = parse_steps(steps)
        to, why = route(parsed, after, to)
        tasks = [] if dry_run else self._place(parsed, after, to)
        return Routing(to, why, [step.subject for step in parsed], tasks, dry_run)

    def _place(self, steps: list[Step], after: Sequence[str], to: Destination) -> list[TaskView]:
        if to == "graph":
            return self.store.create_tasks(drafts(steps, after)).tasks
        self._append([f"- [ ] {step.text}" for step in steps])
        return []

    def _item(self, box: Checkbox) -> Item:
        if not box.tag or "id" not in box.tag:
            return Item(box.line, box.mark, box.text)
        task_id = str(box.tag["id"])
        task, created_at = self._find(task_id), box.tag.get("created_at")
        if task and task.created_at and created_at and task.created_at != created_at:
            task = None  # the line came from another store, whose ids mean other tasks
        return Item(box.line, box.mark, checkboxes.unescape(box.text), task_id, task)

    def _find(self, task_id: str) -> TaskView | None:
        try:
            return self.store.get_task(task_id)
        except TaskError as error:
            if error.code not in ("task_not_found", "invalid_arguments"):
                raise
            return None

    def _sync(self, item: Item, freed: list[TaskView]) -> Synced | None:
        task, wanted = item.task, MARKS.get(item.mark)
        marked = wanted in ("in_progress", "completed")
        if task is None:
            return item.synced("refused", "It is not in this store.") if marked else None
        if not self._is_ours(task.owner):
            verb = "completed" if task.status == "completed" else "took"
            return item.synced("taken", f"{task.owner} {verb} it.")
        if wanted == "abandoned" and task.status not in ("abandoned", "completed"):
            return item.synced("refused", "A checklist does not abandon tasks. Use `taskweb drop`.")
        if not marked or task.status in (wanted, "completed"):
            return None
        return self._advance(item, task.id, freed)

    def _advance(self, item: Item, task_id: str, freed: list[TaskView]) -> Synced:
        try:
            if MARKS[item.mark] == "in_progress":
                self.store.claim_task(task_id)
                return item.synced("claimed")
            freed += self.store.complete_task(task_id, claim_first=True).unblocked
            return item.synced("completed")
        except TaskError as error:
            if error.code in ("task_storage_error", "task_lock_timeout"):
                raise
            raced = not self._is_ours(error.details.get("owner"))
            return item.synced("taken" if raced else "refused", error.message)

    def _is_workable(self, task: TaskView) -> bool:
        return task.state in ("ready", "in_progress") and self._is_ours(task.owner)

    def _is_ours(self, owner: str | None) -> bool:
        return owner is None or agent_names.same_agent(owner, self.store.agent)

    def _ready(self) -> list[TaskView]:
        """A task whose lease has lapsed is left out, since it is still in progress."""
        return [task for task in self.store.list_ready().tasks if task.state == "ready"]

    def _text(self) -> str:
        return files.read_text(self.path).content if self.path.exists() else ""

    def _append(self, lines: list[str]) -> None:
        if not lines:
            return
        text = self._text()
        newline = found[0] if (found := re.search(r"\r\n|\r|\n", text)) else "\n"
        unended = text.removeprefix("\ufeff") and not text.endswith(("\n", "\r"))
        addition = newline * bool(unended) + newline.join(lines) + newline
        before, after = (len(checkboxes.scan(t).boxes) for t in (text, text + addition))
        if after < before + len(lines):
            message = (
                f"{self.path} ends inside a code block or a comment. Close it, then try again."
            )
            raise TaskError("invalid_arguments", message)
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with self.path.open("a", encoding="utf-8", newline="") as file:
            file.write(addition)


def _is_open(mark: str) -> bool:
    return MARKS.get(mark) not in FINISHED


def _tag(task: TaskView) -> dict[str, str | int]:
    return {"id": task.id, "created_at": task.created_at} if task.created_at else {"id": task.id}
