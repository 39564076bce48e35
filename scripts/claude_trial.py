"""A scratch project in which the real Claude adapter talks to a scripted model."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from scripted_model import (
    INPUT_TOKENS,
    OUTPUT_TOKENS,
    Conversation,
    Script,
    ScriptedModel,
    Step,
    ToolUse,
    serving,
)

import graphstore
from graphstore.records.attempts import Attempt

PATIENCE = 180
REPLY_TOKENS = INPUT_TOKENS + OUTPUT_TOKENS
# The adapter's own prices for each million tokens, in and out.
PRICES = {"opus": (4, 20), "sonnet": (2, 10)}

# The model's replies for each subject, over the whole of one conversation.
Replies = Mapping[str, Sequence[Script]]


def read(name: str) -> Script:
    return lambda talk: ToolUse("Read", {"file_path": f"{talk.folder}/{name}"})


def write(name: str, text: str = "x\n") -> Script:
    return lambda talk: ToolUse("Write", {"file_path": f"{talk.folder}/{name}", "content": text})


def shell(command: str) -> Script:
    return lambda talk: ToolUse("Bash", {"command": command})


def call(tool: str, **arguments: str) -> Script:
    return lambda talk: ToolUse(f"mcp__taskweb__{tool}", {"task_id": task_of(talk), **arguments})


def say(text: str) -> Script:
    return lambda talk: text


def task_of(talk: Conversation) -> str:
    return str(re.findall(r"# Task (\d+): ", talk.text)[0])


class Trial:
    """A git project with a store, in which every program gets only the model's environment."""

    def __init__(self, scratch: Path, model: ScriptedModel, adapter: Path, settings: str) -> None:
        self.model = model
        self.root, home = scratch / "project", scratch / "home"
        self.root.mkdir()
        home.mkdir()
        node = os.path.dirname(shutil.which("node") or "/usr/bin/node")
        path = os.pathsep.join((os.path.abspath(adapter), node, "/usr/bin", "/bin"))
        self.environment = model.environment(home, path)
        (self.root / "README").write_text("A project\n")
        (self.root / "taskweb.toml").write_text(settings)
        self.git("init", "--quiet")
        self.git("add", "--all")
        self.git(
            "-c", "user.name=Test", "-c", "user.email=test@localhost", "commit", "-qm", "Start"
        )
        self.store = graphstore.open(graphstore.init(self.root), agent="person")

    def git(self, *words: str) -> str:
        return subprocess.check_output(
            ["git", *words], cwd=self.root, env=self.environment, text=True
        )

    @contextmanager
    def taskweb(
        self, *words: str, stdout: int | None = None, stderr: int | None = None
    ) -> Iterator["subprocess.Popen[str]"]:
        command = [sys.executable, "-m", "taskweb", *words]
        with subprocess.Popen(
            command, cwd=self.root, env=self.environment, stdout=stdout, stderr=stderr, text=True
        ) as process:
            try:
                yield process
            finally:
                process.terminate()

    def request(self, task_id: str, words: str) -> None:
        """Wait until the task has a request with these words in it."""
        deadline = time.monotonic() + PATIENCE
        while not ((asked := self.store.get_task(task_id).request) and words in asked.text):
            assert time.monotonic() < deadline, f"Task {task_id} never asked about {words!r}."
            time.sleep(0.1)

    def attempts(self, task_id: str) -> list[Attempt]:
        return self.store.list_attempts(task_id).attempts

    def model_heard(self, words: str) -> bool:
        return any(words in talk.text for talk in self.model.conversations)

    def check_cost(self, task_id: str, lost_replies: int = 0) -> float:
        """Return the price of the model's replies, to which the attempts' shares must add up.

        The tokens of `lost_replies` are never reported, though their cost is.
        """
        replies = [talk for talk in self.model.conversations if task_of(talk) == task_id]
        prices = [PRICES[talk.model.split("-")[1]] for talk in replies]
        cost = sum(INPUT_TOKENS * each[0] + OUTPUT_TOKENS * each[1] for each in prices) / 1e6
        shares = [(attempt.cost_usd, attempt.tokens) for attempt in self.attempts(task_id)]
        print(
            f"Task {task_id}: {len(replies)} replies, ${cost:.4f}. Recorded: {json.dumps(shares)}"
        )
        assert abs(sum(share or 0 for share, _ in shares) - cost) < 1e-5
        assert sum(tokens or 0 for _, tokens in shares) == REPLY_TOKENS * (
            len(replies) - lost_replies
        )
        return cost


@contextmanager
def trial_of(adapter: Path, settings: str, replies: Replies) -> Iterator[Trial]:
    def next_step(talk: Conversation) -> Step:
        steps = replies[re.findall(r"# Task \d+: (\w+)", talk.text)[0]]
        return steps[talk.turn](talk) if talk.turn < len(steps) else "I have nothing to add."

    with tempfile.TemporaryDirectory() as scratch, serving(next_step) as model:
        trial = Trial(Path(scratch), model, adapter, settings)
        with trial.store:
            yield trial
