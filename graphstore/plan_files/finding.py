"""Finding plans. Only the places that the formats name are looked at, so no tree is walked."""

import os
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from graphstore.errors import TaskError
from graphstore.formats import modules
from graphstore.formats.places import Place
from graphstore.formats.plan import Malformed
from graphstore.formats.recognition import recognise
from graphstore.plan_files.project_folder import ProjectFolder, unreadable
from graphstore.results.exchange import ImportFormat


class FoundPlan(Struct, frozen=True):
    """Both paths are absolute. A file at no known place has its own folder as its project."""

    format: ImportFormat
    project: Path
    path: Path  # a file or, for Backlog.md, a folder
    name: str  # the feature, change or tag, which need not be unique in the project
    part: str | None = None  # which of the file's plans it is, such as a Task Master tag
    archived: bool = False

    @property
    def file(self) -> str:
        """Its path from the project's root."""
        return self.path.relative_to(self.project).as_posix()

    @property
    def location(self) -> str:
        """What identifies it, and what `plan_at` takes."""
        return str(self.path) if self.part is None else f"{self.path}#{self.part}"

    @property
    def title(self) -> str:
        """Its format's name for people."""
        return str(getattr(modules.load(self.format), "TITLE", self.format))

    @property
    def advice(self) -> str | None:
        """What to say beside the file's age, if the file can lag behind its tool."""
        return getattr(modules.load(self.format), "ADVICE", None)


class Watched(NamedTuple):
    """Watch `folders`, none of them recursively, and ask again after a change in one.

    They all exist: one that is yet to be made shows as a change in the folder above it.
    """

    folders: frozenset[Path]
    files: frozenset[Path]  # the files that are there now, for those who poll


def find_plans(
    project: str | os.PathLike[str], known: Collection[FoundPlan] = ()
) -> list[FoundPlan]:
    """Every plan in a project. Those `known` from before outlast a half-saved file."""
    folder = ProjectFolder(Path(project).expanduser().resolve())
    found: dict[str, list[FoundPlan]] = {}
    for format, place, file in _candidates(folder):
        if not found.get(file):
            whole = _at_place(format, place, folder.root, folder.root / file)
            before = [plan for plan in known if (plan.path, plan.format) == (whole.path, format)]
            found[file] = _plans_in(folder, whole, place, before)
    return [plan for plans in found.values() for plan in plans]


def watched_for_project(project: str | os.PathLike[str]) -> Watched:
    """Where a change can alter what `find_plans` returns."""
    folder = ProjectFolder(Path(project).expanduser().resolve())
    files = frozenset(folder.root / file for _, _, file in _candidates(folder))
    return Watched(frozenset(folder.root / path for path in folder.visited), files)


def plan_at(path: str | os.PathLike[str]) -> FoundPlan | None:
    """The plan that a person names: any importable file, a plan's folder, or `FILE#PART`.

    Return None if nothing is there, or a folder that is not one plan. A file in no known format
    is refused with the cause.
    """
    named, part = Path(path).expanduser(), None
    if not os.path.exists(named) and "#" in str(named):
        file, _, part = str(named).rpartition("#")
        named = Path(file)
    if not os.path.exists(named):
        return None
    named = named.resolve()
    found = _plan_in_folder(named) if named.is_dir() else _plan_in_file(named)
    return replace(found, name=part, part=part) if found and part else found


def _candidates(folder: ProjectFolder) -> Iterator[tuple[ImportFormat, Place, str]]:
    for format, place in modules.places():
        for file in folder.match(place.pattern, folders=place.folder):
            yield format, place, file


def _at_place(format: ImportFormat, place: Place, project: Path, path: Path) -> FoundPlan:
    return FoundPlan(format, project, path, place.name_of(path) or format, None, place.archived)


def _plans_in(
    folder: ProjectFolder, whole: FoundPlan, place: Place, before: list[FoundPlan]
) -> list[FoundPlan]:
    module = modules.load(whole.format)
    if not place.shared and not hasattr(module, "parts"):
        return [whole]
    try:
        text = folder.text(whole.file).removeprefix("\ufeff")
        _, source = recognise(text, whole.file, whole.format)
        if place.shared and not module.recognises(source):
            return before
        if not hasattr(module, "parts"):
            return [whole]
        return [replace(whole, name=part, part=part) for part in module.parts(source)]
    except (Malformed, TaskError):
        return before or ([] if place.shared else [whole])


def _plan_in_file(path: Path) -> FoundPlan:
    if not path.is_file():
        raise unreadable(path, "it is not a regular file")
    for format, place in modules.places():
        if not place.folder and (project := place.project_of(path)):
            whole = _at_place(format, place, Path(project), path)
            if _plans_in(ProjectFolder(whole.project), whole, place, []):
                return whole
    try:
        text = ProjectFolder(path.parent).text(path.name).removeprefix("\ufeff")
        format, _ = recognise(text, str(path), None)
    except Malformed as error:
        raise error.refusal(str(path)) from None
    return FoundPlan(format, path.parent, path, path.stem)


def _plan_in_folder(path: Path) -> FoundPlan | None:
    for format, place in modules.places():
        if place.folder and (project := place.project_of(path)):
            return _at_place(format, place, Path(project), path)
    return None
