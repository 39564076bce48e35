"""One agent process on the other end of the protocol, from its start to its exit."""

import asyncio
import logging
import os
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from importlib.metadata import version
from typing import IO, Any, TypeVar, cast

import acp
from acp import schema
from acp.client import ClientSideConnection
from acp.connection import StreamEvent
from pydantic import ValidationError

from graphstore.display.text import valid_unicode
from graphstore.runner.process import TICK, Process, describe
from graphstore.runner.settings import AgentProgram

R = TypeVar("R")

EXIT_GRACE = 2  # seconds for an agent to save its conversation once its input has closed
MESSAGE_MIB = 64  # A message may hold a whole file or an image, but must end.
_AUTH_REQUIRED = acp.RequestError.auth_required().code

# The SDK logs a traceback for each malformed message, which would bury the run's own output.
logging.getLogger("acp").setLevel(logging.CRITICAL)

# It is given the program's standard input and output.
StartProcess = Callable[[IO[bytes], IO[bytes]], Process]
Session = schema.NewSessionResponse | schema.ResumeSessionResponse | schema.LoadSessionResponse


class AgentError(Exception):
    """The message is the end of a sentence whose subject is the agent."""


class AgentRefusal(AgentError):
    """The agent is still there, and has answered a request with an error."""


class AgentOutput(asyncio.StreamReader):
    """The SDK collects a line of any length, so this ends the stream at one that is too long."""

    overflowed = False
    _line_length = 0

    def feed_data(self, data: Any) -> None:
        _, newline, rest = data.rpartition(b"\n")
        self._line_length = len(rest) + (0 if newline else self._line_length)
        self.overflowed |= self._line_length > MESSAGE_MIB * 2**20
        if self.overflowed:
            self.feed_eof()
        else:
            super().feed_data(data)


class AgentConnection:
    def __init__(
        self,
        program: AgentProgram,
        protocol: ClientSideConnection,
        output: AgentOutput,
        exited: Awaitable[int | None],
    ) -> None:
        self._output = output
        self._program = program
        self._protocol = protocol
        self._exited = asyncio.ensure_future(exited)
        self._capabilities = schema.AgentCapabilities()
        self.session_id = ""

    async def initialize(self) -> None:
        """We offer no files and no terminal, so the agent uses its own and asks us first."""
        us = schema.Implementation(name="taskweb", version=version("taskweb"))
        reply = await self._call(self._protocol.initialize(acp.PROTOCOL_VERSION, client_info=us))
        if reply.protocol_version != acp.PROTOCOL_VERSION:
            raise AgentError(f"speaks version {reply.protocol_version} of the protocol, and not 1")
        self._capabilities = reply.agent_capabilities or self._capabilities

    async def require_login(self) -> None:
        """An agent that cannot be asked refuses its first conversation instead."""
        auth = self._capabilities.auth
        if auth and auth.status is not None:
            status = await self._call(self._protocol.auth_status())
            if status.state == "unauthenticated":
                raise self._logged_out()

    async def begin(self, folder: str, servers: Sequence[Any], model: str | None) -> None:
        session = await self._call(self._protocol.new_session(folder, mcp_servers=list(servers)))
        self.session_id = session.session_id
        await self._configure(session, model)

    async def resume(
        self, session_id: str, folder: str, servers: Sequence[Any], model: str | None
    ) -> None:
        sessions = self._capabilities.session_capabilities
        place: dict[str, Any] = {"session_id": session_id, "cwd": folder, "mcp_servers": servers}
        session: Session
        if sessions and sessions.resume is not None:
            session = await self._call(self._protocol.resume_session(**place))
        elif self._capabilities.load_session:
            session = await self._call(self._protocol.load_session(**place))
        else:
            raise AgentRefusal("cannot resume a conversation")
        self.session_id = session_id
        await self._configure(session, model)

    async def prompt(self, text: str) -> str:
        """Return why the agent's turn ended."""
        block = schema.TextContentBlock(type="text", text=valid_unicode(text))
        return (await self._call(self._protocol.prompt(self.session_id, [block]))).stop_reason

    async def cancel(self) -> None:
        await self._call(self._protocol.cancel(self.session_id))

    async def _configure(self, session: Session, model: str | None) -> None:
        """The mode comes last, since a change of model may change it."""
        if model:
            options = session.config_options or ()
            ids = [option.id for option in options if option.category == "model"]
            if not ids:
                raise AgentRefusal("cannot be given a model. Name the model in its command instead")
            await self._call(self._protocol.set_config_option(ids[0], self.session_id, model))
        modes = [mode.id for mode in session.modes.available_modes] if session.modes else []
        wanted = self._program.mode or "default"
        if wanted in modes:
            await self._call(self._protocol.set_session_mode(self.session_id, wanted))
        elif self._program.mode:
            raise AgentRefusal(f"has no mode {wanted!r}. It has: {', '.join(modes) or 'none'}")

    async def _call(self, request: Awaitable[R]) -> R:
        """A child of the agent may keep its output open, so its exit is watched as well."""
        reply = asyncio.ensure_future(request)
        try:
            await asyncio.wait([reply, self._exited], return_when=asyncio.FIRST_COMPLETED)
            return await asyncio.wait_for(reply, TICK)  # Its last reply may still be in the pipe.
        except acp.RequestError as error:
            if error.code == _AUTH_REQUIRED:
                raise self._logged_out() from None
            details = error.data.get("details") if isinstance(error.data, dict) else error.data
            said = ": ".join(str(part) for part in (error, details) if part).removesuffix(".")
            raise AgentRefusal(f"reported an error: {said}") from None
        except ValidationError:
            raise AgentError("sent a reply that the protocol does not allow") from None
        except (ConnectionError, TimeoutError):
            if self._output.overflowed:
                raise AgentError(f"sent a message of more than {MESSAGE_MIB} MiB") from None
            await asyncio.wait([self._exited], timeout=EXIT_GRACE)
            status = self._exited.result() if self._exited.done() else None
            raise AgentError("broke off" if status is None else describe(status)) from None
        finally:
            reply.cancel()

    def _logged_out(self) -> AgentRefusal:
        remedy = self._program.login or "Start it by hand, and log in."
        return AgentRefusal(f"is not logged in. {remedy.removesuffix('.')}")


