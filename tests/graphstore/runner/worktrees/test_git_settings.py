"""However the user has configured git, a plan's work arrives whole."""

import subprocess
from pathlib import Path

import pytest

from tests.support.programs import require
from tests.support.running import git
from tests.support.worktrees import BRANCH, act, files

HOOKS = """applypatch-msg commit-msg post-checkout post-commit post-index-change post-merge
pre-auto-gc pre-commit pre-merge-commit prepare-commit-msg reference-transaction"""
SETTINGS = {
    "signing": "commit.gpgSign=true gpg.program=false merge.verifySignatures=true "
    "log.showSignature=true push.gpgSign=if-asked",
    "merging": "merge.ff=only merge.autoStash=true merge.conflictStyle=zdiff3 pull.twohead=ours "
    "rerere.enabled=true rerere.autoUpdate=true branch.autoSetupMerge=always merge.log=true",
    "messages": "commit.cleanup=scissors commit.template=/missing commit.verbose=true "
    "core.commentChar=T core.editor=false i18n.commitEncoding=latin1 user.useConfigOnly=true",
    "output": "color.ui=always column.ui=always core.abbrev=4 core.pager=false diff.noprefix=true "
    "diff.external=false diff.renames=copies diff.relative=true diff.ignoreSubmodules=all "
    "format.pretty=oneline log.date=iso log.decorate=full log.follow=true log.showRoot=false "
    "status.short=true status.showUntrackedFiles=no status.relativePaths=true "
    "i18n.logOutputEncoding=UTF-16 branch.sort=-committerdate stash.showPatch=true",
    "index": "core.ignoreStat=true core.splitIndex=true core.untrackedCache=true index.version=4 "
    "core.fsmonitor=/missing core.logAllRefUpdates=false extensions.worktreeConfig=true gc.auto=1",
    "line endings": "core.autocrlf=input core.safecrlf=true",
}


def conflict_and_merge(attempts):
    """Take one task through everything that a runner does with git."""
    attempts.attempt("echo mine > base; printf 'a\\r\\n' > new")
    attempts.deliver("echo theirs > base; touch other", 2)
    worktree = attempts.open()
    assert attempts.update(worktree) == ["base"]
    act(worktree, "echo both > base")
    work = worktree.collect()
    listed, patch = worktree.diff()
    assert (listed, work.concerns) == ([("base", 1, 1), ("new", 1, 0)], [])
    assert "--- a/base\n+++ b/base\n@@ -1 +1 @@\n-theirs\n+both\n" in patch
    assert "\n\nTask 1\n\nTask: 1" in git("cat-file", "commit", work.commit)
    with attempts.worktrees.checkout(work.commit) as (folder, _):
        assert (folder / "base").read_text() == "both\n"
    worktree.remove()
    assert (worktree.root.exists(), attempts.said) == (False, [])


@pytest.mark.parametrize("kind", SETTINGS)
def test_settings_change_nothing(attempts, kind):
    attempts.deliver("touch early", 3)
    attempts.project.commit(later="0")
    for setting in SETTINGS[kind].split():
        git("config", *setting.split("="))
    attempts.start()
    conflict_and_merge(attempts)


@pytest.mark.parametrize("folder", [".git/hooks", ".git/elsewhere"])
def test_no_hook_runs(attempts, folder):
    Path(folder).mkdir(exist_ok=True)
    for name in HOOKS.split():
        Path(folder, name).write_text(f'#!/bin/sh\necho {name} >> "$MARKS/log"; exit 1')
        Path(folder, name).chmod(0o755)
    if folder != ".git/hooks":
        git("config", "core.hooksPath", Path(folder).resolve())
    conflict_and_merge(attempts)
    assert attempts.project.log() == []


def test_a_recorded_resolution_is_not_applied_for_the_agent(attempts):
    git("config", "rerere.enabled", "true")
    conflict_and_merge(attempts)
    assert not list(Path(".git").glob("rr-cache/*"))


