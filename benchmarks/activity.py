"""Twenty agents' updates on their way to a socket, and the runner's and the server's memory.

Run it with `python -m benchmarks.activity`, and with `--seconds 600` for the memory. It reads
/proc, so it needs Linux.
"""

import argparse
import json
import re
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from types import SimpleNamespace

import graphstore
from benchmarks import activity_paint
from benchmarks.store import report
from benchmarks.usage import cpu_seconds, megabytes
from tests.support import postgres
from tests.support.server import TASKWEB, Server, serve, wait_for

PLACES = ("folder", "server", "postgresql")
PANELS = 4  # sockets that each watch one task, beside the one that watches the runners
STAMP = re.compile(r"@([\d.]+)@")

# It speaks the Agent Client Protocol, and each of its updates holds the time at which it was sent.
AGENT = """
import itertools, json, random, sys, time

def send(**message):
    print(json.dumps({"jsonrpc": "2.0", **message}), flush=True)

def work(rate):
    time.sleep(random.random())
    for step in itertools.count():
        stamp, call = f"@{time.time():.4f}@", f"call-{step // 10}"
        if step % 10 == 0:
            update = {"sessionUpdate": "tool_call", "toolCallId": call, "title": stamp}
        elif step % 10 == 1:
            update = {"sessionUpdate": "tool_call_update", "toolCallId": call, "title": stamp}
            update["status"] = "completed"
        else:
            content = {"type": "text", "text": f"Some words of the agent's, at {stamp}.\\n"}
            update = {"sessionUpdate": "agent_message_chunk", "content": content}
        send(method="session/update", params={"sessionId": "one", "update": update})
        time.sleep(1 / rate)

for line in sys.stdin:
    request = json.loads(line)
    if request.get("method") == "session/prompt":
        work(float(sys.argv[1]))
    elif "id" in request:
        send(id=request["id"], result={"protocolVersion": 1, "sessionId": "one"})
"""


def listen(server: Server, store: str, request: dict[str, str], seconds: float) -> list[float]:
    """Milliseconds from each update until the socket first showed it."""
    delays, began = [], time.time()
    shown: set[str] = set()
    with server.socket(store) as feed:
        feed.until().connection.send(json.dumps(request))
        while time.time() < began + seconds:
            text, now = feed.connection.recv(30), time.time()
            stamps = set(STAMP.findall(text))
            # What was sent before the socket had settled would count its connecting.
            delays += [(now - float(s)) * 1000 for s in stamps - shown if float(s) > began + 1]
            shown |= stamps
    return delays


def measure(place: str, root: Path, options: argparse.Namespace) -> None:
    location = postgres.shared().new_store() if place == "postgresql" else graphstore.init(root)
    with ExitStack() as stack:
        store = stack.enter_context(graphstore.open(location))
        store.create_tasks([{"subject": f"Task {number}"} for number in range(100)])
        server = stack.enter_context(serve(location))
        [name] = server.stores()
        command = [TASKWEB, "run", "--jobs", str(options.agents), "--no-worktree", "--acp"]
        command += ["--", sys.executable, "-IS", "-c", AGENT, str(options.rate)]
        address = f"{server.url}/s/{name}" if place == "server" else str(location)
        environment = server.env | {"TASKWEB_STORE": address}
        process = subprocess.Popen(command, cwd=root, env=environment, stdout=subprocess.DEVNULL)
        stack.enter_context(process)
        stack.callback(process.send_signal, signal.SIGINT)

        def at_work() -> list[str]:
            assert process.poll() is None, "the runner has ended"
            jobs = [job for runner in store.list_runners().runners for job in runner.jobs]
            talking = [job.task_id for job in jobs if STAMP.search(job.doing)]
            return talking if len(talking) == options.agents else []

        watched = wait_for(at_work)[:PANELS]
        if options.paint:
            activity_paint.measure(server, name, watched[0], options.seconds, place)
            return
        requests = [{"type": "watch_task", "task_id": task_id} for task_id in watched]
        with ThreadPoolExecutor(PANELS + 1) as pool:
            cards, *panels = (
                pool.submit(listen, server, name, request, options.seconds)
                for request in ({"type": "watch_runners"}, *requests)
            )
            programs = {"runner": SimpleNamespace(process=process), "server": server}
            time.sleep(options.seconds / 4)
            before = {who: (megabytes(one), cpu_seconds(one)) for who, one in programs.items()}
            time.sleep(rest := options.seconds * 3 / 4)
            after = {who: (megabytes(one), cpu_seconds(one)) for who, one in programs.items()}
        conversations = [delay for panel in panels for delay in panel.result()]
        for what, delays in (("a card", cards.result()), ("a panel", conversations)):
            p95 = statistics.quantiles(delays, n=20)[-1]
            report(f"{place}: to {what}, p95 of {len(delays):,}", p95, 200, "ms", "<=", 1)
        for who in programs:
            busy = (after[who][1] - before[who][1]) / rest
            what = f"{place}: {who}'s memory, at {busy:.0%} of a core"
            report(what, after[who][0], before[who][0], "MB", "<=", 1.05)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--agents", type=int, default=20)
    parser.add_argument("--rate", type=float, default=10, help="updates a second from each")
    parser.add_argument("--seconds", type=float, default=40)
    parser.add_argument("--place", choices=PLACES, action="append", help="the runner's store")
    parser.add_argument("--paint", action="store_true", help="time Chromium, and not sockets")
    options = parser.parse_args()
    print(f"{'':<50} {'ours':>10} {'beside':>10} {'':<5} {'ratio':>6}  target")
    for place in options.place or PLACES:
        with tempfile.TemporaryDirectory() as scratch:
            measure(place, Path(scratch), options)


if __name__ == "__main__":
    main()
