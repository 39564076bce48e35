"""Wherever an agent puts its work, it is delivered or a person is told."""

from pathlib import Path

import pytest
from msgspec.structs import replace

from graphstore.runner.git import Conflict
from graphstore.runner.worktrees.worktree import Worktree
from graphstore.task import Work
from tests.support.running import git
from tests.support.server import PATIENCE
from tests.support.worktrees import BRANCH, act, branches, files


@pytest.mark.parametrize(
    "text",
    [
        "git checkout -qb side; commit made",
        "git checkout -q --detach; commit made",
        "git checkout -q --orphan new; touch made",
        "commit made; git checkout -q --detach HEAD~",
        "git checkout -qb side; commit made; git checkout -q -; git merge -q --squash side",
        "git checkout -qb side; commit junk; git checkout -q -; git branch -qD side; touch made",
        "commit junk; git reset -q --hard HEAD~; commit made; git commit -q --amend -m Better",
        "touch made; git stash -qu; git stash pop -q",
        'touch made; git -C "$CHECKOUT" status; git -C "$CHECKOUT" stash list',
        "touch made; git init -q out/test; cd out/test; commit a; rm a; git stash; git stash pop",
    ],
)
def test_ordinary_use_of_git_is_delivered_without_a_word(attempts, text):
    assert attempts.deliver(text).concerns == []
    assert files() == [".gitignore", "base", "made"]


@pytest.mark.parametrize(
    "text",
    [
        "git checkout -qb side; commit lost; git checkout -q -",
        "git checkout -q --detach; commit lost; git checkout -q -",
        "commit lost; git branch side; git reset -q --hard HEAD~",
        "commit lost; git checkout -qb side HEAD~",
        "git worktree add -q ../side; (cd ../side; commit lost); git worktree remove ../side",
    ],
)
def test_commits_beside_the_work_are_named_and_outlast_the_worktree(attempts, text):
    git("config", "core.logAllRefUpdates", "false")
    [concern] = attempts.deliver(f"{text}; touch made").concerns
    branch = concern.removeprefix("The agent left commits on the branch ").partition(",")[0]
    assert "lost" in files(branch)
    assert files() == [".gitignore", "base", "made"]


@pytest.mark.parametrize("branch", ["feature", BRANCH])
def test_a_commit_to_another_branch_is_reported_and_ours_never_go_there(attempts, branch):
    git("branch", "feature")
    _, work = attempts.attempt(f"git checkout -q {branch}; commit theirs; touch ours")
    assert work.concerns == [
        f"The agent moved the branch {branch}, which was at {git('rev-parse', 'main')[:12]}."
    ]
    assert files(branch) == [".gitignore", "base", "theirs"]


def test_the_users_other_branch_is_neither_delivered_nor_deleted_unnoticed(attempts):
    git("checkout", "-b", "private")
    attempts.project.commit(secret="0")
    git("checkout", "main")
    _, work = attempts.attempt("git merge -q private; git branch -qD private")
    assert work.concerns == [
        "The agent deleted the branch private, which has been put back.",
        "The agent took commits from your branch private into its work.",
    ]
    assert "secret" in files("private")


def test_a_worktree_of_the_agents_own_is_reported(attempts):
    worktree, work = attempts.attempt("git worktree add -qd ../extra; touch ../extra/draft")
    [concern] = work.concerns
    assert f"of its own at {worktree.root.parent / 'extra'}," in concern


@pytest.mark.parametrize(
    "text",
    ["git init -q app; touch app/code", "git init -q app; (cd app; commit code); git add app"],
)
def test_a_nested_repository_is_reported_and_never_removed(attempts, text):
    [concern] = attempts.deliver(f"{text}; touch made").concerns
    assert concern.startswith("app is a git repository of its own")
    assert files() == [".gitignore", "base", "made"]
    worktree, work = attempts.attempt("rm -rf app/.git")
    assert (work.concerns, worktree.diff()[0][0][0]) == ([], "app/code")


def stash(text="mine\n"):
    Path("base").write_text(text)
    git("stash", "push", "-m", text.strip())
    return git("stash", "list", "--format=%H %gs")


@pytest.mark.parametrize(
    "text",
    [
        "git stash; git stash pop",
        "git stash drop",
        "git stash clear",
        "unset GIT_TRACE2_EVENT; git stash pop",
    ],
)
def test_the_users_stash_entry_is_put_back(attempts, text):
    stash("older\n")
    before = stash()
    bystander = attempts.open(2)
    worktree = attempts.open()
    act(worktree, text)
    assert bystander.collect().concerns == []
    concern = "The agent removed your stash entry “On main: mine”, which has been put back."
    assert concern in worktree.collect().concerns
    assert git("stash", "list", "--format=%H %gs") == before


