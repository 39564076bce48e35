"""Files that no commit holds: those copied into a worktree, and those saved out of one."""

import json
import os
import re
import shutil
import stat
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path, PurePath

from graphstore.redaction import secrets_in
from graphstore.runner.git import Git, GitError, join_paths

Stamp = tuple[int, int]  # when a file was written, and its size

DAYS = 7
MB_EACH = 200  # for one worktree
MB_IN_ALL = 2000  # for one repository

_SETTINGS_FILE = re.compile(r"(env|secret|credential|setting|config|rc$)[^/]*$", re.IGNORECASE)
_SETTINGS_BYTES = 64 * 1024
_SETTING = re.compile(
    r"""\b(\w+)[ \t]*[=:][ \t]*(["']?)(.+?)\2(?:[ \t]+#.*)?[ \t]*$""", re.MULTILINE
)


class CopiedFiles:
    """The untracked files of the user's checkout that every worktree needs, such as `.env`."""

    def __init__(
        self, git: Git, prefix: str, patterns: Sequence[str], warn: Callable[[str], None]
    ) -> None:
        self._git = git
        self._pathspecs: list[str] = []
        folders = (PurePath(prefix), *PurePath(prefix).parents)
        for pattern in patterns:
            if not pattern or os.path.isabs(pattern) or ".." in PurePath(pattern).parts:
                raise GitError(f"A file to copy must be within the project, unlike {pattern!r}.")
            pathspecs = [f":(glob){folder / pattern}" for folder in folders]
            self._pathspecs += pathspecs
            if not self._find(pathspecs):
                warn(f"There is no ignored file {pattern!r} to copy into worktrees.")

    def copy_to(self, root: Path) -> dict[str, Stamp]:
        """Copy those that are not there yet, and return the stamps of the copies."""
        checkout, paths = self._git.folder, self._find(self._pathspecs)
        missing = [path for path in paths if not os.path.lexists(root / path)]
        for path in missing:
            source, target = checkout / path, root / path
            target.parent.mkdir(parents=True, exist_ok=True)
            if path.endswith("/"):
                shutil.copytree(source, target, symlinks=True)
            elif source.is_symlink() and os.path.relpath(source.resolve(), checkout) in paths:
                target.symlink_to(source.readlink())
            elif source.is_file():  # Through a link, an agent would edit the user's own file.
                shutil.copy2(source, target)
            else:
                target.symlink_to(source.resolve())
        return {path: stamp(root / path) for path in missing}

    @cached_property
    def secrets(self) -> list[str]:
        """The secrets that these files set, in lines such as `DB_PASSWORD=…`."""
        names = filter(_SETTINGS_FILE.search, self._find(self._pathspecs))
        paths = (self._git.folder / name for name in names)
        small = (path for path in paths if path.is_file() and path.stat().st_size < _SETTINGS_BYTES)
        lines = (
            line for path in small for line in _SETTING.findall(path.read_text(errors="ignore"))
        )
        return [secret for name, _, value in lines for secret in secrets_in({name: value})]

    def _find(self, pathspecs: list[str]) -> set[str]:
        return set(pathspecs and self._git.rows("ls-files", "--others", "-z", "--", *pathspecs))


class SavedFiles:
    """What removed worktrees held outside git, kept for a while."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._sizes: dict[Path, int] = {}

    def save(self, root: Path, paths: Sequence[str], wanted: Callable[[Path], bool]) -> str | None:
        """Move out the wanted files under these paths, and return a sentence about them."""
        found = {path: list(filter(wanted, _files(root / path))) for path in paths}
        sizes = {path: _size(files) for path, files in found.items() if files}
        place, room = self.folder / root.name, MB_EACH * 10**6
        saved, dropped = list[str](), list[str]()
        for path in sorted(sizes, key=sizes.__getitem__):
            room -= sizes[path]
            (saved if room >= 0 else dropped).append(path)
        for file in (file for path in saved for file in found[path]):
            target = place / file.relative_to(root)
            target.parent.mkdir(parents=True, exist_ok=True)
            file.parent.chmod(stat.S_IRWXU)
            file.replace(target)
        said = []
        if saved:
            place.touch()
            self._sizes.pop(place, None)
            self.expire()
            said += [f"Files outside git are kept for {DAYS} days in {place}: {join_paths(saved)}."]
        if dropped:
            names = join_paths(dropped)
            said += [f"Deleted, because they are outside git and over {MB_EACH} MB: {names}."]
        return " ".join(said) or None

    def places(self) -> list[Path]:
        """Newest first."""
        stamps = {place: stamp(place) for place in self.folder.glob("*")}
        return sorted(stamps, key=stamps.__getitem__, reverse=True)

    def expire(self) -> None:
        oldest, room = time.time() - DAYS * 86_400, MB_IN_ALL * 10**6
        for place in self.places():
            with suppress(FileNotFoundError):  # Another job may be doing the same.
                if place not in self._sizes:
                    self._sizes[place] = _size(list(_files(place)))
                room -= self._sizes.get(place, 0)
                if room < 0 or place.stat().st_mtime < oldest:
                    delete(place)


def stamp(path: Path) -> Stamp:
    """A value that changes when the file is written or removed."""
    try:
        status = path.lstat()
    except (FileNotFoundError, NotADirectoryError):
        return 0, 0
    return status.st_mtime_ns, status.st_size


def write_json(file: Path, value: object) -> None:
    """The standard encoder, unlike msgspec's, takes a file's name that is not UTF-8."""
    draft = file.with_suffix(".new")
    draft.write_text(json.dumps(value))
    draft.replace(file)


def delete(folder: Path) -> None:
    """Remove a folder, even one with read-only folders in it, such as Go's module cache."""
    shutil.rmtree(folder, ignore_errors=True)
    if folder.exists():
        for parent, folders, _ in os.walk(folder):
            for child in (Path(parent, name) for name in folders):
                if not child.is_symlink():
                    child.chmod(stat.S_IRWXU)
        shutil.rmtree(folder)


def _files(path: Path) -> Iterator[Path]:
    """The files and links at or under a path, except those in a folder that says it is a cache."""
    if path.is_symlink() or path.is_file():
        yield path
        return
    for parent, folders, names in os.walk(path):
        if "CACHEDIR.TAG" in names or os.path.basename(parent) == "__pycache__":
            folders.clear()
        else:
            links = [name for name in folders if os.path.islink(os.path.join(parent, name))]
            yield from (Path(parent, name) for name in names + links)


def _size(files: Sequence[Path]) -> int:
    return sum(stamp(file)[1] for file in files)
