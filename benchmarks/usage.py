"""What a server's process uses. This reads /proc, so it needs Linux."""

import os
import time
from collections.abc import Callable
from pathlib import Path

from tests.support.server import Server


def cpu_seconds(server: Server) -> float:
    fields = Path(f"/proc/{server.process.pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def megabytes(server: Server) -> float:
    pages = int(Path(f"/proc/{server.process.pid}/statm").read_text().split()[1])
    return pages * os.sysconf("SC_PAGE_SIZE") / 1e6


def idle_percent(
    server: Server, seconds: float, wait: Callable[[float], None] = time.sleep
) -> float:
    wait(1)  # The server may still be busy with what came before.
    before = cpu_seconds(server)
    wait(seconds)
    return (cpu_seconds(server) - before) / seconds * 100
