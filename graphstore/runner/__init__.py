"""Runs a command once for each task, as soon as the task is ready.

report = Runner(store, Settings(["./agent.sh"], jobs=8)).run()
"""

from graphstore.runner.report import Report, RunObserver
from graphstore.runner.scheduler import Runner
from graphstore.runner.settings import Isolation, Settings

__all__ = ["Isolation", "Report", "RunObserver", "Runner", "Settings"]
