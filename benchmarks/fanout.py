"""One change to 500 open sockets, the idle server's CPU, and REST calls at two store sizes.

Run it with `python -m benchmarks.fanout`. It reads CPU time from /proc, so it needs Linux.
"""

import argparse
import http.client
import json
import os
import selectors
import socket
import statistics
import tempfile
import time
from contextlib import ExitStack, closing
from pathlib import Path

import graphstore
from tests.support.folders import own_store, write_claude_task
from tests.support.server import Server, serve


def open_socket(server: Server, store: str) -> socket.socket:
    """A bare socket, so that the time measured is the server's and not a client library's."""
    connection = socket.create_connection(("127.0.0.1", server.port))
    request = (
        f"GET /ws/v1/stores/{store} HTTP/1.1\r\nHost: 127.0.0.1:{server.port}\r\n"
        f"Authorization: Bearer {server.token}\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
        "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Version: 13\r\n\r\n"
    )
    connection.sendall(request.encode())
    return connection


def wait_for_all(sockets: selectors.BaseSelector, marker: bytes) -> int:
    """Read until every socket has shown the marker. Return how many never did."""
    waiting = {key.fileobj: b"" for key in sockets.get_map().values()}
    while waiting and (ready := sockets.select(timeout=20)):
        for key, _ in ready:
            data = key.data.recv(1 << 20)
            if not data:
                raise SystemExit("The server closed a socket.")
            if key.fileobj in waiting:
                seen = waiting[key.fileobj] = waiting[key.fileobj][-len(marker) :] + data
                if marker in seen:
                    del waiting[key.fileobj]
    return len(waiting)


def fan_out(sockets: selectors.BaseSelector, folder: Path, changes: int) -> tuple[list[float], int]:
    """Milliseconds from the start of another process's write until the last socket has it."""
    times, lost = [], 0
    with graphstore.open(folder) as store:
        for number in range(changes):
            started = time.perf_counter()
            store.update_task(task_id=1, subject=f"change {number}.")
            lost += wait_for_all(sockets, f"change {number}.".encode())
            times.append((time.perf_counter() - started) * 1000)
            time.sleep(0.05)
    return times, lost


def idle_percent(server: Server, seconds: float) -> float:
    def used() -> float:
        fields = Path(f"/proc/{server.process.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    time.sleep(6)  # The file watcher stays alert for five seconds after a change.
    before = used()
    time.sleep(seconds)
    return (used() - before) / seconds * 100


def request_ms(server: Server, store: str, operation: str, arguments: dict[str, object]) -> float:
    headers, times = {"Authorization": f"Bearer {server.token}"}, []
    with closing(http.client.HTTPConnection("127.0.0.1", server.port)) as connection:
        for _ in range(60):
            started = time.perf_counter()
            path = f"/api/v1/stores/{store}/ops/{operation}"
            connection.request("POST", path, json.dumps(arguments).encode(), headers)
            response = connection.getresponse()
            assert response.status == 200, response.read()
            response.read()
            times.append((time.perf_counter() - started) * 1000)
    return statistics.median(times)


def row(what: str, ours: float, unit: str, beside: float, target: str) -> None:
    ratio = f"{ours / beside:.2f}" if beside else ""
    print(f"{what:48}{ours:8.1f} {unit:3}{beside:8.1f}{ratio:>7}  {target}", flush=True)


def measure_sockets(root: Path, count: int, idle_seconds: float) -> None:
    folder = own_store(root / "shop", tasks=100)
    for number in range(300):
        (lists := root / "home/claude/tasks" / f"{number:08x}").mkdir(parents=True)
        if number % 10 == 0:
            write_claude_task(lists, 1)
        os.utime(lists, (0, 0))
    with serve(home=root / "home", cwd=folder.parent) as server, ExitStack() as stack:
        assert len(server.stores()) == 31, "the server did not find the lists"
        row(
            "Idle CPU, one store and 300 lists",
            idle_percent(server, idle_seconds),
            "%",
            1,
            "under 1",
        )
        sockets = stack.enter_context(selectors.DefaultSelector())
        for _ in range(count):
            connection = stack.enter_context(open_socket(server, "shop"))
            sockets.register(connection, selectors.EVENT_READ, connection)
        assert wait_for_all(sockets, b'"counts"') == 0, "a socket got no snapshot"
        times, lost = fan_out(sockets, folder, changes=30)
        row(
            f"One change to {count} sockets, median", statistics.median(times), "ms", 100, "under 1"
        )
        row(f"One change to {count} sockets, worst", max(times), "ms", 100, "")
        row("Messages lost", lost, "", 0, "none")
        row(f"Idle CPU with {count} sockets", idle_percent(server, idle_seconds), "%", 1, "under 1")


def measure_requests(root: Path) -> None:
    calls = {"get_task": {"task_id": 50}, "list_tasks": {"limit": 50}, "claim_next": {}}
    with serve(own_store(root / "small", 100), own_store(root / "large", 10_000)) as server:
        for operation, arguments in calls.items():
            small, large = (request_ms(server, s, operation, arguments) for s in ("small", "large"))
            row(f"REST {operation}, 10,000 tasks beside 100", large, "ms", small, "near 1")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sockets", type=int, default=500)
    parser.add_argument("--idle-seconds", type=float, default=15)
    options = parser.parse_args()
    print(f"{'':48}{'ours':>8}    {'beside':>8}{'ratio':>7}  target")
    with tempfile.TemporaryDirectory() as scratch:
        measure_sockets(Path(scratch), options.sockets, options.idle_seconds)
        measure_requests(Path(scratch))


if __name__ == "__main__":
    main()