def test_filters_and_merge_drivers_apply(attempts):
    for side in ("clean", "smudge"):
        git("config", f"filter.rot.{side}", "tr a-zA-Z n-za-mN-ZA-M")
    git("config", "merge.join.driver", "sort -u -o %A %A %B")
    rules = "secret filter=rot\nlist merge=join\n"
    attempts.project.commit(secret="hello\n", list="0\n", **{".gitattributes": rules})
    attempts.start()
    attempts.attempt("grep hello secret; echo world > secret; echo 1 >> list")
    attempts.deliver("echo 2 >> list", 2)
    attempts.deliver("true")
    assert git("show", f"{BRANCH}:secret", f"{BRANCH}:list").split() == ["jbeyq", "0", "1", "2"]


def test_a_file_that_git_would_normalise_is_not_the_agents_work(attempts):
    attempts.project.commit(**{"old.txt": "a\r\n"})
    Path(".gitattributes").write_text("*.txt text\n")
    git("add", ".gitattributes")
    git("commit", "-m", "Normalise")
    assert not attempts.attempt("true")[1].changed


def test_a_sparse_checkout_stays_sparse_and_loses_nothing(attempts):
    attempts.project.commit(**{"web/page": "0", "api/code": "0", "docs/page": "0"})
    git("sparse-checkout", "set", "--sparse-index", "web")
    attempts.deliver("test ! -e docs; mkdir api new; echo 1 | tee api/code new/file web/made")
    assert set(files()) >= {"api/code", "docs/page", "new/file", "web/made", "web/page"}
    assert git("show", f"{BRANCH}:api/code") == "1"


@pytest.mark.parametrize("option", ["--depth=1", "--filter=blob:none"])
def test_shallow_and_partial_clones_work(attempts, monkeypatch, option):
    attempts.project.commit(later="0")
    git("config", "uploadpack.allowFilter", "true")
    git("clone", option, Path.cwd().as_uri(), attempts.project.scratch / "clone")
    monkeypatch.chdir(attempts.project.scratch / "clone")
    conflict_and_merge(attempts)


def test_a_run_can_start_in_a_worktree_of_a_bare_repository(attempts, monkeypatch):
    scratch = attempts.project.scratch
    git("clone", "--bare", ".", scratch / "bare.git")
    git("worktree", "add", "--detach", scratch / "linked", cwd=scratch / "bare.git")
    monkeypatch.chdir(scratch / "linked")
    conflict_and_merge(attempts)


def remote(project):
    bare = project.scratch / "bare.git"
    git("init", "--bare", bare)
    git("remote", "add", "origin", bare)
    return bare


def test_a_push_sends_the_branch_alone_and_runs_its_hook(attempts):
    project = attempts.project
    bare = remote(project)
    git("tag", "--annotate", "--message=Private", "private")
    for setting in ("push.followTags", "remote.origin.mirror", "fetch.prune", "fetch.pruneTags"):
        git("config", setting, "true")
    git("config", "push.default", "nothing")
    Path(".git/hooks/pre-push").write_text('#!/bin/sh\necho pushed >> "$MARKS/log"')
    Path(".git/hooks/pre-push").chmod(0o755)
    assert project.run("touch made-$id", isolation=project.isolation(remote="origin")).ok
    assert git("for-each-ref", "--format=%(refname:short)", cwd=bare) == BRANCH
    assert (git("tag"), set(project.log())) == ("private", {"pushed"})


def test_large_files_reach_the_remote(attempts):
    project = attempts.project
    subprocess.run([require("git-lfs"), "install", "--local"], check=True, capture_output=True)
    bare = remote(project)
    git("lfs", "track", "*.bin")
    project.commit(**{"old.bin": "large"})
    text = "grep large old.bin && echo $id > $id.bin"
    assert project.run(text, isolation=project.isolation(remote="origin")).ok
    assert git("show", f"{BRANCH}:1.bin").startswith("version ")
    assert len(list(bare.glob("lfs/objects/*/*/*"))) == 4
