"""Checks a run's agents before it starts, and then gives each task to the one that it chooses."""

import asyncio
import json
import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import IO

from acp import schema
from msgspec.structs import replace

from graphstore.display.failures import gist
from graphstore.display.text import cut
from graphstore.errors import TaskError
from graphstore.redaction import secrets_in
from graphstore.results import TaskView
from graphstore.runner import prompt
from graphstore.runner.acp.client import AgentClient, storable
from graphstore.runner.acp.connection import AgentConnection, AgentError, AgentRefusal, connect
from graphstore.runner.acp.dialogue import Dialogue, Stopped
from graphstore.runner.acp.permissions import Permissions
from graphstore.runner.acp.policy import SERVER_NAME, Policy
from graphstore.runner.drivers import JobHandle, find_program
from graphstore.runner.execution import AttemptEnded, Execution
from graphstore.runner.git import inherited_environment
from graphstore.runner.process import TICK, Process, Stream
from graphstore.runner.settings import AgentProgram, Agents
from graphstore.runner.transcript import plain
from graphstore.runner.watchdog import Watchdog

CHECK_SECONDS = 60
ERROR_LENGTH = 2_000
# Our MCP server needs these to open the store as the runner does.
_STORE_VARIABLES = ("TASKWEB_", "PG", "SSL_CERT_")


class AcpDriver:
    def __init__(self, agents: Agents, template: str | None) -> None:
        self._agents = agents
        self._template = template
        self._programs: dict[str, AgentProgram] = {}  # those that have passed the check
        self._faults: dict[str, str] = {}  # why each of the others cannot be used
        self._granted: set[str] = set()

    def check_agents(self, remark: Callable[[str], None], stopped: Callable[[], bool]) -> None:
        """Start each agent once. Only the default one must work, as no task may want the others."""
        default, programs = self._agents.default, self._agents.programs
        for name in sorted(programs, key=lambda name: name != default):
            try:
                self._programs[name] = _checked(name, programs[name], stopped)
            except TaskError as error:
                if name == default:
                    raise
                self._faults[name] = error.message
                remark(f"A task that chooses {name} will fail. {error.message}")

    def work(self, job: JobHandle, execution: Execution) -> str:
        name, program = self._choose(job.task)
        job.activity.open_conversation(name)
        execution.environment = {**execution.environment, **program.environment}
        try:
            return asyncio.run(self._converse(name, program, job, execution))
        except Stopped:
            raise execution.failure("The agent", None) from None
        except AgentError as error:
            _, errors = execution.transcript.take_endings()
            details = "" if isinstance(error, AgentRefusal) else errors  # A refusal says it all.
            how = cut(storable(str(error), job.secrets), ERROR_LENGTH)
            raise execution.failure("The agent", how, details) from None
        finally:
            job.activity.close_conversation()
            execution.transcript.take_endings()

    def _choose(self, task: TaskView) -> tuple[str, AgentProgram]:
        """A task's text only ever selects among what the user has configured."""
        name = prompt.metadata_text(task, "agent") or self._agents.default
        if name not in self._programs:
            known = f"This run has {', '.join(self._agents.programs)}. Add others to taskweb.toml."
            why = self._faults.get(name, known)
            raise AttemptEnded("failed", f"The task asks for the agent {name[:50]!r}. {why}")
        program = self._programs[name]
        model = prompt.metadata_text(task, "model") or program.model
        if model != program.model and model not in program.models:
            raise AttemptEnded(
                "failed",
                f"The task asks for the model {str(model)[:50]!r}. To allow it, add it to "
                f"`models` under [agents.{name}] in taskweb.toml.",
            )
        return name, replace(program, model=model)

    async def _converse(
        self, name: str, program: AgentProgram, job: JobHandle, execution: Execution
    ) -> str:
        def start(stdin: IO[bytes], stdout: IO[bytes]) -> Process:
            return execution.start(program.command, stdin, execution.transcript.feed, stdout)

        folder = execution.folder or Path.cwd()
        permissions = Permissions(job, self._policy(job, folder), self._granted, execution.limits)
        client = AgentClient(job, execution, permissions)
        with closing(permissions), _our_tools(execution) as tools:
            async with connect(program, start, client, client.observe, execution.hurried) as agent:
                dialogue = Dialogue(job, execution, agent, client)
                preface = await dialogue.open(name, str(folder), [tools], program.model)
                await dialogue.run(preface + prompt.render_for_agent(self._template, job.task))
        return client.last_words

    def _policy(self, job: JobHandle, folder: Path) -> Policy:
        """Without a worktree, the store and the agents' own programs may be in its folder."""
        programs = (program.command[0] for program in self._programs.values())
        protected = [Path(path) for path in (job.store.location, *programs)]
        return Policy(job.root, folder, self._agents.allow, self._agents.allow_tools, protected)


@contextmanager
def _our_tools(execution: Execution) -> Iterator[schema.McpServerStdio]:
    """The claim goes in a private file.

    Agents drop an MCP server's variables that look secret, or put them all on a command line.
    """
    needed = {
        name: value
        for name, value in execution.environment.items()
        # The server can hide from the agent's reports only the secrets that it knows.
        if name.startswith(_STORE_VARIABLES) or secrets_in({name: value})
    }
    needed["TASKWEB_RUN"] = execution.mark
    with execution.watchdog.private_file() as file:
        json.dump(needed, file)
        file.flush()
        # Without -P, a module that the agent wrote in its folder could stand in for one of ours.
        arguments = ["-P", "-m", "taskweb", "mcp", "--for-claim", file.name]
        yield schema.McpServerStdio(
            name=SERVER_NAME, command=sys.executable, args=arguments, env=[]
        )


def _checked(name: str, program: AgentProgram, stopped: Callable[[], bool]) -> AgentProgram:
    remedy = program.install and f"Install it with `{program.install}`."
    program = replace(program, command=find_program(program.command, remedy))
    environment = inherited_environment() | dict(program.environment)
    errors = bytearray()

    def keep_errors(stream: Stream, data: bytes) -> None:
        errors[:] = (errors + data)[-4000:]

    def start(stdin: IO[bytes], stdout: IO[bytes]) -> Process:
        mark = watchdog.new_mark()
        return Process(
            watchdog, program.command, mark, None, environment, keep_errors, stdin, stdout
        )

    async def check() -> None:
        async with connect(program, start, object(), lambda event: None, stopped) as agent:
            await _try_out(agent, program, stopped)

    try:
        with closing(Watchdog()) as watchdog:
            asyncio.run(check())
    except AgentError as error:
        printed = "" if isinstance(error, AgentRefusal) else errors.decode(errors="replace")
        message = f"The agent {name} {error}. {gist(plain(printed)) if printed.strip() else ''}"
        message = " ".join(storable(message, secrets_in(environment)).split())
        raise TaskError("invalid_arguments", cut(message, ERROR_LENGTH)) from None
    return program


async def _try_out(
    agent: AgentConnection, program: AgentProgram, stopped: Callable[[], bool]
) -> None:
    """Go as far as a conversation with the right model and mode. With no prompt, it is free."""

    async def steps() -> None:
        await agent.initialize()
        await agent.require_login()
        await agent.begin(os.getcwd(), [], program.model)

    trying, deadline = asyncio.create_task(steps()), time.monotonic() + CHECK_SECONDS
    while not (trying.done() or stopped() or time.monotonic() > deadline):
        await asyncio.wait([trying], timeout=TICK)
    if not trying.cancel():
        trying.result()
    elif not stopped():
        raise AgentError(f"gave no answer over the Agent Client Protocol in {CHECK_SECONDS} s")
