"""An agent that speaks ACP and does what a script says. It is run as a program, and uses no SDK.

$MARKS/script.json has a list of turns for each task, and a turn is a list of steps. Each prompt
about a task plays its next turn, in whichever process. What the agent hears goes to $MARKS/heard.
"""

import json
import os
import queue
import subprocess
import sys
import threading
from pathlib import Path

MARKS = Path(os.environ["MARKS"])
TASK = os.environ.get("TASKWEB_TASK_ID", "")
OPTIONS = set(sys.argv[1:])
KINDS = ("allow_always", "allow_once", "reject_always", "reject_once")
SETTINGS = {
    "modes": {
        "currentModeId": "auto",
        "availableModes": [{"id": mode, "name": mode} for mode in ("auto", "default")],
    },
    "configOptions": [
        {"id": "m", "name": "Model", "category": "model", "type": "select"}
        | {"currentValue": "small", "options": []}
    ],
}


class Cancelled(Exception):
    pass


def send(**message):
    print(json.dumps({"jsonrpc": "2.0", **message}), flush=True)


def heard(**fields):
    with open(MARKS / "heard", "a") as file:
        file.write(json.dumps({"task": TASK, **fields}) + "\n")


class Agent:
    def __init__(self):
        self.requests, self.answers = queue.Queue(), queue.Queue()
        self.cancelled = threading.Event()
        self.session = self.servers = None
        self.stop_reason = "end_turn"

    def listen(self):
        for line in sys.stdin:
            message = json.loads(line)
            if message.get("method") == "session/cancel":
                heard(cancel=True)
                self.cancelled.set()
            elif "method" in message and "id" in message:
                self.requests.put(message)
            elif "result" in message:
                self.answers.put(message)
        if "--stubborn" not in OPTIONS:
            os._exit(0)

    def serve(self):
        threading.Thread(target=self.listen, daemon=True).start()
        while request := self.requests.get():
            handler = getattr(self, "on_" + request["method"].replace("/", "_"))
            reply = handler(**request["params"])
            send(id=request["id"], **(reply if "error" in reply else {"result": reply}))

    def on_initialize(self, **_):
        resumes = {} if OPTIONS & {"--loads", "--forgets"} else {"resume": {}}
        capabilities = {"sessionCapabilities": resumes, "loadSession": "--loads" in OPTIONS}
        if "--says-logged-out" in OPTIONS:
            capabilities["auth"] = {"status": {}}
        return {"protocolVersion": 1, "agentCapabilities": capabilities}

    def on_auth_status(self):
        return {"state": "unauthenticated"}

    def on_session_new(self, **given):
        if "--logged-out" in OPTIONS:
            return {"error": {"code": -32000, "message": "Authentication required"}}
        self.session, self.servers = os.urandom(4).hex(), given["mcpServers"]
        return {"sessionId": self.session, **SETTINGS}

    def on_session_resume(self, **given):
        self.session, self.servers = given["sessionId"], given["mcpServers"]
        return SETTINGS

    def on_session_load(self, **given):
        self.session = given["sessionId"]
        self.say("An old message")
        return self.on_session_resume(**given)

    def on_session_set_mode(self, **given):
        heard(mode=given["modeId"])
        return {}

    def on_session_set_config_option(self, value, **_):
        heard(model=value)
        return {"configOptions": []}

    def on_session_prompt(self, prompt, **_):
        heard(prompt=prompt[0]["text"], session=self.session, options=sorted(OPTIONS))
        played = MARKS / f"turns-{TASK}"
        number = int(played.read_text()) if played.exists() else 0
        played.write_text(str(number + 1))
        turns = json.loads((MARKS / "script.json").read_text())[TASK]
        self.cancelled.clear()
        self.stop_reason = "end_turn"
        try:
            for name, *arguments in turns[number] if number < len(turns) else ():
                if reply := getattr(self, name)(*arguments):
                    return reply
        except Cancelled:
            self.stop_reason = "cancelled"
            self.spend(0.01)
        return {"stopReason": self.stop_reason, "usage": {"totalTokens": 100}}

    def update(self, kind, /, **fields):
        update = {"sessionUpdate": kind, **fields}
        send(method="session/update", params={"sessionId": self.session, "update": update})

    # The rest are the steps of a script.

    def say(self, text, times=1):
        for _ in range(times):
            self.update("agent_message_chunk", content={"type": "text", "text": text})

    def spend(self, dollars):
        file = MARKS / f"cost-{self.session}"
        total = dollars + (float(file.read_text()) if file.exists() else 0)
        file.write_text(str(total))
        self.update("usage_update", used=1, size=9, cost={"amount": total, "currency": "USD"})

    def write(self, path, text):
        if self._use("edit", f"Write {path}", locations=[{"path": os.path.abspath(path)}]):
            Path(path).write_text(text)

    def shell(self, command):
        if self._use("execute", command, rawInput={"command": command}):
            subprocess.run(command, shell=True, stdin=subprocess.DEVNULL, stdout=sys.stderr)

    def vague(self):
        self._use("edit", "Edit files")

    def report(self, tool, arguments):
        """Call one of Taskweb's tools, on a server that gets none of our environment."""
        if not self._use("other", tool, name=f"mcp__taskweb__{tool}", rawInput=arguments):
            return
        [server] = self.servers
        client = {"name": "scripted", "version": "1"}
        hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}
        call = {"name": tool, "arguments": {"task_id": TASK, **arguments}}
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        command, environment = [server["command"], *server["args"]], {"HOME": str(MARKS)}
        with subprocess.Popen(command, env=environment, **pipes) as process:
            for message in (
                {"id": 1, "method": "initialize", "params": hello},
                {"method": "notifications/initialized"},
                {"id": 2, "method": "tools/call", "params": call},
            ):
                print(json.dumps({"jsonrpc": "2.0", **message}), file=process.stdin, flush=True)
                reply = "id" in message and json.loads(process.stdout.readline())
        heard(tool=tool, refused=reply["result"]["isError"])

    def wait(self, mark):
        (draft := MARKS / f"draft-{TASK}").write_text(str(os.getpid()))
        draft.replace(MARKS / f"waiting-{TASK}")
        while not (MARKS / mark).exists():
            if self.cancelled.wait(0.02) and "--stubborn" not in OPTIONS:
                raise Cancelled

    def think(self, seconds):
        if self.cancelled.wait(seconds):
            raise Cancelled

    def chatter(self):
        while not self.cancelled.wait(0.02):
            self.say(".")
        raise Cancelled

    def raw(self, line):
        sys.stdout.buffer.write(line.encode("latin-1") + b"\n")
        sys.stdout.flush()

    def endless(self):
        while True:
            sys.stdout.write("x" * 65_536)

    def end(self, reason):
        self.stop_reason = reason

    def error(self, message):
        return {"error": {"code": -32603, "message": message}}

    def crash(self):
        child = subprocess.Popen(["sleep", "600"], start_new_session=True)  # It keeps our pipes.
        (MARKS / "child").write_text(str(child.pid))
        print("Out of memory", file=sys.stderr, flush=True)
        os._exit(3)

    def _use(self, kind, title, **details):
        """Ask as the Claude adapter does: a placeholder first, and the details in an update."""
        call = {"toolCallId": os.urandom(4).hex()}
        self.update("tool_call", **call, title="Preparing…", kind=kind, status="pending")
        self.update("tool_call_update", **call, title=title, **details)
        options = [{"optionId": kind, "name": kind, "kind": kind} for kind in KINDS]
        params = {"sessionId": self.session, "toolCall": call, "options": options}
        send(id=0, method="session/request_permission", params=params)
        choice = self.answers.get()["result"]["outcome"].get("optionId")
        heard(asked=title, choice=choice)
        if choice is None:
            raise Cancelled
        allowed = choice == "allow_once"
        self.update("tool_call_update", **call, status="completed" if allowed else "failed")
        return allowed


if __name__ == "__main__":
    Agent().serve()
