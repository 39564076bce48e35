"""Runs a command once for each task, as soon as the task is ready.

report = Runner(store, Settings(["./agent.sh"], jobs=8)).run()
"""

from graphstore.runner.report import Report, RunObserver
from graphstore.runner.scheduler import Runner
from graphstore.runner.settings import KNOWN_AGENTS, AgentProgram, Agents, Isolation, Settings

__all__ = [
    "KNOWN_AGENTS",
    "AgentProgram",
    "Agents",
    "Isolation",
    "Report",
    "RunObserver",
    "Runner",
    "Settings",
]
