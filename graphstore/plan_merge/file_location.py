"""A file's place, which is what makes two imports one plan.

Inside the store's project a place is relative, so that it outlasts a move or a clone of the
project. A place is only ever compared as text. Nothing opens it.
"""

import posixpath
from pathlib import PurePosixPath

NO_NAME = "plan"
STANDARD_INPUT = "standard input"


def normalise(path: str, project: str | None) -> str:
    if "://" in path:
        return path
    path = posixpath.normpath(path)
    return path if project is None else path.removeprefix(f"{project}/")


def named_by(name: str, project: str | None) -> str | None:
    """A name without a folder, which is all that a browser gives, tells no place."""
    return normalise(name, project) if "/" in name else None


def is_outside(place: str) -> bool:
    return place.startswith("/") or "://" in place


def is_unnamed(name: str) -> bool:
    return name in (NO_NAME, STANDARD_INPUT)


def base_name(name: str) -> str:
    return PurePosixPath(name.replace("\\", "/").removesuffix("/.tasks")).name or name


def end_alike(one: str, other: str) -> bool:
    """Whether two paths may be one file in two copies of a project whose root is not known."""
    ones, others = PurePosixPath(one).parts[-2:], PurePosixPath(other).parts[-2:]
    return all(a == b for a, b in zip(reversed(ones), reversed(others), strict=False))
