import pytest

from tests.support.cli import Project


@pytest.fixture
def cli(tmp_path):
    project = Project(tmp_path / "project")
    with project.store:
        yield project
