"""One attempt by a simulated agent. Its words and its work are made up, and its calls are real."""

import difflib
import hashlib
import random
import re
import time
from itertools import count

from msgspec import Struct

from graphstore.client import Client
from graphstore.operations.requests import REFUSE
from graphstore.records.attempts import Assignment
from graphstore.runner.execution import AttemptEnded
from graphstore.runner.job_activity import JobActivity, StreamedKind
from graphstore.runner.publisher import Publisher
from taskweb.threads import threads

LEASE = 90
STEPS = 10  # about how many steps make up a task
TICK = 0.2  # seconds between looks at the task and at people's messages
DOLLARS_A_TOKEN = {"simulated-large": 9e-6, "simulated-small": 2e-6}
RESULT = "Simulated: no real work was done."


class FileEdit(Struct, frozen=True):
    path: str
    after: str
    before: str = ""


class Script(Struct, frozen=True, forbid_unknown_fields=True):
    """What happens on one task, besides the usual steps."""

    question: str | None = None
    choices: tuple[str, ...] = ()
    permission: str | None = None  # a command that the agent wants to run
    failure: str | None = None  # of the first attempt
    review: str | None = None  # the agent's summary of work that needs approval
    edits: tuple[FileEdit, ...] = ()


class SimulatedJob:
    def __init__(
        self,
        store: Client,
        assignment: Assignment,
        script: Script,
        pace: float,
        publisher: Publisher,
        merge_queue: list[str],
    ) -> None:
        assert assignment.task
        self.task, self.attempt = task, attempt = assignment.task, assignment.attempt
        self.activity = JobActivity(task, attempt, [], publisher.wake)
        self._store = store
        self._script = script
        self._publisher = publisher
        self._merge_queue = merge_queue
        self._identity = task.id, attempt, task.claim or ""
        self._chance = random.Random(f"{task.id}/{attempt}")
        self._step = pace / STEPS * self._chance.uniform(0.7, 1.3)
        self._agent = "simulated-large" if task.priority < 2 else "simulated-small"
        self._feedback = next((note for note in reversed(task.notes) if note.feedback), None)
        self._tokens = 0
        self._call_ids = map(str, count())
        self._renewed_at = time.monotonic()

    def run(self) -> bool:
        """Return whether it has failed as its script says."""
        with self._publisher.job(self.activity):
            try:
                self._work()
                ending = AttemptEnded("completed")
            except AttemptEnded as ended:
                ending = ended
        if ending.outcome not in ("completed", "review"):
            self._store.record_work(*self._identity, place=None)
        result = self._script.review or RESULT
        self._store.finish_run(*self._identity, ending.outcome, result, ending.reason)
        return ending.outcome == "failed"

    def _work(self) -> None:
        if not (self.task.work and self.task.work.approved):
            self._converse()
            self.activity.begin("checking", "make test")
            self._pause(self._step)
            if self._script.failure and self.attempt == 1:
                raise AttemptEnded("failed", self._script.failure)
            if self._script.review:
                raise AttemptEnded("review", "The work is done and has passed the check.")
        self._merge()

    def _converse(self) -> None:
        script, edits = self._script, self._script.edits or self._usual_edits()
        self.activity.begin("working")
        self.activity.open_conversation(self._agent)
        self._say("thought", "This agent is simulated, so it reads and changes no real file.")
        if self._feedback:
            reply = self._feedback.text.rpartition("\n\n")[2]
            self._say("message", f"I will go on from what you wrote. {reply}")
        else:
            self._say("message", f"I will start with the code behind “{self.task.subject}”.")
        self._use("search", "Search for similar code", "src/orders.py:14\nsrc/products.py:52")
        self._use("read", "Read src/orders.py", "Read 118 lines.")
        if script.question and not self._feedback:
            self._say("message", "I cannot settle this from the code, so I will ask.")
            self._store.ask_question(self.task.id, script.question, script.choices, self.task.claim)
            raise AttemptEnded("question")
        if script.permission:
            self._run_if_allowed(script.permission)
        for edit in edits:
            self._use("edit", f"Edit {edit.path}")
        if self._chance.random() < 0.4:
            self._use("execute", "pytest -q", "FAILED test_empty_input\n1 failed, 41 passed", False)
            self._say("message", "One test fails on empty input. I will handle that case.")
        self._use("execute", "pytest -q", "42 passed in 1.84s")
        self._say("message", script.review or "That is done, and the tests pass.")
        self._answer_messages()
        self.activity.close_conversation()
        self._record(edits)

    def _run_if_allowed(self, command: str) -> None:
        task_id, _, claim = self._identity
        self.activity.tool_call(call := next(self._call_ids), command, "execute")
        self._store.ask_permission(task_id, f"Run {command}", claim)
        with self.activity.during("waiting", command):
            while (state := self._store.read_permission(task_id, claim)).waiting:
                self._pause(TICK)
                self._answer_messages()
        if state.decision and state.decision.choice != REFUSE:
            self.activity.tool_call(call, outcome="completed", output="added 1 package in 2s")
        else:
            self.activity.tool_call(call, outcome="failed", output="It was not allowed.")
            self._say("message", "Then I will manage without it.")

    def _merge(self) -> None:
        self.activity.begin("merging")
        self._merge_queue.append(self.task.id)
        try:
            while self._merge_queue[0] != self.task.id:
                self._pause(min(TICK, self._step))
            self._pause(self._step)
        finally:
            self._merge_queue.remove(self.task.id)

    def _say(self, kind: StreamedKind, text: str) -> None:
        self._answer_messages()
        self._stream(kind, text)

    def _stream(self, kind: StreamedKind, text: str) -> None:
        words = re.findall(r"\S+\s*", text)
        for word in words:
            self.activity.say(kind, word)
            self._pause(self._step / len(words))
        self.activity.end_turn()
        self._spend()

    def _use(self, tool: str, title: str, output: str = "", succeeds: bool = True) -> None:
        self._answer_messages()
        self.activity.tool_call(call := next(self._call_ids), title, tool, "running")
        self._pause(self._step)
        self.activity.tool_call(call, outcome="completed" if succeeds else "failed", output=output)
        self._spend()

    def _answer_messages(self) -> None:
        for message in self.activity.take_messages():
            self._stream("message", f"Noted, {message.by}. A real agent would act on that now.")

    def _spend(self) -> None:
        self._tokens += self._chance.randrange(2_000, 9_000)
        self.activity.spend(self._tokens * DOLLARS_A_TOKEN[self._agent], self._tokens)

    def _pause(self, seconds: float) -> None:
        """Keep the claim alive meanwhile, and end the attempt if it is lost."""
        deadline = time.monotonic() + seconds
        while (left := deadline - time.monotonic()) > 0:
            if threads.stopping.wait(min(left, TICK)):
                raise AttemptEnded("aborted", "The demo was stopped.")
            task = self._store.get_task(self.task.id)
            if (task.status, task.started_at) != (self.task.status, self.task.started_at):
                raise AttemptEnded("aborted", "The claim was lost.")
            if time.monotonic() - self._renewed_at > LEASE / 4:
                self._store.heartbeat(task.id, claim=self.task.claim)
                self._renewed_at = time.monotonic()

    def _usual_edits(self) -> tuple[FileEdit, ...]:
        name = "_".join(re.findall(r"[a-z]{4,}", self.task.subject.lower())[:2]) or "task"
        return (FileEdit(f"src/{name}.py", f'def {name}():\n    """Simulated work."""\n'),)

    def _record(self, edits: tuple[FileEdit, ...]) -> None:
        patches = {edit.path: _patch(edit) for edit in edits}
        files = [(path, _count(text, "+"), _count(text, "-")) for path, text in patches.items()]
        patch = "".join(patches.values())
        commit = hashlib.sha1(f"{self._identity}{patch}".encode()).hexdigest()
        self._store.record_changes(*self._identity, commit, files, patch)
        self._store.record_work(*self._identity, "A simulated worktree", commit)


def _patch(edit: FileEdit) -> str:
    """One file's changes, as git prints them."""
    old, new = f"a/{edit.path}", f"b/{edit.path}"
    header = f"diff --git {old} {new}\n" + ("" if edit.before else "new file mode 100644\n")
    before, after = edit.before.splitlines(True), edit.after.splitlines(True)
    lines = difflib.unified_diff(before, after, old if before else "/dev/null", new)
    return header + "".join(lines)


def _count(patch: str, sign: str) -> int:
    return patch.count(f"\n{sign}") - 1  # The line with the file's name has the sign too.
