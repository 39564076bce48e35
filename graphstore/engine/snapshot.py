"""A backend as it stood at one position, for reads that do not share the writers' memory."""

from collections.abc import Collection
from typing import Any

from graphstore.backends import Backend, Changes
from graphstore.history import Checkpoint, JournalState


class SnapshotBackend:
    """It never has news. Whatever any thread may ask of a backend is passed on to the real one."""

    read_only = True

    def __init__(self, backend: Backend, position: int) -> None:
        self._backend = backend
        journal = backend.journal_state
        self.journal_state = JournalState(Checkpoint(position, highest_id=journal.highest_id))
        self.journal_state.tasks = journal.tasks.copy()

    def poll(self, *, locked: bool = False, thorough: bool = False) -> Changes:
        return Changes()

    def recheck(self, ids: Collection[str], *, locked: bool = False) -> Changes:
        return Changes()

    def __getattr__(self, name: str) -> Any:
        return getattr(self._backend, name)
