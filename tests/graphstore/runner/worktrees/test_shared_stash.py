"""Stash entries that are made and removed within one attempt, by different hands."""

from pathlib import Path

import pytest

from tests.support.running import git
from tests.support.worktrees import act

OWN_STASH = "touch made; git stash -qu; git stash pop -q"


def stash(file="base"):
    Path(file).write_text("mine\n")
    git("stash", "push", "--include-untracked", "--message=mine")
    return git("stash", "list", "--format=%H %gs")


@pytest.mark.parametrize("text", ["git stash pop", "git stash drop", "git stash clear"])
@pytest.mark.parametrize("file", ["base", "new"])
def test_what_the_user_stashed_meanwhile_is_put_back(attempts, text, file):
    worktree = attempts.open()
    entry = stash(file)
    act(worktree, f"touch made; {text}")
    concern = "The agent removed your stash entry “On main: mine”, which has been put back."
    assert concern in worktree.collect().concerns
    assert git("stash", "list", "--format=%H %gs") == entry


def test_what_the_user_stashed_and_took_back_is_left_alone(attempts):
    worktree = attempts.open()
    stash()
    git("stash", "pop")
    git("commit", "--all", "--message=Mine")
    act(worktree, OWN_STASH)
    assert (worktree.collect().concerns, git("stash", "list")) == ([], "")


def test_agents_that_pop_each_others_entries_are_both_reviewed(attempts):
    worktrees = [attempts.open(1), attempts.open(2)]
    for number, worktree in enumerate(worktrees):
        act(worktree, f"echo work > file-{number}; git add .; git stash -q")
    for worktree in worktrees:
        act(worktree, "git stash pop -q")
    for worktree in worktrees:
        [concern] = worktree.collect().concerns
        assert concern.startswith("The work has the changes of another task's stash entry")


def test_agents_that_pop_their_own_entries_are_not(attempts):
    first = attempts.open(1)
    act(first, "echo work > base; git stash -q")
    second = attempts.open(2)
    act(first, "git stash pop -q")
    act(second, OWN_STASH)
    assert [first.collect().concerns, second.collect().concerns] == [[], []]
    assert git("stash", "list") == ""
