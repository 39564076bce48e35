"""Runs the real Claude adapter through `taskweb run`, against a scripted model on loopback.

    npm install --prefix /tmp/adapter @agentclientprotocol/claude-agent-acp@0.117
    .venv/bin/python scripts/check_claude.py /tmp/adapter/node_modules/.bin

It needs Node.js 22 or later. It uses no account, no network and none of your own settings.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from scripted_model import (
    INPUT_TOKENS,
    OUTPUT_TOKENS,
    Conversation,
    ScriptedModel,
    Step,
    ToolUse,
    serving,
)

import graphstore
from graphstore.records.attempts import Attempt

PATIENCE = 120
REPLY_TOKENS = INPUT_TOKENS + OUTPUT_TOKENS
# The adapter's own prices for each million tokens, in and out.
PRICES = {"opus": (4, 20), "sonnet": (2, 10)}
SETTINGS = """\
agent = "claude"
jobs = 3
verify = "test -e README"
allow = ["touch listed"]

[agents.claude]
model = "opus"
models = ["sonnet"]
"""


def write(name: str, text: str = "x\n") -> Callable[[Conversation], Step]:
    return lambda talk: ToolUse("Write", {"file_path": f"{talk.folder}/{name}", "content": text})


def shell(command: str) -> Callable[[Conversation], Step]:
    return lambda talk: ToolUse("Bash", {"command": command})


def report(tool: str, **arguments: str) -> Callable[[Conversation], Step]:
    return lambda talk: ToolUse(f"mcp__taskweb__{tool}", {"task_id": task_of(talk), **arguments})


def say(text: str) -> Callable[[Conversation], Step]:
    return lambda talk: text


DONE = [report("complete_task", result="Done by tool"), say("Finished.")]
ASK = [report("ask_question", text="Which database?"), say("I have asked.")]
# The model's replies for each subject, over the whole of one conversation.
SCRIPTS: dict[str, Sequence[Callable[[Conversation], Step]]] = {
    "edit": [write("edited"), shell("touch listed"), *DONE],
    "permission": [shell("touch allowed"), shell("touch listed; touch refused"), *DONE],
    "settings": [write("taskweb.toml", "allow = []\n"), *DONE],
    "question": [write("before"), *ASK, write("after"), *DONE],
    "doubt": [*ASK, write("decided"), *DONE],
    "silence": [say("Hm."), say("Still nothing.")],
    "message": [shell("touch unwanted"), write("as-told"), *DONE],
    "failure": [report("fail_task", reason="It cannot be done"), say("I gave up.")],
}


def task_of(talk: Conversation) -> str:
    return re.findall(r"# Task (\d+): ", talk.text)[0]


def next_step(talk: Conversation) -> Step:
    steps = SCRIPTS[re.findall(r"# Task \d+: (\w+)", talk.text)[0]]
    return steps[talk.turn](talk) if talk.turn < len(steps) else "I have nothing to add."


class Trial:
    """A git project with a store, in which every program gets only the model's environment."""

    def __init__(self, scratch: Path, model: ScriptedModel, adapter: str) -> None:
        self.model = model
        self.root, home = scratch / "project", scratch / "home"
        self.root.mkdir()
        home.mkdir()
        node = os.path.dirname(shutil.which("node") or "/usr/bin/node")
        path = os.pathsep.join((os.path.abspath(adapter), node, "/usr/bin", "/bin"))
        self.environment = model.environment(home, path)
        (self.root / "README").write_text("A project\n")
        (self.root / "taskweb.toml").write_text(SETTINGS)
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
    def taskweb(self, *words: str, stderr: int | None = None) -> Iterator["subprocess.Popen[str]"]:
        command = [sys.executable, "-m", "taskweb", *words]
        with subprocess.Popen(
            command, cwd=self.root, env=self.environment, stderr=stderr, text=True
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

    def check_cost(self, task_id: str) -> None:
        """The attempts' shares must add up to the price of the replies that the model gave."""
        replies = [talk for talk in self.model.conversations if task_of(talk) == task_id]
        prices = [PRICES[talk.model.split("-")[1]] for talk in replies]
        cost = sum(INPUT_TOKENS * each[0] + OUTPUT_TOKENS * each[1] for each in prices) / 1e6
        shares = [(attempt.cost_usd, attempt.tokens) for attempt in self.attempts(task_id)]
        print(
            f"Task {task_id}: {len(replies)} replies, ${cost:.4f}. Recorded: {json.dumps(shares)}"
        )
        assert abs(sum(share or 0 for share, _ in shares) - cost) < 1e-5
        assert sum(tokens or 0 for _, tokens in shares) == REPLY_TOKENS * len(replies)


def check_login(trial: Trial) -> None:
    key = trial.environment.pop("ANTHROPIC_API_KEY")
    with trial.taskweb("run", stderr=subprocess.PIPE) as run:
        assert "The agent claude is not logged in." in run.communicate(timeout=PATIENCE)[1]
    trial.environment["ANTHROPIC_API_KEY"] = key


def check_plan(trial: Trial) -> None:
    store = trial.store
    ids = {subject: store.create_task(subject).id for subject in SCRIPTS}
    store.update_task(ids["edit"], metadata={"model": "sonnet"})
    with trial.taskweb("run") as run:
        for subject, words, choice in (
            ("permission", "Run: touch allowed", "Allow once"),
            ("permission", "touch refused", "Refuse"),
            ("settings", "File: taskweb.toml", "Refuse"),
        ):
            trial.request(ids[subject], words)
            store.answer_request(ids[subject], choice)
        trial.request(ids["message"], "touch unwanted")
        store.send_message(ids["message"], "Write a file instead")
        assert run.wait(PATIENCE) == 1
    trial.request(ids["silence"], "Its last words: Still nothing.")
    assert store.get_task(ids["failure"]).reason == "It cannot be done"
    for subject in ("question", "doubt"):
        store.answer_request(ids[subject], "PostgreSQL")
    with trial.taskweb("run", "--until", ids["question"], "--until", ids["doubt"]) as run:
        assert run.wait(PATIENCE) == 0

    for subject in ("question", "doubt"):
        first, second = trial.attempts(ids[subject])
        assert first.conversation_id == second.conversation_id
    heard = "".join(talk.text for talk in trial.model.conversations)
    assert "Answer: PostgreSQL" in heard
    assert "Write a file instead" in heard
    merged = set(trial.git("ls-tree", "--name-only", "taskweb/integration").split())
    made = {"edited", "listed", "allowed", "before", "after", "decided", "as-told"}
    assert merged == made | {"README", "taskweb.toml"}, merged
    assert trial.git("show", "taskweb/integration:taskweb.toml") == SETTINGS
    for task_id in ids.values():
        trial.check_cost(task_id)


def main(adapter: str) -> None:
    with tempfile.TemporaryDirectory() as scratch, serving(next_step) as model:
        trial = Trial(Path(scratch), model, adapter)
        with trial.store:
            check_login(trial)
            check_plan(trial)
    print("The Claude adapter passed.")


if __name__ == "__main__":
    main(sys.argv[1]) if len(sys.argv) == 2 else sys.exit(__doc__)
