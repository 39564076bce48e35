"""Our side of the protocol: what an agent says becomes activity and a log, and it gets answers."""

import asyncio
from typing import Any

from acp import schema
from acp.connection import StreamDirection, StreamEvent

from graphstore.display.text import cut, valid_unicode
from graphstore.records.conversations import ToolOutcome
from graphstore.redaction import redact
from graphstore.runner.acp.permissions import Permissions
from graphstore.runner.acp.policy import SERVER_NAME, ToolCall
from graphstore.runner.drivers import JobHandle
from graphstore.runner.execution import Execution
from graphstore.runner.transcript import RESULT_LENGTH, as_result, plain

OPEN_CALLS = 200  # An agent need not say that a call has ended, so only so many are remembered.
_ROUNDING = 1e-4  # Stored costs are rounded, so their sum may be a little above the agent's own.
_OUTCOMES: dict[str | None, ToolOutcome] = {
    "pending": "pending",
    "in_progress": "running",
    "completed": "completed",
    "failed": "failed",
}

CallUpdate = schema.ToolCallStart | schema.ToolCallProgress | schema.ToolCallUpdate


class AgentClient:
    """The SDK calls `session_update` and `request_permission`, and refuses any other request."""

    def __init__(self, job: JobHandle, execution: Execution, permissions: Permissions) -> None:
        self.earlier_cost = 0.0  # of this conversation, in earlier attempts
        self.gave_up = False  # It has called fail_task.
        self._job = job
        self._activity = job.activity
        self._execution = execution
        self._permissions = permissions
        self._prompted = False  # Until then, updates replay an earlier attempt.
        self._cancelled = asyncio.Event()
        self._calls: dict[str, ToolCall] = {}
        self._message = ""  # the end of what it has said since its last tool call
        self._last_message = ""
        self._tokens = 0

    @property
    def last_words(self) -> str:
        return as_result(storable(self._message or self._last_message, self._job.secrets))

    def begin_turn(self) -> None:
        self._prompted, self._cancelled = True, asyncio.Event()
        self._end_message()

    def end_turn(self) -> None:
        """Requests that are still open get the answer that the protocol asks for."""
        self._cancelled.set()

    def observe(self, event: StreamEvent) -> None:
        if event.direction is not StreamDirection.INCOMING:
            return
        self._execution.limits.heard()
        match event.message:  # The SDK's model of a turn's end leaves the tokens out.
            case {"result": {"stopReason": _, "usage": {"totalTokens": int(tokens)}}}:
                self._tokens += tokens
                self._activity.spend(tokens=self._tokens)

    async def session_update(self, session_id: str, update: object, **meta: Any) -> None:
        if not self._prompted:
            return
        match update:
            case schema.AgentMessageChunk(content=schema.TextContentBlock(text=text)):
                self._activity.say("message", text)
                self._message = (self._message + text)[-4 * RESULT_LENGTH :]
                self._log(text)
            case schema.AgentThoughtChunk(content=schema.TextContentBlock(text=text)):
                self._activity.say("thought", text)
            case schema.ToolCallStart() | schema.ToolCallProgress():
                self._note_call(update)
            case schema.UsageUpdate(cost=schema.Cost(amount=total, currency="USD")):
                self._note_cost(total)

    async def request_permission(
        self,
        session_id: str,
        tool_call: schema.ToolCallUpdate,
        options: list[schema.PermissionOption],
        **meta: Any,
    ) -> schema.RequestPermissionResponse:
        """The lasting choices are never taken: an agent would keep them after the run."""
        deciding = asyncio.create_task(self._permissions.decide(self._note_call(tool_call)))
        cancelled = asyncio.create_task(self._cancelled.wait())
        try:
            await asyncio.wait([deciding, cancelled], return_when=asyncio.FIRST_COMPLETED)
        finally:
            cancelled.cancel()
            undecided = deciding.cancel()
            await asyncio.wait([deciding])  # It may have a request to withdraw.
        kind = None if undecided else "allow_once" if deciding.result() else "reject_once"
        for option in options:
            if option.kind == kind:
                chosen = schema.AllowedOutcome(outcome="selected", option_id=option.option_id)
                return schema.RequestPermissionResponse(outcome=chosen)
        return schema.RequestPermissionResponse(outcome=schema.DeniedOutcome(outcome="cancelled"))

    def _note_call(self, update: CallUpdate) -> ToolCall:
        call = self._calls.setdefault(update.tool_call_id, ToolCall())
        call.title, call.name = update.title or call.title, update.name or call.name
        call.kind = update.kind or call.kind
        call.meta |= update.field_meta or {}
        if update.raw_input is not None:
            call.arguments = update.raw_input
        if update.locations is not None:
            call.locations = [location.path for location in update.locations]
        self.gave_up |= call.tool_name == f"mcp__{SERVER_NAME}__fail_task"
        texts = []
        for part in update.content or ():
            match part:
                case schema.FileEditToolCallContent():
                    call.new_texts[part.path] = part.new_text
                case schema.ContentToolCallContent(content=schema.TextContentBlock(text=text)):
                    texts.append(text)
        # The raw output is preferred, since the other is often the same text in Markdown fences.
        output = update.raw_output if isinstance(update.raw_output, str) else "\n".join(texts)
        outcome = _OUTCOMES.get(update.status)
        self._end_message()
        self._activity.tool_call(
            update.tool_call_id, update.title, update.kind, outcome, output or None
        )
        if outcome in ("completed", "failed"):
            del self._calls[update.tool_call_id]
            if call.title:
                title = " ".join(storable(call.title, self._job.secrets).split())
                self._log(f"[{outcome}] {cut(title, 300)}\n")
        elif len(self._calls) > OPEN_CALLS:
            del self._calls[next(iter(self._calls))]
        return call

    def _note_cost(self, total: float) -> None:
        """The agent gives the total of the whole conversation, unless it has lost count of it."""
        if total < self.earlier_cost - _ROUNDING:
            self.earlier_cost = 0
        self._activity.spend(cost_usd=max(total - self.earlier_cost, 0))

    def _end_message(self) -> None:
        if self._message:
            self._last_message, self._message = self._message, ""
            self._log("\n")

    def _log(self, text: str) -> None:
        self._execution.transcript.feed("out", text.encode(errors="replace"))


def storable(text: str, secrets: list[str]) -> str:
    """An agent's text without secrets, escapes, or the half characters that JSON can carry."""
    return plain(redact(valid_unicode(text), secrets))
