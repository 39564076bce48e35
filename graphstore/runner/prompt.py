"""What a command is told: the prompt on its standard input, and its environment."""

import os
import re
import shutil
import sysconfig
from collections.abc import Iterable

import msgspec

from graphstore.errors import TaskError
from graphstore.results import TaskView
from graphstore.task import Note

DEFAULT = """\
{{role_line}}# Task {{id}}: {{subject}}\
{{description_section}}{{ancestors_section}}{{notes_section}}{{inputs_section}}\
{{failure_section}}{{notice_section}}

## How to finish

Do this task and no other. End with a short summary, which the tasks that wait for this one \
will read. Nobody watches this conversation, so report with one of these commands, or with the \
Taskweb tool that does the same:

- When the task is done, even if it needed no change: `taskweb done {{id}} --result "the summary"` \
(complete_task).
- When a person must decide something: `taskweb ask {{id}} "the question"` (ask_question). Then \
stop. Your work is kept, and the next attempt gets the answer.
- When it cannot be done: `taskweb fail {{id}} "the reason"` (fail_task), or exit with a status \
other than 0.
"""
FIELDS = (
    "id",
    "subject",
    "description",
    "ancestors",
    "notes",
    "inputs",
    "failure",
    "notice",
    "role",
    "model",
)

_PLACEHOLDER = re.compile(r"\{\{\s*(\w+)\s*\}\}")
_VARIABLE_LENGTH = 8_000  # well within what a system allows one variable, even at 4 bytes each
# Set inside a git hook, these would point every worktree's git at the user's own checkout.
_GIT_PLACES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX")


def check(template: str) -> None:
    for name in _PLACEHOLDER.findall(template):
        if name not in FIELDS:
            message = f"The template has {{{{{name[:40]}}}}}. Use one of {', '.join(FIELDS)}."
            raise TaskError("invalid_arguments", message)


def render(template: str | None, task: TaskView, failure: str = "") -> str:
    """One pass, so that a placeholder within a task's own text stays as it is."""
    notes = _notes(task.notes)
    feedback = _notes(note for note in task.notes if note.feedback)
    inputs = _paragraphs(f"### Task {i.id}: {i.subject}\n\n{i.result}" for i in task.inputs)
    ancestors = _paragraphs(
        f"### Task {a.id}: {a.subject}\n\n{a.description}".rstrip() for a in task.ancestors
    )
    failure = failure or task.failure or ""
    role = _metadata(task, "role")
    values = {
        "id": task.id,
        "subject": task.subject,
        "description": task.description or "",
        "ancestors": ancestors,
        "notice": task.notice or "",
        "notes": notes,
        "inputs": inputs,
        "failure": failure,
        "role": role,
        "model": _metadata(task, "model"),
        "role_line": role and f"Your role: {role}\n\n",
        "description_section": f"\n\n{task.description}" if task.description else "",
        "ancestors_section": _section("The larger tasks that this one is part of", ancestors),
        "feedback_section": _section("Answers and reviews", feedback),
        "notice_section": _section("Notice", task.notice or ""),
        "notes_section": _section("Notes", notes),
        "inputs_section": _section("Results of the tasks before this one", inputs),
        "failure_section": _section("Why the last attempt failed", failure),
    }
    chosen = DEFAULT if template is None else _with_feedback(template, task)
    return _PLACEHOLDER.sub(lambda match: values[match[1]], chosen)


def _with_feedback(template: str, task: TaskView) -> str:
    """Add what the agent cannot go on without, if the template leaves it out."""
    used = set(_PLACEHOLDER.findall(template))
    needed = {
        "feedback": "notes" not in used,
        "failure": "failure" not in used and task.work is not None,
        "notice": "notice" not in used and task.clipped,
    }
    return template + "".join(f"{{{{{name}_section}}}}" for name in needed if needed[name])


def inherited_environment() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if name not in _GIT_PLACES}


def environment(task: TaskView, attempt: int, store: str, agent: str) -> dict[str, str]:
    ours = {
        "TASKWEB_TASK_ID": task.id,
        "TASKWEB_STORE": store,
        "TASKWEB_AGENT": agent,
        "TASKWEB_CLAIM": task.claim or "",
        "TASKWEB_ATTEMPT": str(attempt),
        "TASKWEB_ROLE": _metadata(task, "role").replace("\0", "")[:_VARIABLE_LENGTH],
        "TASKWEB_MODEL": _metadata(task, "model").replace("\0", "")[:_VARIABLE_LENGTH],
    }
    if not shutil.which("taskweb"):  # which the prompt tells the agent to run
        ours["PATH"] = os.pathsep.join((*os.get_exec_path(), sysconfig.get_path("scripts")))
    merged = inherited_environment() | ours
    return {name: value for name, value in merged.items() if value or name not in ours}


def _metadata(task: TaskView, key: str) -> str:
    value = (task.metadata or {}).get(key) or ""
    return value if isinstance(value, str) else msgspec.json.encode(value).decode()


def _notes(notes: Iterable[Note]) -> str:
    return _paragraphs(f"{note.author or 'Someone'}: {note.text}" for note in notes)


def _paragraphs(texts: Iterable[str]) -> str:
    return "\n\n".join(texts)


def _section(title: str, text: str) -> str:
    return text and f"\n\n## {title}\n\n{text}"
