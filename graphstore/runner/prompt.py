"""What a command is told: the prompt on its standard input, and its environment."""

import os
import re
import shutil
import sysconfig
from collections.abc import Iterable

import msgspec

from graphstore.errors import TaskError
from graphstore.results import TaskView
from graphstore.runner.git import inherited_environment
from graphstore.task import Note

_TASK = """\
{{role_line}}# Task {{id}}: {{subject}}\
{{description_section}}{{ancestors_section}}{{notes_section}}{{inputs_section}}\
{{failure_section}}{{notice_section}}"""
_FINISH_A_COMMAND = """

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
_FINISH_WITH_TOOLS = """

## How to finish

Do this task and no other. It is already claimed for you. Before you end your turn, report with \
one of the tools of the `taskweb` server, with the task_id "{{id}}":

- complete_task when the task is done, even if it needed no change. Its `result` is a short \
summary, which the tasks that wait for this one will read.
- ask_question when a person must decide something. Then end your turn. Your work is kept, and you \
go on with the answer.
- fail_task when it cannot be done.

Commands that the project has not listed, and files outside your working folder, wait for a \
person's permission. Prefer your own tools for files, and run one plain command at a time.
"""
DEFAULT = _TASK + _FINISH_A_COMMAND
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

_TITLES = {
    "ancestors": "The larger tasks that this one is part of",
    "feedback": "Answers and reviews",
    "notice": "Notice",
    "notes": "Notes",
    "inputs": "Results of the tasks before this one",
    "failure": "Why the last attempt failed",
}
_PLACEHOLDER = re.compile(r"\{\{\s*(\w+)\s*\}\}")
_VARIABLE_LENGTH = 8_000  # well within what a system allows one variable, even at 4 bytes each


def check(template: str) -> None:
    for name in _PLACEHOLDER.findall(template):
        if name not in FIELDS:
            message = f"The template has {{{{{name[:40]}}}}}. Use one of {', '.join(FIELDS)}."
            raise TaskError("invalid_arguments", message)


def render_for_agent(template: str | None, task: TaskView) -> str:
    """An agent must report with a tool, so it is told how whatever the template says."""
    text = _TASK if template is None else _with_feedback(template.rstrip(), task)
    return _fill(text + _FINISH_WITH_TOOLS, task)


def render(template: str | None, task: TaskView) -> str:
    return _fill(DEFAULT if template is None else _with_feedback(template, task), task)


def _fill(template: str, task: TaskView) -> str:
    """Placeholders are filled in one pass, so that one within a task's own text stays as it is."""
    inputs = (f"### Task {i.id}: {i.subject}\n\n{i.result}" for i in task.inputs)
    ancestors = (f"### Task {a.id}: {a.subject}\n\n{a.description}" for a in task.ancestors)
    role = metadata_text(task, "role")
    values = {
        "id": task.id,
        "subject": task.subject,
        "description": task.description or "",
        "ancestors": "\n\n".join(text.rstrip() for text in ancestors),
        "notice": task.notice or "",
        "notes": _notes(task.notes),
        "feedback": _notes(note for note in task.notes if note.feedback),
        "inputs": "\n\n".join(inputs),
        "failure": task.failure or "",
        "role": role,
        "model": metadata_text(task, "model"),
        "role_line": role and f"Your role: {role}\n\n",
        "description_section": f"\n\n{task.description}" if task.description else "",
    }
    for name, title in _TITLES.items():
        values[f"{name}_section"] = values[name] and f"\n\n## {title}\n\n{values[name]}"
    return _PLACEHOLDER.sub(lambda match: values[match[1]], template)


def _with_feedback(template: str, task: TaskView) -> str:
    """Add what the agent cannot go on without, if the template leaves it out."""
    used = set(_PLACEHOLDER.findall(template))
    needed = {
        "feedback": "notes" not in used,
        "failure": "failure" not in used and task.work is not None,
        "notice": "notice" not in used and task.clipped,
    }
    return template + "".join(f"{{{{{name}_section}}}}" for name in needed if needed[name])


def environment(task: TaskView, attempt: int, store: str, agent: str) -> dict[str, str]:
    ours = {
        "TASKWEB_TASK_ID": task.id,
        "TASKWEB_STORE": store,
        "TASKWEB_AGENT": agent,
        "TASKWEB_CLAIM": task.claim or "",
        "TASKWEB_ATTEMPT": str(attempt),
        "TASKWEB_ROLE": metadata_text(task, "role").replace("\0", "")[:_VARIABLE_LENGTH],
        "TASKWEB_MODEL": metadata_text(task, "model").replace("\0", "")[:_VARIABLE_LENGTH],
    }
    if not shutil.which("taskweb"):  # The prompt tells the agent to run it.
        ours["PATH"] = os.pathsep.join((*os.get_exec_path(), sysconfig.get_path("scripts")))
    merged = inherited_environment() | ours
    return {name: value for name, value in merged.items() if value or name not in ours}


def metadata_text(task: TaskView, key: str) -> str:
    value = (task.metadata or {}).get(key) or ""
    return value if isinstance(value, str) else msgspec.json.encode(value).decode()


def _notes(notes: Iterable[Note]) -> str:
    return "\n\n".join(f"{note.author or 'Someone'}: {note.text}" for note in notes)
