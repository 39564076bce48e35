from types import SimpleNamespace

import pytest

import graphstore
from tests.support.agents import ScriptedAgents
from tests.support.server import serve


@pytest.fixture
def agents(project):
    return ScriptedAgents(project)


@pytest.fixture(params=["folder", "server"])
def anywhere(request, project, monkeypatch):
    """Scripted agents whose runner opens the folder, or goes through a server."""
    if request.param == "folder":
        yield ScriptedAgents(project)
        return
    with serve(project.root) as server:
        monkeypatch.setenv("TASKWEB_TOKEN", server.token)
        url = f"{server.url}/s/project"
        yield ScriptedAgents(project, lambda: graphstore.open(url, agent="runner"))


@pytest.fixture
def clock(monkeypatch):
    """The clock of the time limits, which stands still until a test moves `now`."""
    clock = SimpleNamespace(now=0.0, monotonic=lambda: clock.now)
    monkeypatch.setattr("graphstore.runner.execution.time", clock)
    return clock
