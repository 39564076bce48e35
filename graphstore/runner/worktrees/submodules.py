"""Filling in a worktree's submodules, and keeping the commits that an agent makes in them.

Each is a clone that borrows the objects of the user's own copy. That needs no network, and has the
commits that they have not pushed. A linked worktree would not do, because `git submodule update`
would point the user's copy at it.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from graphstore.runner.git import Git, GitError, readable
from graphstore.runner.worktrees.files import delete

_GITLINK = "160000"  # the mode of a submodule in the index


class Submodule(NamedTuple):
    path: str
    commit: str  # as the index has it
    git: Git

    @property
    def filled(self) -> bool:
        return _is_repository(self.git.folder)


class SubmoduleWork(NamedTuple):
    concern: str
    saved: bool  # whether the work outlasts the worktree


def paths(git: Git) -> list[str]:
    if not (git.folder / ".gitmodules").is_file():
        return []
    pattern = r"^submodule\..*\.path$"
    found = git.run("config", "--file=.gitmodules", "-z", "--get-regexp", pattern).stdout
    return [row.partition("\n")[2] for row in found.decode(errors="replace").split("\0")[:-1]]


def listed(git: Git) -> list[Submodule]:
    if not (named := set(paths(git))):
        return []
    rows = git.rows("ls-files", "--stage", "-z", "--", *(f":(literal){path}" for path in named))
    entries = (row.split("\t", 1) for row in rows if row.startswith(_GITLINK))
    commits = {path: entry.split()[1] for entry, path in reversed(list(entries))}
    return [Submodule(p, commit, git.at(git.folder / p)) for p, commit in commits.items()]


def walk(git: Git) -> Iterator[Git]:
    """Every submodule that has files, at any depth."""
    for submodule in listed(git):
        if submodule.filled:
            yield submodule.git
            yield from walk(submodule.git)


def fill(git: Git, source: Path, warn: Callable[[str], None], *, force: bool = False) -> None:
    """Check out each submodule's commit. `source` is the same folder of the user's checkout."""
    for submodule in listed(git):
        own, new = source / submodule.path, not submodule.filled
        if new and any(submodule.git.folder.glob("*")):
            continue  # Someone has written files there, which `commit` reports.
        try:
            if new:
                _clone(git, submodule, own)
            if submodule.filled:
                _check_out(submodule, own, force=force or new)
                fill(submodule.git, own, warn, force=force)
        except GitError as error:
            if new:
                delete(submodule.git.folder)
                submodule.git.folder.mkdir()
            message = f"The submodule {submodule.path} could not be filled in: {error}"
            if _is_repository(own) or not new:
                raise GitError(message) from None
            # The user works without it too, and may have no access to it.
            warn(f"The submodule {submodule.path} stays empty, as in your checkout: {error}")


def commit(
    git: Git,
    source: Path,
    start: str | None,
    branch: str,
    commit_files: Callable[[Git], object],
    prefix: str = "",
) -> Iterator[SubmoduleWork]:
    """Commit what is left in each submodule, and copy its new commits to the user's own."""
    for submodule in listed(git):
        inner, own, name = submodule.git, source / submodule.path, prefix + submodule.path
        if not submodule.filled:
            if any(inner.folder.glob("*")):
                concern = (
                    f"The agent wrote files in {name}, a submodule that is not checked out, so "
                    f"they are not part of the work. They are in {readable(inner.folder)}."
                )
                yield SubmoduleWork(concern, saved=False)
            continue
        began = start and git.query("rev-parse", "--verify", "-q", f"{start}:{submodule.path}")
        yield from commit(inner, own, began, branch, commit_files, f"{name}/")
        commit_files(inner)
        for tip, kept_as in _new_commits(inner, began, branch):
            where = f"only in {readable(inner.folder)}"
            if saved := _is_repository(own):
                git.at(own).fetch(str(inner.folder), f"+{tip}:refs/heads/{kept_as}")
                where = f"on the branch {kept_as} of your own {name}"
            concern = (
                f"The agent changed the submodule {name}. Its commit {tip[:12]} is {where}. "
                "Push it to the submodule's repository, so that other clones can get it."
            )
            yield SubmoduleWork(concern, saved)


def _is_repository(folder: Path) -> bool:
    return (folder / ".git").exists()


def _clone(git: Git, submodule: Submodule, own: Path) -> None:
    if not _is_repository(own):
        # It is active for this command alone, since `--init` writes to the user's configuration.
        active = git.configured("submodule.active=.")
        active("submodule", "--quiet", "update", "--", f":(literal){submodule.path}")
        return
    options = ("--quiet", "--shared", "--no-checkout", "--origin=origin")
    git("clone", *options, str(own), str(submodule.git.folder))
    if url := git.at(own).query("config", "remote.origin.url"):
        submodule.git("config", "remote.origin.url", url)


def _check_out(submodule: Submodule, own: Path, *, force: bool) -> None:
    git, commit = submodule.git, submodule.commit
    if not git.commit(commit):
        if _is_repository(own):
            with suppress(GitError):  # A clone of a shallow repository borrows nothing.
                git.fetch(str(own), commit)
        if not git.commit(commit):
            git.fetch("origin", commit)
    git("checkout", "--quiet", "--detach", *["--force"] * force, commit)
    if force:
        git("clean", "--quiet", "--force", "-d")


def _new_commits(git: Git, began: str | None, branch: str) -> list[tuple[str, str]]:
    """The tip of each line of commits that no remote has, with a name for its branch."""
    # What earlier tasks saved in the user's copy looks like a remote's branch from here.
    known = ["--exclude=origin/taskweb/*", "--remotes", "--tags", *filter(None, [began])]
    local = ("HEAD", "--glob=refs/stash*", "--exclude=taskweb/task-*", "--branches")
    new = git("rev-list", "--ignore-missing", *local, "--not", *known).split()
    tips = git("merge-base", "--independent", *new).split() if new else []
    head = tips and git.commit("HEAD")
    return [(tip, branch if tip == head else f"{branch}-{tip[:7]}") for tip in tips]