@asynccontextmanager
async def connect(
    program: AgentProgram,
    start: StartProcess,
    client: object,
    observe: Callable[[StreamEvent], None],
    hurried: Callable[[], bool],
) -> AsyncIterator[AgentConnection]:
    """Start the agent. On leaving, it is asked to exit, and then ended like any command."""
    loop, given_up = asyncio.get_running_loop(), asyncio.Event()
    async with AsyncExitStack() as stack:
        its_input, our_output = map(stack.enter_context, _pipe())
        our_input, its_output = map(stack.enter_context, _pipe())
        with its_input, its_output:
            process = stack.enter_context(start(its_input, its_output))
        exited = loop.run_in_executor(None, process.wait, given_up.is_set, hurried)
        stack.push_async_callback(asyncio.wait, [exited])
        stack.callback(given_up.set)

        reader = AgentOutput()
        reading, _ = await loop.connect_read_pipe(
            lambda: asyncio.StreamReaderProtocol(reader), our_input
        )
        writing, flow = await loop.connect_write_pipe(
            lambda: asyncio.StreamReaderProtocol(asyncio.StreamReader()), our_output
        )
        writer = asyncio.StreamWriter(writing, flow, None, loop)
        protocol = acp.connect_to_agent(
            cast(acp.Client, client), writer, reader, observers=[observe]
        )
        try:
            yield AgentConnection(program, protocol, reader, exited)
        finally:
            if not writing.is_closing():
                writing.abort()
            await _wait_for_exit(exited, hurried)
            await protocol.close()
            reading.close()


async def _wait_for_exit(exited: "asyncio.Future[int | None]", hurried: Callable[[], bool]) -> None:
    for _ in range(round(EXIT_GRACE / TICK)):
        if exited.done() or hurried():
            return
        await asyncio.wait([exited], timeout=TICK)


def _pipe() -> tuple[IO[bytes], IO[bytes]]:
    read, write = os.pipe()
    return os.fdopen(read, "rb", 0), os.fdopen(write, "wb", 0)
