"""The seam between a job and whatever does its task: a plain command, or an agent over ACP."""

import os
import shutil
import threading
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple, Protocol

from graphstore.client import Client
from graphstore.errors import TaskError
from graphstore.results import TaskView
from graphstore.runner import prompt
from graphstore.runner.execution import Execution
from graphstore.runner.job_activity import JobActivity
from graphstore.runner.store_calls import Reporter


class JobHandle(NamedTuple):
    """What a driver gets from the job, besides the means to start a program."""

    task: TaskView
    attempt: int
    root: Path  # the worktree, or else the folder that the run started in
    store: Client
    reporter: Reporter
    activity: JobActivity
    secrets: list[str]
    task_changed: threading.Event
    tell_user: Callable[[str], None]
    wake_scheduler: Callable[[], None]


class Driver(Protocol):
    """One serves all the jobs of a run, each on its own thread."""

    def work(self, job: JobHandle, execution: Execution) -> str:
        """Have the task done, and return its result. Raise `AttemptEnded` if it was not."""


class CommandDriver:
    """The command reads a prompt on its standard input, and its exit status is its report."""

    def __init__(self, command: Sequence[str], template: str | None) -> None:
        self._command = find_program(command)
        self._template = template

    def work(self, job: JobHandle, execution: Execution) -> str:
        return execution.run("The command", self._command, prompt.render(self._template, job.task))


def find_program(command: Sequence[str], remedy: str | None = None) -> list[str]:
    """The path is made absolute, since a worktree may not have the user's script."""
    name, *arguments = command or [""]
    program = shutil.which(name)
    if program is None:
        cause = "is not an executable file" if os.path.exists(name) else "was not found"
        remedy = remedy or ("For a line of shell, use: -- sh -c '…'" if " " in name else "")
        raise TaskError("invalid_arguments", f"The command {name!r} {cause}. {remedy}".rstrip())
    return [os.path.abspath(program), *arguments]
