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
from functools import partial
from pathlib import Path

import graphstore
from benchmarks.store import report
from benchmarks.usage import idle_percent
from tests.support.folders import own_store, write_claude_task
from tests.support.server import Server, serve

PING, PONG = b"\x89", b"\x8a"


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


def answer_pings(sockets: selectors.BaseSelector, seconds: float) -> None:
    """As a browser does. A pong is the ping's payload, under a mask of zeroes."""
    deadline = time.monotonic() + seconds
    while (left := deadline - time.monotonic()) > 0:
        for key, _ in sockets.select(left):
            frame = key.data.recv(1 << 20)
            assert frame[:1] == PING, f"an idle socket got {frame[:80]!r}"
            key.data.sendall(PONG + bytes([0x80 | frame[1]]) + bytes(4) + frame[2:])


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


def measure_sockets(root: Path, count: int, idle_seconds: float) -> None:
    folder = own_store(root / "shop", tasks=100)
    for number in range(300):
        (lists := root / "home/claude/tasks" / f"{number:08x}").mkdir(parents=True)
        if number % 10 == 0:
            write_claude_task(lists, 1)
        os.utime(lists, (0, 0))
    with serve(home=root / "home", cwd=folder.parent) as server, ExitStack() as stack:
        assert len(server.stores()) == 31, "the server did not find the lists"
        report("Idle CPU, one store and 300 lists", idle_percent(server, 15), 1, "%", "<=", 1)
        sockets = stack.enter_context(selectors.DefaultSelector())
        for _ in range(count):
            connection = stack.enter_context(open_socket(server, "shop"))
            sockets.register(connection, selectors.EVENT_READ, connection)
        assert wait_for_all(sockets, b'"counts"') == 0, "a socket got no snapshot"
        times, lost = fan_out(sockets, folder, changes=30)
        assert not lost, f"{lost} messages were lost"
        what = f"One change to {count} sockets, none lost"
        report(f"{what}, median", statistics.median(times), 100, "ms", "<=", 1)
        report(f"{what}, worst", max(times), 100, "ms", "<=", 1)
        idle = idle_percent(server, idle_seconds, partial(answer_pings, sockets))
        report(f"Idle CPU with {count} sockets", idle, 1, "%", "<=", 1)


def measure_requests(root: Path) -> None:
    calls = {"get_task": {"task_id": 50}, "list_tasks": {"limit": 50}, "claim_next": {}}
    with serve(own_store(root / "small", 100), own_store(root / "large", 10_000)) as server:
        for operation, arguments in calls.items():
            small, large = (request_ms(server, s, operation, arguments) for s in ("small", "large"))
            report(f"REST {operation}, 10,000 tasks beside 100", large, small, "ms", "<=", 1.5)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sockets", type=int, default=500)
    parser.add_argument("--idle-seconds", type=float, default=54, help="one round of pings")
    options = parser.parse_args()
    print(f"{'':<50} {'ours':>10} {'beside':>10} {'':<5} {'ratio':>6}  target")
    with tempfile.TemporaryDirectory() as scratch:
        measure_sockets(Path(scratch), options.sockets, options.idle_seconds)
        measure_requests(Path(scratch))


if __name__ == "__main__":
    main()
