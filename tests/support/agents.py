"""Runs of the scripted ACP agent in a project."""

import json
import sys
from contextlib import contextmanager
from pathlib import Path

from graphstore.runner import AgentProgram, Agents
from tests.support.server import wait_for

COMMAND = [sys.executable, str(Path(__file__).with_name("scripted_agent.py"))]
DONE = ["report", "complete_task", {"result": "Did it"}]


def program(*options, **settings):
    return AgentProgram([*COMMAND, *options], **settings)


class ScriptedAgents:
    """`connect` opens the store for the runner. Without it, the runner uses the folder."""

    def __init__(self, project, connect=lambda: None):
        self.project, self.store = project, project.store
        self._connect = connect

    def plan(self, *scripts, **fields):
        """One independent task for each script, which is a list of turns."""
        self.project.plan(*([] for _ in scripts), **fields)
        by_id = {str(number): turns for number, turns in enumerate(scripts, 1)}
        (self.project.marks / "script.json").write_text(json.dumps(by_id))

    @contextmanager
    def running(self, programs=None, allow=(), **options):
        agents = Agents("scripted", programs or {"scripted": program()}, allow)
        with self.project.running(None, self._connect(), agents=agents, **options) as running:
            yield running

    def run(self, **options):
        with self.running(**options) as (_, report):
            return report()

    def heard(self, key, task="1"):
        file = self.project.marks / "heard"
        lines = map(json.loads, file.read_text().splitlines()) if file.exists() else ()
        return [line[key] for line in lines if key in line and line["task"] == task]

    def asked(self, text, task="1"):
        """Wait until the task shows this permission request."""
        wait_for(lambda: (request := self.store.get_task(task).request) and request.text == text)

    def attempts(self, task="1"):
        return self.store.list_attempts(task).attempts

    def entries(self, kind, task="1"):
        return [entry for entry in self.store.read_activity(task).entries if entry.kind == kind]
