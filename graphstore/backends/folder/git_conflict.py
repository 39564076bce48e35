"""Finding a git conflict in a task folder, with the versions of the folder that led to it."""

import os
import re
import shlex
import subprocess
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from graphstore import disk
from graphstore.backends.folder.blobs import ARCHIVE
from graphstore.backends.folder.layouts import Layout
from graphstore.backends.folder.layouts.base import HIGHWATERMARK

Files = dict[str, bytes]  # The keys are paths within the task folder.

DELETED_IDS = f"{ARCHIVE}/struck.txt"

_HUNK = re.compile(
    rb"^<{7,}[^\n]*\n(?P<first>.*?)(?:^\|{7,}[^\n]*\n(?P<base>.*?))?"
    rb"^={7,}\r?\n(?P<second>.*?)^>{7,}(?P<label>[^\n]*)\n?",
    re.MULTILINE | re.DOTALL,
)
# A git hook sets these, and they may be relative to another directory.
_REPOSITORY_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_LITERAL_PATHSPECS")


@dataclass
class GitConflict:
    """`ours` is always this clone's own work, which git calls theirs in a rebase or a stash."""

    files: list[str]
    base: Files
    ours: Files
    theirs: Files
    next_step: str
    ours_keep_ids: bool = True
    key: str | None = None  # It identifies the conflict for as long as git stops at it.
    applied: bool = True  # Git has put each side's other changes into the folder.


def find_conflict(layout: Layout, marked: Collection[str]) -> GitConflict | None:
    """`marked` names the task files that hold conflict markers."""
    git = _Repository(layout)
    marked = [
        *marked,
        *(n for n in (HIGHWATERMARK, DELETED_IDS) if has_markers(git.working_file(n))),
    ]
    unmerged = git.unmerged()
    if not (marked or unmerged):
        return _in_stash(git, [], {})
    last_commits = {name: git.committed_in(name) for name in marked if name not in unmerged}
    if files := sorted({*unmerged, *(name for name, commit in last_commits.items() if not commit)}):
        stopped = _in_stopped_command(git, files) or _in_stash(git, files, unmerged)
        return stopped or _in_markers(git, files, "HEAD", git.working_files(), unmerged)
    commit = next(filter(None, last_commits.values()))
    return _in_commit(git, [name for name in marked if last_commits[name] == commit], commit)


def has_markers(data: bytes | None) -> bool:
    return bool(data and _HUNK.search(data))


def working_files(layout: Layout) -> Files:
    return _Repository(layout).working_files()


def committed_files(layout: Layout) -> set[str]:
    """Every file of the folder that a commit of this clone has ever had."""
    listing = ("--format=", "--name-only", "--no-renames", "--relative", "--full-history", "-z")
    log = _Repository(layout).text("log", *listing, "--branches", "HEAD", "--", ".")
    return set(log.split("\0"))


def _in_stopped_command(git: "_Repository", files: list[str]) -> GitConflict | None:
    """The side that other clones have not seen gives up its ids.

    It keeps them if git has more of it to apply, since those changes still use the old ids.
    """
    rebase = git.state_file("rebase-merge") or git.state_file("rebase-apply")
    if other := git.commit("MERGE_HEAD"):
        command, base = "rebase" if rebase else "merge", git.text("merge-base", "HEAD", other)
        published = git.text("for-each-ref", "--count=1", "--contains", other, "refs/remotes")
        ours, theirs, keep = "HEAD", other, not published or git.stashes("MERGE_AUTOSTASH")
    elif rebase and (other := git.commit("REBASE_HEAD")):
        tip, autostash = (_read_text(rebase / name) for name in ("orig-head", "autostash"))
        keep = bool(git.text("rev-list", f"{other}..{tip}", "--", ".")) or git.stashes(autostash)
        command, base, ours, theirs = "rebase", f"{other}^", other, "HEAD"
    elif other := git.commit("CHERRY_PICK_HEAD"):
        keep = len(_read_text(git.state_file("sequencer/todo")).splitlines()) < 2
        command, base, ours, theirs = "cherry-pick", f"{other}^", "HEAD", other
    elif other := git.commit("REVERT_HEAD"):
        command, base, ours, theirs, keep = "revert", other, "HEAD", f"{other}^", True
    else:
        return None
    # Git writes its message afresh each time that it stops, so an abort makes a new key.
    message = git.state_file("MERGE_MSG")
    key = f"{other}-{message.stat().st_mtime_ns if message else git.commit('HEAD')}"
    step = f"Run `{git.add_command}`, settle any other conflict, then `git {command} --continue`."
    return GitConflict(files, git.tree(base), git.tree(ours), git.tree(theirs), step, keep, key)


