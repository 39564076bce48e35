"""A later attempt goes on from an earlier one, however that one ended."""

import os
import shutil
from pathlib import Path

import pytest

import graphstore
from graphstore.runner.git import Conflict, Git, GitError
from graphstore.runner.worktrees.repository import Worktrees
from graphstore.runner.worktrees.worktree import Worktree
from tests.support.running import git
from tests.support.worktrees import BRANCH, act, branches, files


def test_a_later_attempt_has_the_work_and_what_a_person_added(attempts):
    first, _ = attempts.attempt("touch one")
    act(first, "commit two; touch three")
    second = attempts.worktree()
    assert not second.open(git("rev-parse", BRANCH)).fresh
    assert attempts.update(second) == []
    work = second.collect()
    assert files(work.commit) == [".gitignore", "base", "one", "three", "two"]
    assert (work.changed, work.idle, work.concerns) == (True, True, [])


@pytest.mark.parametrize("lost", ["the worktree", "the home folder"])
def test_the_branch_alone_is_enough(attempts, lost):
    first, _ = attempts.attempt("touch one")
    attempts.deliver("touch other", 2)
    shutil.rmtree(first.root if lost == "the worktree" else attempts.project.scratch / "home")
    attempts.start()
    second = attempts.worktree()
    assert second.open(git("rev-parse", BRANCH)).fresh
    attempts.update(second)
    assert (second.folder / "other").exists()
    assert second.collect().changed
    assert second.diff()[0] == [("one", 0, 0)]


def test_a_branch_that_the_user_has_checked_out_is_not_moved_under_them(attempts):
    first, _ = attempts.attempt("touch one")
    git("worktree", "remove", first.root)
    git("checkout", first.branch)
    with pytest.raises(GitError, match="is checked out in"):
        attempts.open()


def test_files_in_a_folder_that_git_has_lost_are_set_aside(attempts):
    first = attempts.open()
    act(first, "commit one; touch draft; rm .git")
    assert (attempts.open().folder / "one").exists()
    assert Path(attempts.said[-1].split(" are now in ")[1], "draft").exists()


def test_work_on_a_branch_with_no_commit_yet_is_taken_up(attempts):
    act(attempts.open(), "git checkout -q --orphan new; touch one")
    assert "one" in files(attempts.attempt("true")[1].commit)


def test_two_stores_in_one_repository_have_their_own_worktrees(attempts):
    task = attempts.project.store.get_task(1)
    other = graphstore.init(attempts.project.scratch / "other")
    worktrees = Worktrees(attempts.project.isolation(), print, str(other))
    assert Worktree(worktrees, task, 1).root != attempts.worktree().root


class Killed(BaseException):
    pass


def test_a_runner_can_be_killed_after_any_git_command(attempts, monkeypatch):
    """Each round gets one command further, in a worktree that is behind the branch."""
    run, left = Git.run, [0]

    def dying(self, *arguments, **options):
        done = run(self, *arguments, **options)
        left[0] -= 1
        if left[0] == 0:
            raise Killed
        return done

    def attempt(number, base):
        worktree = Worktree(attempts.worktrees, attempts.project.store.get_task(1), number)
        worktree.open(old)
        act(worktree, "echo mine > mine")
        worktree.update(base)
        return worktree, worktree.collect()

    old = git("rev-parse", "HEAD")
    attempts.deliver("touch other", 2)
    monkeypatch.setattr(Git, "run", dying)
    for number in range(1, 100):
        left[0] = number
        try:
            attempt(number, git("rev-parse", BRANCH))
            break
        except Killed:
            worktree, work = attempt(number, git("rev-parse", BRANCH))
        assert files(work.commit) == [".gitignore", "base", "mine", "other"]
        assert (worktree.diff()[0], work.concerns) == ([("mine", 1, 0)], [])
    assert 10 < number < 99


def test_the_setup_is_due_until_it_succeeds_and_is_not_the_agents_work(attempts):
    attempts.start(setup="make")
    base = git("rev-parse", BRANCH)
    assert attempts.worktree().open(base).fresh
    worktree = attempts.worktree()
    assert worktree.open(base).fresh
    act(worktree, "echo installed > base; touch lockfile")
    worktree.prepared()
    assert not worktree.collect().changed
    attempts.deliver("echo 1 > base; echo 1 > lockfile", 2)
    assert not worktree.open(git("rev-parse", BRANCH)).fresh
    assert attempts.update(worktree) == []
    assert (worktree.folder / "lockfile").read_text() == "1\n"


def in_conflict(attempts, mine="echo mine > base", theirs="echo theirs > base"):
    attempts.attempt(mine)
    attempts.deliver(theirs, 2)
    worktree = attempts.open()
    assert attempts.update(worktree) == ["base"]
    return worktree


