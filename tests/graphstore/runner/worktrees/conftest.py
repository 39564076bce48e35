import pytest

from tests.support.worktrees import Attempts


@pytest.fixture
def attempts(project, monkeypatch):
    """Three tasks, in a repository with one committed file."""
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(project.scratch / "gitconfig"))
    project.commit(base="0\n", **{".gitignore": "out/\n.env\n"})
    return Attempts(project)
