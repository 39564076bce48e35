"""Finding plans. Only the places that the formats name are looked at, so no tree is walked."""

import os
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from graphstore.errors import TaskError
from graphstore.formats import modules
from graphstore.formats.places import Place
from graphstore.formats.plan import Malformed
from graphstore.formats.recognition import recognise, takes_json
from graphstore.plan_files.project_folder import ProjectFolder
from graphstore.results.exchange import ImportFormat

SAMPLED_FILES = 20


class FoundPlan(Struct, frozen=True):
    """Both paths are absolute. A file at no known place has its own folder as its project."""

    format: ImportFormat
    project: Path
    path: Path  # a file or, for Backlog.md, a folder
    name: str  # the feature, change or tag, which need not be unique in the project
    part: str | None = None  # which of the file's plans it is, such as a Task Master tag
    archived: bool = False
    is_folder: bool = False

    @property
    def file(self) -> str:
        """Its path from the project's root."""
        return self.path.relative_to(self.project).as_posix()

    @property
    def location(self) -> str:
        """What identifies it, and what `plan_at` takes."""
        return str(self.path) if self.part is None else f"{self.path}#{self.part}"

    @property
    def import_name(self) -> str:
        """The `name` of its import. A file's main part is the same plan as the whole file."""
        is_main = self.part == getattr(modules.load(self.format), "MAIN_PART", None)
        return str(self.path) if is_main else self.location

    @property
    def title(self) -> str:
        """Its format's name for people."""
        return str(modules.load(self.format).TITLE)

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

    @classmethod
    def of(cls, folder: ProjectFolder, files: Iterable[str]) -> "Watched":
        return cls(*(frozenset(map(folder.root.joinpath, at)) for at in (folder.visited, files)))


def find_plans(
    project: str | os.PathLike[str], known: Collection[FoundPlan] = ()
) -> list[FoundPlan]:
    """Every plan in a project. Those `known` from before outlast a half-saved file."""
    folder = ProjectFolder(Path(project).expanduser().resolve())
    found: dict[Path, list[FoundPlan]] = {}
    for whole, place in _candidates(folder):
        if not found.get(whole.path):
            before = [p for p in known if (p.path, p.format) == (whole.path, whole.format)]
            found[whole.path] = _plans_in(folder, whole, place, before)
    return [plan for path in sorted(found) for plan in found[path]]


def watched_for_project(project: str | os.PathLike[str]) -> Watched:
    """Where a change can alter what `find_plans` returns."""
    folder = ProjectFolder(Path(project).expanduser().resolve())
    files = [file for _, config in modules.configs() for file in folder.match(config)]
    for whole, _ in _candidates(folder):
        files += _first_tasks(folder, whole) if whole.is_folder else [whole.file]
    return Watched.of(folder, files)


def plan_at(path: str | os.PathLike[str]) -> FoundPlan | None:
    """The plan that a person names: any importable file, a plan's folder, or `FILE#PART`.

    Return None if nothing is there, or a folder that is not one plan. A file in no known format
    is refused with the cause.
    """
    named, part = split_part(path)
    if not os.path.exists(named):
        return None
    found = plan_at_known_place(named)
    if found is None and not named.is_dir():
        found = _plan_by_content(named.resolve())
    return replace(found, name=part, part=part) if found and part else found


def split_part(path: str | os.PathLike[str]) -> tuple[Path, str | None]:
    """A `#` starts the name of a part only if no file has the whole as its name."""
    named = Path(path).expanduser()
    file, _, part = str(named).rpartition("#")
    if part and not os.path.exists(named) and os.path.isfile(file):
        return Path(file), part
    return named, None


def plan_at_known_place(named: Path) -> FoundPlan | None:
    """Look at the path as it is written, and then at where its links lead."""
    for path in dict.fromkeys((Path(os.path.abspath(named)), named.resolve())):
        # People name the folder that holds the task files as readily as the one around it.
        for whole, place in _owners(path.parent if _is_task_folder(path) else path):
            folder = ProjectFolder(whole.project)
            inside = folder.match(whole.file, folders=place.folder)
            if inside and _plans_in(folder, whole, place, []):
                return whole
    return None


def companions_of(found: FoundPlan, folder: ProjectFolder) -> list[str]:
    module = modules.load(found.format)
    if not hasattr(module, "companions"):
        return []
    patterns = module.companions(PurePosixPath(found.file))
    return [file for pattern in patterns for file in folder.match(pattern)]


def _candidates(folder: ProjectFolder) -> Iterator[tuple[FoundPlan, Place]]:
    for format, place in (*modules.places(), *_configured_places(folder)):
        for file in folder.match(place.pattern, folders=place.folder):
            yield _at_place(format, place, folder.root, file), place


def _configured_places(folder: ProjectFolder) -> Iterator[tuple[ImportFormat, Place]]:
    for format, config in modules.configs():
        with suppress(TaskError):
            for text in map(folder.text, folder.match(config)):
                places = modules.load(format).configured_places(text)
                yield from ((format, place) for place in places)


def _is_task_folder(path: Path) -> bool:
    return path.name == "tasks" and path.is_dir() and not _owners(path)


def _owners(path: Path) -> list[tuple[FoundPlan, Place]]:
    """What would be at this path, for each place that its ending fits."""
    is_folder = path.is_dir()
    places = [(format, place, None) for format, place in modules.places()]
    configured = [
        (format, place, project)
        for project in (path.parents if is_folder else ())
        for format, place in _configured_places(ProjectFolder(project.resolve()))
    ]
    return [
        (_at_place(format, place, Path(root).resolve(), path.relative_to(root).as_posix()), place)
        for format, place, project in (*configured, *places)
        if place.folder == is_folder and (root := place.project_of(path))
        if project in (None, root)
    ]


def _at_place(format: ImportFormat, place: Place, project: Path, file: str) -> FoundPlan:
    name = place.name_of(PurePosixPath(file)) or format
    return FoundPlan(format, project, project / file, name, None, place.archived, place.folder)


def _plans_in(
    folder: ProjectFolder, whole: FoundPlan, place: Place, before: list[FoundPlan]
) -> list[FoundPlan]:
    module = modules.load(whole.format)
    if place.folder:
        return before or ([whole] if _holds_tasks(folder, whole) else [])
    if not place.shared and not hasattr(module, "parts"):
        return [whole]
    try:
        text = folder.text(whole.file)
        _, source = recognise(text, whole.file, whole.format)
        if place.shared and not module.recognises(source):
            return before
        if not hasattr(module, "parts"):
            return [whole]
        return [replace(whole, name=part, part=part) for part in module.parts(source)]
    except (Malformed, TaskError):
        # Broken JSON under the tool's own name is listed, so that its reader can name the cause.
        return before or ([whole] if takes_json(whole.format) or not place.shared else [])


def _first_tasks(folder: ProjectFolder, whole: FoundPlan) -> list[str]:
    """A few files show whose folder it is, and a large one is not read just to be found."""
    return companions_of(whole, folder)[:SAMPLED_FILES]


def _holds_tasks(folder: ProjectFolder, whole: FoundPlan) -> bool:
    for file in _first_tasks(folder, whole):
        with suppress(TaskError):
            if modules.load(whole.format).recognises(folder.text(file)):
                return True
    return False


def _plan_by_content(path: Path) -> FoundPlan:
    try:
        text = ProjectFolder(path.parent).text(path.name)
        format, _ = recognise(text, str(path), None)
    except Malformed as error:
        raise error.refusal(str(path)) from None
    return FoundPlan(format, path.parent, path, path.stem)
