"""Stores made from plans that people drop or paste on the page. They live in the server's home.

Each belongs to the folder that was being served, so a server of another project does not show it.
"""

import hashlib
import os
import re
import tempfile
from pathlib import Path, PurePath

import graphstore
from graphstore import TaskError
from taskweb.config import home
from taskweb.stores.places import FileState

PASTED = "Pasted plan"
LONGEST_TITLE = 60


def scan(served_folder: Path) -> dict[Path, FileState]:
    try:
        folders = _root(served_folder).glob("[!.]*/*/.tasks")
        return {folder: FileState(folder.stat().st_mtime_ns) for folder in folders}
    except OSError:
        return {}


def create(served_folder: Path, content: str, file_name: str | None, agent: str) -> Path:
    """Return the task folder. The same text always leads to the same one."""
    root = _root(served_folder)
    target = root / _digest(content.encode())
    if not target.exists():
        root.mkdir(parents=True, exist_ok=True)
        # The store is filled out of sight, so that a refused plan leaves nothing behind.
        with tempfile.TemporaryDirectory(prefix=".", dir=root) as scratch:
            staged = Path(scratch, "store")
            folder = graphstore.init(staged / _title(content, file_name) / ".tasks")
            with graphstore.open(folder, agent=agent) as store:
                report = store.import_tasks(content, file_name or PASTED)
            if not report.counts.total and not report.archived:
                raise TaskError("invalid_arguments", f"{file_name or PASTED} has no tasks.")
            staged.rename(target)
    return next(target.glob("*/.tasks"))


def _root(served_folder: Path) -> Path:
    return home.folder().resolve() / "stores" / _digest(os.fsencode(served_folder))


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


def _title(content: str, file_name: str | None) -> str:
    """The title becomes a folder's name, so it keeps only letters, digits, spaces and hyphens."""
    heading = re.search(r"^# +(.+)", content[:2000], re.MULTILINE)
    given = heading[1] if heading else PurePath(file_name or "").stem
    return " ".join(re.findall(r"[\w-]+", given))[:LONGEST_TITLE].strip() or PASTED