def _in_stash(
    git: "_Repository", files: list[str], unmerged: dict[str, dict[str, str]]
) -> GitConflict | None:
    """Git also fails to pop an untracked file whose name is taken, and marks nothing then."""
    stashes = git.text("rev-list", "--walk-reflogs", "refs/stash", "--").split()
    for stash in stashes if unmerged else stashes[:1]:
        stashed = git.blob_ids(stash)
        if any(stashed.get(name) != stages.get("3") for name, stages in unmerged.items()):
            continue
        untracked = git.blob_ids(f"{stash}^3")
        tracked = git.blob_ids("HEAD") if untracked else {}
        taken = [name for name, blob in untracked.items() if tracked.get(name, blob) != blob]
        if unmerged or (taken and not files):
            step = (
                f"Run `{git.add_command}`. Once the rest of the stash is applied and settled, "
                "`git stash drop` removes it."
            )
            trees = git.tree(f"{stash}^"), git.read(stashed | untracked), git.tree("HEAD")
            return GitConflict([*files, *taken], *trees, step, False, stash, applied=False)
    return None


def _in_commit(git: "_Repository", files: list[str], commit: str) -> GitConflict:
    """The markers were committed, by a merge or by a command that replayed another commit."""
    step = f"Run `{git.add_command}`, and commit."
    hunk = _HUNK.search(git.working_file(files[0]) or b"")
    label = re.match(rb" ([0-9a-f]{7,}) \(", hunk["label"] if hunk else b"")
    if second := git.commit(f"{commit}^2"):
        base = git.text("merge-base", f"{commit}^", second)
    elif second := label and git.commit(label[1].decode()):
        base = f"{second}^"
    else:
        return _in_markers(git, files, f"{commit}^", git.tree(commit), {})
    return GitConflict(files, git.tree(base), git.tree(f"{commit}^"), git.tree(second), step)


def _in_markers(
    git: "_Repository",
    files: list[str],
    start: str,
    after: Files,
    unmerged: dict[str, dict[str, str]],
) -> GitConflict:
    """No commit is known for the other side, so it is whatever has changed since `start`."""
    before = git.tree(start)
    if before:
        changed = {name for name in before | after if before.get(name) != after.get(name)}
        base = {name: before[name] for name in changed if name in before}
        theirs = {name: after[name] for name in changed if name in after}
    else:
        before, base, theirs = dict(after), dict(after), dict(after)
    versions = {("1", "base"): base, ("2", "first"): before, ("3", "second"): theirs}
    for (stage, side), version in versions.items():
        for name in files:
            version.pop(name, None)
            if name not in unmerged and (data := _one_side(after.get(name, b""), side)):
                version[name] = data
        version |= git.read({n: stages[stage] for n, stages in unmerged.items() if stage in stages})
    step = f"If git tracks the tasks, run `{git.add_command}`, then see `git status`."
    blobs = sorted(blob for stages in unmerged.values() for blob in stages.values())
    key = "-".join([*blobs[:1], *blobs[-1:], git.commit("HEAD") or ""]) if blobs else None
    return GitConflict(files, base, before, theirs, step, key=key)


def _one_side(data: bytes, side: str) -> bytes | None:
    """Only git's diff3 style shows the base."""
    if any(hunk[side] is None for hunk in _HUNK.finditer(data)):
        return None
    return _HUNK.sub(lambda hunk: hunk[side], data)


def _read_text(path: Path | None) -> str:
    return path.read_text(errors="replace").strip() if path and path.exists() else ""