def test_applying_the_users_stash_entry_is_reported(attempts):
    stash()
    _, work = attempts.attempt("git stash apply")
    assert work.concerns == ["The work has the changes of your stash entry “On main: mine”."]


def test_the_stash_is_put_back_even_after_a_conflict_or_a_killed_runner(attempts):
    before = stash()
    worktree = attempts.open()
    act(worktree, "git stash drop; echo '<<<<<<< ours' > draft")
    with pytest.raises(Conflict):
        worktree.collect()
    assert git("stash", "list", "--format=%H %gs") == before
    act(attempts.open(), "git stash drop; rm draft")
    assert "put back" in attempts.attempt("touch made")[1].concerns[0]
    assert git("stash", "list", "--format=%H %gs") == before


def test_work_left_in_the_stash_is_reported_for_its_own_task(attempts):
    bystander, worktree = attempts.open(2), attempts.open()
    act(worktree, "echo 1 > base; git stash")
    act(bystander, "git stash")
    assert bystander.collect().concerns == []
    assert worktree.collect().concerns[0].startswith("The agent left changes in the stash entry")


@pytest.mark.parametrize("text", ['echo 1 > "$CHECKOUT/base"', 'rm "$CHECKOUT/base"'])
def test_a_change_in_the_users_checkout_is_reported_with_what_is_known(attempts, text):
    _, work = attempts.attempt(f"{text}; touch made")
    assert work.concerns == [
        "These files changed in your own checkout while the agent ran: base. "
        "Taskweb cannot tell who changed them. If the agent did, its work lacks them."
    ]


def test_a_git_command_in_the_users_checkout_is_known_to_be_the_agents(attempts):
    _, work = attempts.attempt('cd "$CHECKOUT"; commit made')
    assert work.concerns == [
        f"The agent ran `git add`, `git commit` in {Path.cwd()}, outside its own worktree."
    ]


def test_a_file_that_the_user_was_editing_is_doubted_if_the_agent_has_no_work(attempts):
    Path("base").write_text("half-typed")
    _, work = attempts.attempt('echo 1 >> "$CHECKOUT/base"')
    assert "while the agent ran: base." in work.concerns[0]


def test_the_users_ordinary_work_holds_nothing_up(attempts):
    git("add", "--force", ".tasks")
    attempts.project.commit(other="0")
    stash("dropped\n")
    stash("popped\n")
    Path("draft").write_text("half")
    worktree = attempts.open()
    act(worktree, "touch made; git branch --list; git log main")
    git("checkout", "-b", "feature")
    Path("other").write_text("1")
    git("commit", "-m", "Mine", "other")
    git("stash", "pop")
    git("stash", "drop")
    Path("draft").write_text("half-typed")
    for name in ("notes", ".notes.swp", ".env", "staged"):
        Path(name).write_text("1")
    git("add", "staged")
    attempts.project.store.create_task("Another")
    assert ".tasks" in git("status", "--short")
    assert worktree.collect().concerns == []
    assert git("stash", "list") == ""
    assert "draft, notes. They are taken for your edits" in attempts.said[-1]


def test_the_runners_own_output_is_no_change_in_the_checkout(attempts):
    with open("nohup.out", "w") as output:
        text = 'echo "Working on $id"; taskweb done $id'
        runner = attempts.project.spawn(text, "--worktree", "-v", stdout=output, stderr=output)
        assert runner.wait(PATIENCE) == 0


def test_a_concern_stands_through_later_attempts_until_the_work_is_approved(attempts):
    worktree, first = attempts.attempt('touch "$CHECKOUT/stray"')
    assert worktree.tidy() == worktree.root
    _, second = attempts.attempt("touch made")
    assert second.concerns == [f"From an earlier attempt: {first.concerns[0]}"]
    task = replace(attempts.project.store.get_task(1), work=Work(1, approved=True))
    approved = Worktree(attempts.worktrees, task, 1)
    approved.open(git("rev-parse", BRANCH))
    assert approved.collect().concerns == []
    approved.remove()
    assert branches() == ["main", BRANCH]


def test_in_a_run_such_a_task_waits_for_a_review_and_so_do_its_dependants(attempts):
    project, before = attempts.project, stash()
    project.store.update_task(3, add_blocked_by=[1])
    text = "touch made-$id; if [ $id = 1 ]; then git stash pop; fi"
    [held] = project.run(text, isolation=project.isolation()).waiting
    assert (held.id, held.request) == ("1", "review")
    assert "removed your stash entry" in project.store.get_task(1).request.text
    assert git("stash", "list", "--format=%H %gs") == before
    assert files() == [".gitignore", "base", "made-2"]
    project.store.approve_work(1)
    assert project.run(text, isolation=project.isolation()).ok
