"""Names for URLs, and titles for people."""

import os
import re
import unicodedata
from collections.abc import Container
from itertools import count
from pathlib import Path

from taskweb.stores.places import Location

CONTAINER_FOLDERS = (".tasks", ".agent_tutorial")
GENERATED = re.compile(r"(session-)?[0-9a-f]{8}[0-9a-f-]*", re.IGNORECASE)


def label_of(location: Location) -> str:
    """What a person calls the store: its project, the list's own folder, or its given name."""
    if not isinstance(location, Path):
        return location.name
    names = (path.name for path in (location, *location.parents))
    name = next((name for name in names if name not in CONTAINER_FOLDERS), "")
    return os.fsencode(name).decode(errors="replace")  # A file's name need not be valid text.


def unique_name(label: str, taken: Container[str]) -> str:
    base = re.sub(r"[^\w.-]+", "-", unicodedata.normalize("NFC", label)).strip("-.") or "tasks"
    candidates = (base if number == 1 else f"{base}-{number}" for number in count(1))
    return next(name for name in candidates if name not in taken)


def is_generated(label: str) -> bool:
    """Claude Code names most lists after a session's id, which tells a person nothing."""
    return GENERATED.fullmatch(label) is not None
