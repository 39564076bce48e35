"""Small plans in other tools' formats, and ways to look at what they became."""

import json
import subprocess

import msgspec

from tests.support.programs import require


def issue(key, *links, **fields):
    """A Beads issue. A link is an id that blocks it, or an id and a type."""
    pairs = [(link, "blocks") if isinstance(link, str) else link for link in links]
    dependencies = [{"issue_id": key, "depends_on_id": to, "type": kind} for to, kind in pairs]
    return {"id": key, "title": key, "status": "open", "dependencies": dependencies} | fields


def beads(*issues):
    return "".join(json.dumps(one) + "\n" for one in issues)


def taskwarrior(folder, *commands):
    """Run the real Taskwarrior on a new list, and return a function that runs more commands."""
    settings = f"data.location={folder}/data\nconfirmation=off\nuda.size.type=numeric\n"
    (folder / "rc").write_text(settings)

    def task(words):
        command = [require("task", "taskwarrior"), f"rc:{folder}/rc", *words.split()]
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout

    for words in commands:
        task(words)
    return task


def by_subject(store):
    return {task.subject: store.get_task(task.id) for task in store.list_tasks().tasks}


def waits(store):
    """The subjects that each subject waits for, where there are any."""
    tasks = store.list_tasks().tasks
    names = {task.id: task.subject for task in tasks}
    return {t.subject: sorted(names[b] for b in t.blocked_by) for t in tasks if t.blocked_by}


def parents(store):
    tasks = store.list_tasks().tasks
    names = {task.id: task.subject for task in tasks}
    return {task.subject: names[task.parent] for task in tasks if task.parent}


def subject_states(store):
    return {task.subject: task.state for task in store.list_tasks().tasks}


def remarks(report, about, outcome):
    return {r.row: r.reason for r in report.remarks if (r.about, r.outcome) == (about, outcome)}


def tally(counted):
    return {name: n for name, n in msgspec.structs.asdict(counted).items() if n}
