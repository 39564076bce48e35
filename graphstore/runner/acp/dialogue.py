"""One attempt's turns with an agent: the task, people's messages, one reminder, and its report."""

import asyncio
import time
from collections.abc import Coroutine, Sequence
from contextlib import suppress
from typing import Any, TypeVar

from graphstore.records.attempts import Attempt
from graphstore.results import TaskView
from graphstore.runner.acp.client import AgentClient
from graphstore.runner.acp.connection import AgentConnection, AgentError, AgentRefusal
from graphstore.runner.drivers import JobHandle
from graphstore.runner.execution import AttemptEnded, Execution, paragraphs
from graphstore.runner.process import TICK

R = TypeVar("R")

CANCEL_GRACE = 5  # seconds for an agent to end a cancelled turn, and say what it cost

_RESUMED = """\
You have worked on this task earlier in this conversation. Go on from there, and report again. \
This is how the task stands now, with any answer, review or failure since.

"""
_REMINDER = """\
You ended your turn without reporting on task {id}. If work remains, do it now. Then call one of \
the tools of the `taskweb` server: complete_task if the task is done, ask_question if a person \
must decide something, or fail_task if it cannot be done."""
_SILENCES = {
    "refusal": "It declined to go on",
    "max_tokens": "It reached its limit on tokens",
    "max_turn_requests": "It reached its limit on steps",
}


class Stopped(Exception):
    """The execution has said that the agent must stop, and knows why."""


class Dialogue:
    def __init__(
        self, job: JobHandle, execution: Execution, agent: AgentConnection, client: AgentClient
    ) -> None:
        self._job = job
        self._execution = execution
        self._agent = agent
        self._client = client

    async def open(self, name: str, folder: str, servers: Sequence[Any], model: str | None) -> str:
        """Begin or resume the conversation, and return what goes before the task's prompt."""
        job, agent = self._job, self._agent
        await self._unless_stopped(agent.initialize())
        attempts = await asyncio.to_thread(job.reporter.attempts)
        preface = ""
        if earlier := resumable(attempts, job.task, name):
            try:
                await self._unless_stopped(agent.resume(earlier, folder, servers, model))
            except AgentRefusal as refusal:
                job.activity.remark(f"A new conversation begins, because the agent {refusal}.")
            else:
                costs = (one.cost_usd or 0 for one in attempts if one.conversation_id == earlier)
                self._client.earlier_cost = sum(costs)
                job.activity.remark("The earlier conversation goes on.")
                preface = _RESUMED
        if not preface:
            await self._unless_stopped(agent.begin(folder, servers, model))
        job.activity.open_conversation(name, agent.session_id)
        return preface

    async def run(self, prompt: str) -> None:
        """Return once the agent has reported the task done. Raise for any other ending."""
        job, reminded = self._job, False
        prompt = paragraphs(prompt, self._take_messages())
        while True:
            stop_reason = await self._turn(prompt)
            attempt = await asyncio.to_thread(job.reporter.attempt, job.attempt)
            if attempt and attempt.outcome != "running":  # The store knows how it really ended.
                raise AttemptEnded("aborted", "The claim was ended.")
            if attempt and attempt.asked:
                raise AttemptEnded("question")
            if self._execution.should_stop():
                if attempt and attempt.reported:
                    return
                raise Stopped
            if messages := self._take_messages():
                prompt = messages
            elif attempt and attempt.reported:
                return
            elif reminded:
                raise self._unreported(stop_reason)
            else:
                job.activity.remark("The agent ended its turn without a report, and is reminded.")
                prompt, reminded = _REMINDER.format(id=job.task.id), True

    async def _turn(self, prompt: str) -> str:
        """A message interrupts the turn, since the protocol has no way to add to one."""
        execution = self._execution
        self._client.begin_turn()
        turn = asyncio.create_task(self._agent.prompt(prompt))
        cancelling = None
        try:
            await asyncio.wait([turn], timeout=TICK)
            while not turn.done() and not execution.should_stop():
                if not cancelling and self._job.activity.has_messages:
                    cancelling = asyncio.create_task(self._cancel())
                await asyncio.wait([turn], timeout=TICK)
            if turn.done():
                return turn.result()
            # An agent that has failed its task is about to end, and a cancelled reply has no price.
            if self._client.gave_up:
                await self._give_grace(turn)
            if not turn.done():
                cancelling = asyncio.create_task(self._cancel())
                await self._give_grace(turn)
            raise Stopped
        finally:
            self._client.end_turn()
            self._job.activity.end_turn()
            await _abandon(turn, cancelling)

    async def _give_grace(self, turn: "asyncio.Task[str]") -> None:
        deadline = time.monotonic() + CANCEL_GRACE
        while not (turn.done() or self._execution.hurried()) and time.monotonic() < deadline:
            await asyncio.wait([turn], timeout=TICK)

    async def _cancel(self) -> None:
        with suppress(AgentError):  # The turn itself ends with the same error.
            await self._agent.cancel()
        self._client.end_turn()

    async def _unless_stopped(self, step: Coroutine[Any, Any, R]) -> R:
        running = asyncio.create_task(step)
        while not running.done():
            if self._execution.should_stop():
                await _abandon(running)
                raise Stopped
            await asyncio.wait([running], timeout=TICK)
        return running.result()

    def _take_messages(self) -> str:
        """Take them only to send them. Those that are left become notes on the task."""
        taken = self._job.activity.take_messages()
        return paragraphs(*(f"A message from {one.by}:\n\n{one.text}" for one in taken))

    def _unreported(self, stop_reason: str) -> AttemptEnded:
        what = _SILENCES.get(stop_reason, "It ended its turn")
        words = self._client.last_words
        said = f"Its last words: {words}" if words else "It said nothing."
        text = f"{what} and did not report, even after a reminder. {said}"
        return AttemptEnded("question", text, suspect=True)


def resumable(attempts: Sequence[Attempt], task: TaskView, agent_name: str) -> str | None:
    """The id of the conversation to go on with, if the task goes on from where that one stopped.

    One that failed by itself is left, and so is one whose worktree, and so its paths, are gone.
    """
    for attempt in reversed(attempts):
        if attempt.outcome == "completed":
            return None
        if attempt.conversation_id:
            broken = attempt.outcome == "failed" and not attempt.reported
            moved = (task.work and task.work.attempt) != (attempt.work and attempt.work.attempt)
            fits = attempt.agent_name == agent_name and not (broken or moved)
            return attempt.conversation_id if fits else None
    return None


async def _abandon(*tasks: "asyncio.Task[Any] | None") -> None:
    started = [task for task in tasks if task]
    for task in started:
        task.cancel()
    await asyncio.gather(*started, return_exceptions=True)
