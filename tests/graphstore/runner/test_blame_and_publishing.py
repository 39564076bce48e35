"""Whose fault a failing check is, and which of the user's commits reach a remote."""

import pytest

from graphstore import TaskError
from tests.support.running import git

BRANCH = "taskweb/integration"
SECOND_TRY = (
    'cat > "$MARKS/prompt"; if [ $TASKWEB_ATTEMPT = 1 ]; then touch wrong; else touch $id; fi'
)


def test_a_check_that_is_the_tasks_own_sends_wrong_work_back_to_the_agent(project):
    project.plan([])
    project.commit()
    verify = 'test -e "$TASKWEB_TASK_ID" || { echo Nothing made; exit 1; }'
    assert project.run(SECOND_TRY, isolation=project.isolation(), verify=verify, retries=1).ok
    assert project.outcomes(1) == ["failed", "completed"]
    assert "Nothing made" in project.awaited("prompt")


def test_a_task_that_is_sent_back_to_repair_the_base_gets_the_checks_output(project):
    project.plan([])
    project.commit()
    options = {"isolation": project.isolation(), "verify": 'echo "Found [$(ls)]"; test -e 1'}
    [aborted] = project.run(SECOND_TRY, **options).aborted
    assert "send the work back" in aborted.why
    project.store.request_changes(1, "Make it pass.")
    assert project.run(SECOND_TRY, **options).ok
    assert "Found [wrong]" in project.awaited("prompt")


@pytest.fixture
def origin(project):
    """A remote that has the user's first commit, and not their second."""
    project.commit(public="")
    bare = project.scratch / "bare.git"
    git("init", "--bare", bare)
    git("remote", "add", "origin", bare)
    git("push", "origin", "main")
    project.commit(private="")
    return bare


def published(origin):
    return set(git("log", "--all", "--format=", "--name-only", cwd=origin).split())


@pytest.mark.parametrize("branch", ["main", "feature"])
def test_the_first_run_with_a_remote_publishes_no_commit_of_the_users(project, origin, branch):
    git("checkout", "-B", branch)
    project.plan([])
    assert project.run("touch $id", isolation=project.isolation(remote="origin")).ok
    assert published(origin) == {"public", "1"}


def test_a_local_branch_with_the_users_commits_is_published_once_they_are(project, origin):
    project.plan([], [1])
    assert project.run("touch $id", isolation=project.isolation(), until=["1"]).ok
    shared = project.isolation(remote="origin")
    with pytest.raises(TaskError, match="has commits of your main that are not on origin"):
        project.run("touch $id", isolation=shared)
    assert published(origin) == {"public"}
    git("push", "origin", "main")
    assert project.run("touch $id", isolation=shared).ok
    assert published(origin) == {"public", "private", "1", "2"}


def test_kept_work_with_the_users_commits_is_not_published(project, origin):
    project.plan([])
    project.run("touch $id", isolation=project.isolation(), review=True)
    project.store.approve_work(1)
    git("branch", "--delete", BRANCH)
    [failed] = project.run("true", isolation=project.isolation(remote="origin")).failed
    assert "has commits of your main that are not on origin" in failed.why
    assert failed.kept
    assert published(origin) == {"public"}
