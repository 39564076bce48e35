"""Where a tool keeps its plans, as a format module declares it."""

import re
from collections.abc import Callable
from functools import lru_cache
from pathlib import PurePath
from typing import NamedTuple


class Place(NamedTuple):
    """A path from the project's root, in which `*` stands for any part of one name."""

    pattern: str
    archived: bool = False  # its tool has put these plans away
    shared: bool = False  # other files lie there too, so the module's `recognises` must agree
    folder: bool = False  # the plan is a folder, in which `recognises` must agree to a companion

    def project_of(self, path: PurePath) -> PurePath | None:
        """The project in which `path` would be at this place, if its ending fits."""
        patterns = self.pattern.split("/")
        names = path.relative_to(path.anchor).parts[-len(patterns) :]
        if len(names) < len(patterns):
            return None
        fits = all(name_matcher(p)(name) for p, name in zip(patterns, names, strict=True))
        return path.parents[len(patterns) - 1] if fits else None

    def name_of(self, path: PurePath) -> str | None:
        """The name that the last `*` stands for, which is that of the feature or the change."""
        pairs = zip(reversed(self.pattern.split("/")), reversed(path.parts), strict=False)
        for pattern, name in pairs:
            if "*" in pattern:
                start, _, end = pattern.partition("*")
                return name.removeprefix(start).removesuffix(end) or name
        return None


@lru_cache(maxsize=256)
def name_matcher(pattern: str) -> Callable[[str], object]:
    """Unlike in `fnmatch`, brackets in a name are only brackets."""
    return re.compile(".*".join(map(re.escape, pattern.split("*"))), re.DOTALL).fullmatch
