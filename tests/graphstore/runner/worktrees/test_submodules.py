"""Submodules are filled in, and work in them is kept for a person."""

import shutil
from pathlib import Path

import pytest

from tests.support.running import git
from tests.support.worktrees import BRANCH, act, files

LOCAL = ("-c", "protocol.file.allow=always")


def repository(folder, **contents):
    git("init", "--initial-branch=main", folder)
    for name, text in contents.items():
        (folder / name).write_text(text)
    git("add", "--all", cwd=folder)
    git("commit", "-m", "Start", cwd=folder)
    return folder


@pytest.fixture
def library(attempts):
    """The upstream of the submodule `lib`, which has the submodule `deep`."""
    scratch = attempts.project.scratch
    library = repository(scratch / "library", code="0\n", **{".gitignore": "out/\n"})
    git(*LOCAL, "submodule", "add", repository(scratch / "deep", core="0\n"), "deep", cwd=library)
    git("commit", "-m", "Nest", cwd=library)
    git(*LOCAL, "submodule", "add", library, "lib")
    git(*LOCAL, "submodule", "update", "--init", "--recursive")
    git("commit", "-m", "Add the library")
    git("config", "--global", "submodule.recurse", "true")
    return library


def test_they_are_filled_from_the_users_copy_which_stays_as_it_was(attempts, library):
    Path("lib/code").write_text("not pushed\n")
    git("commit", "-am", "Mine", cwd="lib")
    git("commit", "-am", "Bump")
    shutil.rmtree(library)
    config = [file.read_text() for file in Path(".git").rglob("config")]
    work = attempts.deliver("grep pushed lib/code; test -e lib/deep/core; touch made")
    assert (work.concerns, attempts.said) == ([], [])
    assert [file.read_text() for file in Path(".git").rglob("config")] == config
    assert len(git("worktree", "list").splitlines()) == 1


@pytest.mark.parametrize(
    ("text", "name", "file"),
    [
        ("echo 1 > lib/code", "lib", "code"),
        ("echo 1 > lib/new", "lib", "new"),
        ("cd lib; echo 1 > code; git commit -qam Mine", "lib", "code"),
        ("echo 1 > lib/deep/core", "lib/deep", "core"),
    ],
)
def test_work_in_one_is_committed_and_a_person_is_asked(attempts, library, text, name, file):
    git("config", "-f", ".gitmodules", "submodule.lib.ignore", "all")
    git("commit", "-am", "Hide changes")
    branch, work = attempts.worktree().branch, attempts.deliver(text)
    assert work.changed
    assert f"is on the branch {branch} of your own {name}." in work.concerns[0]
    assert git("show", f"{branch}:{file}", cwd=name) == "1"
    assert attempts.attempt(f"grep 1 {name}/{file}", 2)[1].concerns == []
    with attempts.worktrees.checkout(work.commit) as (folder, _):
        assert (folder / name / file).read_text() == "1\n"
    git("merge", BRANCH)
    git("submodule", "update", "--recursive", "--no-fetch")
    assert Path(name, file).read_text() == "1\n"


def test_the_diff_shows_the_changes_within_one(attempts, library):
    git("config", "--global", "diff.external", "false")
    worktree, _ = attempts.attempt("echo 1 > lib/code")
    listed, patch = worktree.diff()
    assert listed == [("lib", 1, 1), ("lib/code", 1, 1)]
    assert "+++ b/lib/code\n@@ -1 +1 @@\n-0\n+1\n" in patch


def test_a_branch_that_was_left_in_one_is_saved_too(attempts, library):
    text = "cd lib; git checkout -qb side; commit lost; git checkout -q -; mkdir out; touch out/a"
    [concern] = attempts.deliver(text).concerns
    assert "lost" in files(concern.split(" on the branch ")[1].split()[0], cwd="lib")
    assert attempts.said[-1].endswith(": lib/out.")


def test_moving_one_to_a_published_commit_is_ordinary_work_that_others_follow(attempts, library):
    attempts.attempt("touch early", 2)
    (library / "code").write_text("upstream\n")
    git("commit", "-am", "Release", cwd=library)
    work = attempts.deliver("git -C lib -c submodule.recurse=no pull -q --ff-only origin main")
    assert (work.changed, work.concerns) == (True, [])
    behind = attempts.open(2)
    assert attempts.update(behind) == []
    act(behind, "grep upstream lib/code")
    behind.collect()
    assert behind.diff()[0] == [("early", 0, 0)]


def test_one_that_has_been_removed_goes_from_kept_work(attempts, library):
    attempts.attempt("touch early", 2)
    assert attempts.deliver("git rm -q lib").concerns == []
    behind = attempts.open(2)
    attempts.update(behind)
    assert (behind.collect().concerns, (behind.folder / "lib").exists()) == ([], False)


def test_one_that_the_user_lacks_is_cloned_and_its_worktree_keeps_the_work(attempts, library):
    git("submodule", "deinit", "--force", "lib")
    git("config", "--global", "protocol.file.allow", "always")
    [concern] = attempts.deliver("test -e lib/deep/core; echo 1 > lib/code").concerns
    folder = attempts.worktree().root / "lib"
    assert f"is only in {folder}." in concern
    assert git("show", "HEAD:code", cwd=folder) == "1"
    assert git("submodule", "status").startswith("-")


def test_files_in_one_that_could_not_be_cloned_are_kept(attempts, library):
    git("submodule", "deinit", "--force", "lib")
    [concern] = attempts.deliver("touch lib/new").concerns
    assert attempts.said[0].startswith("The submodule lib stays empty, as in your checkout")
    assert "a submodule that is not checked out" in concern
    assert (attempts.worktree().root / "lib/new").exists()


def test_a_new_one_is_delivered(attempts):
    library = repository(attempts.project.scratch / "library", code="0\n")
    work = attempts.deliver(f"git {' '.join(LOCAL)} submodule -q add '{library}' lib")
    assert (work.concerns, files()) == ([], [".gitignore", ".gitmodules", "base", "lib"])
    assert not attempts.worktree().root.exists()


def test_a_run_delivers_work_in_one_once_approved_without_what_else_was_left(attempts, library):
    project = attempts.project
    options = {
        "isolation": project.isolation(setup="touch lib/installed"),
        "verify": "test -e lib/installed && touch lib/litter && echo check >> lib/deep/core",
    }
    text = "case $id in 1) echo 1 > lib/code;; *) touch $id;; esac"
    [held] = project.run(text, **options).waiting
    assert "The agent changed the submodule lib." in held.why
    project.store.approve_work(1)
    assert [line.id for line in project.run("false", review=True, **options).completed] == ["1"]
    project.store.create_task("Next")
    project.run("grep 1 lib/code && touch 4", review=True, **options)
    project.store.approve_work(4)
    assert project.run("false", **options).ok
    commit = git("rev-parse", f"{BRANCH}:lib")
    assert git("diff", "--name-only", "HEAD", commit, cwd="lib") == "code"
