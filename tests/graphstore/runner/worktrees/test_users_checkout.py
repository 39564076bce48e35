"""A change that is taken for the user's own is still said where they will see it."""

from pathlib import Path

from graphstore.runner.worktrees.worktree import Worktree
from tests.support.running import git
from tests.support.worktrees import BRANCH, act


def test_the_run_names_a_file_that_the_user_and_perhaps_the_agent_edited(attempts):
    Path("base").write_text("mine\n")
    log = []
    worktree = Worktree(attempts.worktrees, attempts.project.store.get_task(1), 1, log.append)
    worktree.open(git("rev-parse", BRANCH))
    act(worktree, 'touch made; echo more >> "$CHECKOUT/base"')
    assert worktree.collect().concerns == []
    assert "while the agent ran: base." in log[-1]
    assert attempts.said == log[-1:]