class _Repository:
    """Git, asked about one folder. Where there is no git or no repository, it finds nothing."""

    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self.add_command = shlex.join(["git", "add", layout.folder])

    def text(self, *arguments: str) -> str:
        return os.fsdecode(self._run(*arguments)).strip()

    def commit(self, name: str) -> str | None:
        return self.text("rev-parse", "--verify", "--quiet", f"{name}^{{commit}}") or None

    def state_file(self, name: str) -> Path | None:
        found = self.text("rev-parse", "--git-path", name)
        return path if found and (path := Path(self._layout.folder, found)).exists() else None

    def stashes(self, stash: str) -> bool:
        """Whether that stash holds a change to the folder."""
        return bool(stash) and self.blob_ids(stash) not in ({}, self.blob_ids(f"{stash}^"))

    def committed_in(self, name: str) -> str | None:
        """The commit that gave a file the markers that it has."""
        if not has_markers(self._run("cat-file", "blob", f"HEAD:./{name}")):
            return None
        if self.text("diff", "--name-only", "HEAD", "--", name):
            return None
        return self.text("rev-list", "-1", "HEAD", "--", name) or None

    def unmerged(self) -> dict[str, dict[str, str]]:
        """For each file in conflict, the blob of each stage."""
        found: dict[str, dict[str, str]] = {}
        for (_, blob, stage), name in self._entries("ls-files", "--unmerged", "-z"):
            found.setdefault(name, {})[stage] = blob
        return found

    def blob_ids(self, commit: str) -> dict[str, str]:
        return {name: blob for (_, _, blob), name in self._entries("ls-tree", "-rz", commit)}

    def tree(self, commit: str) -> Files:
        return self.read(self.blob_ids(commit))

    def read(self, blobs: dict[str, str]) -> Files:
        """A bundle of the archive never changes, so only its name is read."""
        files = {name: b"" for name in blobs if _is_bundle(name)}
        wanted = {name: blob for name, blob in blobs.items() if name not in files}
        request = "".join(f"{blob}\n" for blob in wanted.values()).encode()
        output, end = self._run("cat-file", "--batch", stdin=request) if wanted else b"", 0
        for name in wanted:
            header = re.compile(rb"\w+ blob (\d+)\n").match(output, end)
            if header is None:
                raise OSError(f"Git cannot read its version of {name}")
            end = header.end() + int(header[1]) + 1
            files[name] = output[header.end() : end - 1]
        return files

    def working_file(self, name: str) -> bytes | None:
        path = os.path.join(self._layout.folder, name)
        return disk.read(path) if os.path.isfile(path) and not os.path.islink(path) else None

    def working_files(self) -> Files:
        folder = Path(self._layout.folder)
        paths = (*folder.iterdir(), *folder.glob(f"{ARCHIVE}/*"))
        names = filter(self._is_ours, (str(path.relative_to(folder)) for path in paths))
        return {n: b"" if _is_bundle(n) else self.working_file(n) or b"" for n in names}

    def _entries(self, *arguments: str) -> list[tuple[list[str], str]]:
        lines = (line.partition("\t") for line in os.fsdecode(self._run(*arguments)).split("\0"))
        return [(facts.split(), name) for facts, _, name in lines if self._is_ours(name)]

    def _is_ours(self, name: str) -> bool:
        is_task = "/" not in name and bool(self._layout.ids_of(name))
        return is_task or name == HIGHWATERMARK or name.startswith(f"{ARCHIVE}/")

    def _run(self, *arguments: str, stdin: bytes = b"") -> bytes:
        environment = {k: v for k, v in os.environ.items() if k not in _REPOSITORY_VARIABLES}
        try:
            # A repository's own configuration could otherwise start a file monitor.
            done = subprocess.run(
                ["git", "--no-optional-locks", "-c", "core.fsmonitor=false", *arguments],
                input=stdin,
                capture_output=True,
                cwd=self._layout.folder,
                env=environment,
            )
        except FileNotFoundError:
            return b""
        return b"" if done.returncode else done.stdout


def _is_bundle(name: str) -> bool:
    return name.startswith(f"{ARCHIVE}/") and name != DELETED_IDS
