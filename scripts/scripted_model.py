"""A stand-in for Anthropic's Messages API on loopback, so that the real Claude Code can be run.

A script is a function from the conversation so far to the model's next step.
"""

import json
import re
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

INPUT_TOKENS, OUTPUT_TOKENS = 1000, 100  # Every reply reports these, so a cost can be predicted.


class ToolUse(NamedTuple):
    name: str
    arguments: dict[str, Any]


class Conversation(NamedTuple):
    text: str  # all of its messages, as JSON
    turn: int  # how many replies the model has given in it
    folder: str  # the agent's working folder
    model: str


Step = ToolUse | str
Script = Callable[[Conversation], Step]


class ScriptedModel(ThreadingHTTPServer):
    def __init__(self, script: Script) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.script = script
        self.conversations: list[Conversation] = []  # one for each reply that the script gave
        self.ids = count()

    def environment(self, home: Path, path: str) -> dict[str, str]:
        """The whole environment for Claude Code, which then reaches nothing but this server."""
        return {
            "PATH": path,
            "HOME": str(home),
            "CLAUDE_CONFIG_DIR": str(home / "claude"),
            "TASKWEB_HOME": str(home / "taskweb"),
            "ANTHROPIC_API_KEY": "dummy-key-0000",
            "ANTHROPIC_BASE_URL": f"http://127.0.0.1:{self.server_port}",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "DISABLE_AUTOUPDATER": "1",
            "DISABLE_TELEMETRY": "1",
        }


@contextmanager
def serving(script: Script) -> Iterator[ScriptedModel]:
    with ScriptedModel(script) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


class _Handler(BaseHTTPRequestHandler):
    server: ScriptedModel

    def log_message(self, *arguments: Any) -> None:
        pass

    def do_POST(self) -> None:
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.send_response(200)
        if "count_tokens" in self.path:
            self.end_headers()
            self.wfile.write(b'{"input_tokens": 1}')
            return
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        # A request without tools is Claude Code's own errand, such as naming the conversation.
        if not body.get("tools"):
            self._stream("Untitled", body["model"], 0, 0)
            return
        folder = re.search(r"orking directory: ([^\s\\]+)", json.dumps(body))
        turn = sum(message["role"] == "assistant" for message in body["messages"])
        text = json.dumps(body["messages"])
        conversation = Conversation(text, turn, folder[1] if folder else "", body["model"])
        self.server.conversations.append(conversation)
        self._stream(self.server.script(conversation), body["model"], INPUT_TOKENS, OUTPUT_TOKENS)

    def _stream(self, step: Step, model: str, tokens_in: int, tokens_out: int) -> None:
        number = next(self.server.ids)
        if isinstance(step, ToolUse):
            block = {"type": "tool_use", "id": f"toolu_{number}", "name": step.name, "input": {}}
            delta = {"type": "input_json_delta", "partial_json": json.dumps(step.arguments)}
        else:
            block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": step}
        message = {"id": f"msg_{number}", "type": "message", "role": "assistant", "content": []}
        usage = {"input_tokens": tokens_in, "output_tokens": 0}
        stop = {"stop_reason": "tool_use" if isinstance(step, ToolUse) else "end_turn"}
        self._event("message_start", message={**message, "model": model, "usage": usage})
        self._event("content_block_start", index=0, content_block=block)
        self._event("content_block_delta", index=0, delta=delta)
        self._event("content_block_stop", index=0)
        self._event("message_delta", delta=stop, usage={"output_tokens": tokens_out})
        self._event("message_stop")

    def _event(self, kind: str, **fields: Any) -> None:
        data = json.dumps({"type": kind, **fields})
        self.wfile.write(f"event: {kind}\ndata: {data}\n\n".encode())
