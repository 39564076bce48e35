"""Committing what was left in a checkout, unless a merge in it is unfinished."""

import re
from collections.abc import Iterable
from pathlib import Path

from graphstore.runner.git import CheckoutStatus, Conflict, Git, join_paths, nul_separated
from graphstore.runner.worktrees import submodules
from graphstore.runner.worktrees.files import stamp

# A line of equals signs is left out, since it also underlines a heading.
_MARKER = re.compile(rb"^(<{7,}|>{7,})(?: |\r?$)", re.MULTILINE)
_BINARY_TEST = 8000  # git takes a file for binary if there is a NUL within this many bytes


def private_folder(root: Path) -> Path:
    """Where git keeps a checkout's own index and HEAD."""
    link = root / ".git"
    return root / link.read_text().removeprefix("gitdir:").strip() if link.is_file() else link


def refuse_unfinished(git: Git, status: CheckoutStatus) -> None:
    """Editing a file settles its conflict, since an agent in a sandbox cannot run `git add`."""
    private = private_folder(git.folder)
    if (private / "rebase-merge").exists() or (private / "rebase-apply").exists():
        message = "A rebase is unfinished. End it with `git rebase --continue` or `--abort`."
        raise Conflict(message, status.unmerged)
    if not status.unmerged:
        return
    refuse_markers(git, status.head, status.unmerged)
    sides = dict.fromkeys(status.unmerged, "")
    for row in git.rows("ls-files", "--unmerged", "-z"):
        entry, _, path = row.partition("\t")
        sides[path] += entry[-1]
    # Git writes no markers for a deleted file, a binary file, a link or a submodule.
    merged_at = stamp(private / "MERGE_HEAD")[0] or stamp(private / "index")[0]
    undecided = [
        path
        for path, stages in sides.items()
        if not (stages.endswith("23") and _text(git.folder / path) is not None)
        and ((git.folder / path).is_dir() or 0 < stamp(git.folder / path)[0] <= merged_at)
    ]
    if undecided:
        message = (
            f"A merge is unfinished. Settle {join_paths(undecided)} with `git add` or `git rm`."
        )
        raise Conflict(message, undecided)


def refuse_markers(git: Git, before: str, paths: Iterable[str]) -> None:
    """Raise `Conflict` if these files have more conflict markers than they had at `before`."""
    marked = []
    for path in paths:
        if markers := _MARKER.findall(_text(git.folder / path) or b""):
            size = git.rows("check-attr", "-z", "conflict-marker-size", "--", path)[2]
            length = int(size) if size.isdecimal() else 7
            former = _MARKER.findall(git.run("cat-file", "blob", f"{before}:{path}").stdout)
            if [*map(len, markers)].count(length) > [*map(len, former)].count(length):
                marked.append(path)
    if marked:
        raise Conflict(f"Conflict markers are left in {join_paths(marked)}.", marked)


def commit_files(
    git: Git, status: CheckoutStatus, paths: list[str], message: str
) -> tuple[str, list[str]]:
    """Commit these paths with the index. Return the commit, and the repositories left out."""
    refuse_unfinished(git, status)
    folders = [path.rstrip("/") for path in paths if path.endswith("/")]
    nested = _not_submodules(git, folders)
    added = [name for path in paths if (name := path.rstrip("/")) not in nested] + status.unmerged
    private = private_folder(git.folder)
    if not (added or status.staged or (private / "MERGE_HEAD").exists()):
        return status.head, nested
    (private / "index.lock").unlink(missing_ok=True)  # An agent's git may have been killed.
    # Unlike `git add`, this takes a list of any length, and files outside a sparse checkout.
    options = ("--add", "--remove", "--replace", "-z", "--stdin")
    git("update-index", *options, stdin=nul_separated(added))
    return _commit(git, message), nested


def unlink_nested(git: Git, paths: Iterable[str], message: str) -> bool:
    """Take out the links that `git add` makes to nested repositories, which no clone can follow."""
    folders = [path for path in paths if (git.folder / path / ".git").exists()]
    if nested := _not_submodules(git, folders):
        git("update-index", "--force-remove", "-z", "--stdin", stdin=nul_separated(nested))
        _commit(git, message)
    return bool(nested)


def _commit(git: Git, message: str) -> str:
    git("commit", "--quiet", "--allow-empty", "--cleanup=whitespace", "--file=-", stdin=message)
    return git("rev-parse", "HEAD")


def _not_submodules(git: Git, folders: list[str]) -> list[str]:
    return sorted(set(folders).difference(submodules.paths(git))) if folders else []


def _text(file: Path) -> bytes | None:
    if file.is_symlink() or not file.is_file():
        return None
    with file.open("rb") as stream:
        start = stream.read(_BINARY_TEST)
        return None if b"\0" in start else start + stream.read()
