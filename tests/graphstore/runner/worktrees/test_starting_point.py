"""Work starts from both the integration branch and the user's own commits."""

from pathlib import Path

import pytest

from tests.support.running import git
from tests.support.worktrees import BRANCH, files


def take(how):
    if how == "squash":
        git("merge", "--squash", BRANCH)
        git("commit", "-m", "Squashed")
    else:
        git("cherry-pick", "-x", f"main..{BRANCH}")


def test_a_commit_of_the_users_is_there_but_is_not_the_agents_work(attempts):
    attempts.deliver("touch one")
    attempts.project.commit(blocker="by hand")
    worktree, work = attempts.attempt("test -e one; test -e blocker", 2)
    assert (work.changed, work.idle, worktree.diff()) == (False, True, ([], ""))
    assert worktree.tidy() is None


@pytest.mark.parametrize("how", ["squash", "cherry-pick"])
def test_after_a_squash_the_users_later_edits_and_deletions_stand(attempts, how):
    attempts.deliver("echo agent | tee one gone moved")
    attempts.deliver("echo agent > base", 2)
    attempts.project.commit(unrelated="0")
    take(how)
    attempts.deliver("echo newer > moved", 3)
    attempts.deliver("echo agent > two")
    Path("gone").unlink()
    attempts.project.commit(one="user", base="user")
    assert attempts.deliver("touch three").concerns == []
    assert files() == [".gitignore", "base", "moved", "one", "three", "two", "unrelated"]
    assert [git("show", f"{BRANCH}:{n}") for n in ("base", "one", "moved")] == [
        "user",
        "user",
        "newer",
    ]


def test_a_squash_is_found_behind_newer_work_on_both_sides(attempts):
    attempts.deliver("echo agent | tee one two gone")
    late = attempts.open(2)
    take("squash")
    Path("gone").unlink()
    attempts.project.commit(one="user")
    (late.folder / "two").write_text("newer")
    git("branch", "--force", BRANCH, late.collect().commit)
    _, work = attempts.attempt("grep user one; grep newer two; test ! -e gone", 3)
    assert work.concerns == []


def test_a_real_conflict_is_said_at_once_and_holds_the_work(attempts):
    attempts.deliver("echo agent > base")
    attempts.project.commit(base="user")
    _, work = attempts.attempt("touch made", 2)
    assert work.concerns == attempts.said
    assert work.concerns[0].startswith(f"Your main conflicts with {BRANCH} in base, so")
    git("merge", "-Xours", BRANCH)
    worktree = attempts.open(2)
    assert attempts.update(worktree) == []
    assert (worktree.collect().concerns, (worktree.folder / "base").read_text()) == ([], "user")


def test_a_branch_that_the_user_switches_to_during_a_run_is_left_out(attempts):
    attempts.start()
    git("checkout", "-b", "experiment")
    attempts.project.commit(experiment="0")
    attempts.deliver("touch made")
    assert files() == [".gitignore", "base", "made"]


def test_a_shared_branch_gets_only_the_commits_that_the_remotes_main_branch_has(attempts):
    bare = attempts.project.scratch / "bare.git"
    git("clone", "--bare", ".", bare)
    git("remote", "add", "origin", bare)
    attempts.start(remote="origin")
    attempts.deliver("echo agent > one")
    take("squash")
    attempts.project.commit(one="published")
    git("push", "origin", "main")
    git("remote", "set-head", "origin", "main")
    git("checkout", "-b", "feature")
    attempts.project.commit(feature="0")
    git("push", "origin", "feature")
    attempts.project.commit(private="0")
    attempts.start(remote="origin")
    assert attempts.deliver("grep published one; touch two", 2).concerns == []
    assert files() == [".gitignore", "base", "one", "two"]
    assert attempts.said[-1].startswith("Tasks start without the commits of your feature")


def test_a_patch_that_the_user_applied_and_then_edited_is_built_on_as_edited(project):
    project.plan([])
    project.commit()
    isolation = project.isolation(merge="patch")
    [done] = project.run("echo agent | tee one gone", isolation=isolation).completed
    git("apply", done.kept)
    project.commit()
    Path("gone").unlink()
    project.commit(one="user")
    project.store.create_task("Next", blocked_by=[1])
    assert project.run("grep user one && test ! -e gone && touch two", isolation=isolation).ok