def test_a_conflict_is_left_for_the_agent_who_need_not_run_git(attempts):
    in_conflict(attempts)
    worktree = attempts.open()  # as after a runner was killed
    assert attempts.update(worktree) == ["base"]
    act(worktree, "echo both > base")
    work = worktree.collect()
    assert git("merge-base", work.commit, BRANCH) == git("rev-parse", BRANCH)
    assert "-theirs\n+both\n" in worktree.diff()[1]


@pytest.mark.parametrize(
    "text",
    ["true", "git add base", "git commit -qam Done", "sed -i.old '/^[<=]/d' base; rm base.old"],
)
def test_conflict_markers_are_never_collected(attempts, text):
    worktree = in_conflict(attempts)
    act(worktree, text)
    with pytest.raises(Conflict, match="Conflict markers are left in base"):
        worktree.collect()
    assert worktree.tidy() == worktree.root
    assert attempts.update(attempts.open()) == ["base"]


@pytest.mark.parametrize(
    ("mine", "theirs"),
    [("rm base", "echo 1 > base"), ("printf 'a\\0' > base", "printf 'b\\0' > base")],
)
def test_a_conflict_without_markers_needs_a_decision(attempts, mine, theirs):
    worktree = in_conflict(attempts, mine, theirs)
    with pytest.raises(Conflict, match="Settle base"):
        worktree.collect()
    act(worktree, "rm base")
    assert files(worktree.collect().commit) == [".gitignore"]


def test_an_unfinished_rebase_is_refused(attempts):
    worktree, _ = attempts.attempt("echo mine > base")
    attempts.deliver("echo theirs > base", 2)
    act(worktree, f"git rebase {BRANCH} || git checkout --ours base; git add base")
    with pytest.raises(Conflict, match="rebase is unfinished"):
        worktree.collect()


def test_text_that_only_looks_like_a_conflict_is_collected(attempts):
    markers = "<<<<<<< a\n=======\n>>>>>>> b\n"
    attempts.project.commit(old=markers, **{".gitattributes": "*.txt conflict-marker-size=20"})
    text = "cp old new.txt; echo more >> old; printf 'Heading\\n=======\\n' > page"
    assert attempts.attempt(text)[1].changed


def test_a_lock_left_by_a_killed_git_does_not_stop_the_commit(attempts):
    _, work = attempts.attempt('touch made "$(git rev-parse --git-dir)/index.lock"')
    assert "made" in files(work.commit)


def test_the_diff_takes_any_file(attempts):
    text = "rm base; mkdir base; printf '\\0' > base/binary; echo 1 > ' *\té'; ln -s x link"
    worktree, _ = attempts.attempt(text)
    listed, patch = worktree.diff()
    assert listed == [(" *\té", 1, 0), ("base", 0, 1), ("base/binary", None, None), ("link", 1, 0)]
    assert patch.startswith("diff --git")


def test_a_name_that_is_not_text_is_delivered(attempts):
    Path(os.fsdecode(b"theirs\xff")).touch()
    attempts.deliver("touch \"$(printf 'caf\\351')\"")
    assert '"caf\\351"' in files()


def test_only_a_worktree_without_work_is_tidied_away(attempts):
    empty, full = attempts.open(1), attempts.open(2)
    act(full, "touch draft")
    assert (empty.tidy(), full.tidy()) == (None, full.root)
    assert branches() == ["main", BRANCH, full.branch]


def test_a_commit_made_while_the_work_was_being_merged_is_kept(attempts):
    worktree, _ = attempts.attempt("touch one")
    act(worktree, "commit late")
    worktree.remove()
    assert "late" in files(worktree.branch)
    assert attempts.said == [f"The worktree has work that was not delivered: {worktree.root}"]


def test_scratch_checkouts_are_exact_and_keep_their_ignored_files(attempts):
    worktrees, first = attempts.worktrees, git("rev-parse", "HEAD")
    second = attempts.deliver("touch made").commit
    with worktrees.checkout(second) as (one, fresh), worktrees.checkout(first) as (other, _):
        assert (fresh, (one / "made").exists(), (other / "made").exists()) == (True, True, False)
        (one / "out").mkdir()
        for name in ("out/built", "litter", "base"):
            (one / name).write_text("check")
    with pytest.raises(Killed), worktrees.checkout(first) as (again, fresh):  # noqa: PT012
        assert (again, fresh) == (one, False)
        assert sorted(os.listdir(again)) == [".git", ".gitignore", "base", "out"]
        assert (again / "base").read_text() == "0\n"
        raise Killed
    with worktrees.checkout(first) as (_, fresh):
        assert fresh


def test_a_short_task_takes_few_git_processes(attempts, monkeypatch):
    run, ran = Git.run, []
    base = attempts.worktrees.git("rev-parse", "HEAD")
    monkeypatch.setattr(
        Git, "run", lambda *words, **named: ran.append(words) or run(*words, **named)
    )
    worktree = attempts.worktree()
    worktree.open(base)
    act(worktree, "touch made")
    worktree.collect()
    worktree.remove()
    assert len(ran) <= 17
