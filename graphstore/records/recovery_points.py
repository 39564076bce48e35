"""Recovery points: whole copies of the tasks, to go back to."""

import re

from msgspec.structs import replace

from graphstore.backends import BlobStore
from graphstore.records import bundles
from graphstore.results import RecoveryPoint
from graphstore.transaction import Transaction

FOLDER = "snapshots"
KEPT = 10  # This many manual points are kept, and as many automatic ones.
MANUAL = "manual"
DAY = 86_400_000

# Everything that a listing shows is in the name, so listing opens no file.
_NAME = re.compile(rf"{FOLDER}/(\d+)-(\d+)-(\d+)-(\d+)-([a-z]+)")


def take(txn: Transaction, reason: str) -> RecoveryPoint:
    """Have the tasks, as they were when the operation began, kept before it commits."""
    blobs, position = txn.backend.blobs, txn.backend.journal_state.position
    # A damaged task is kept as its last good content, if it ever had any.
    tasks = [task for task in (txn.graph.tasks | txn.before).values() if task and task.subject]
    tasks = [replace(task, damage=None) if task.damage else task for task in tasks]
    number, count = bundles.next_number(blobs, FOLDER), sum(not task.gone for task in tasks)
    bundle = f"{FOLDER}/{number}-{txn.now}-{position}-{count}-{reason}"

    def keep() -> None:
        bundles.write(blobs, bundle, tasks)
        points = by_bundle(blobs).items()
        alike = [name for name, point in points if (point.reason == MANUAL) == (reason == MANUAL)]
        for outdated in alike[KEPT:]:
            blobs.delete(outdated + bundles.SUFFIX)

    txn.before_commit.append(keep)
    return RecoveryPoint(str(int(number)), txn.now, position, count, reason)


def is_due(latest: RecoveryPoint | None, position: int, now: int) -> bool:
    """Whether the daily recovery point should be taken."""
    if latest is None:
        return position > 0
    return latest.position != position and now - latest.time >= DAY


def by_bundle(blobs: BlobStore) -> dict[str, RecoveryPoint]:
    """The newest comes first."""
    matches = filter(None, map(_NAME.fullmatch, bundles.names(blobs, FOLDER)))
    return {
        m[0]: RecoveryPoint(str(int(m[1])), int(m[2]), int(m[3]), int(m[4]), m[5]) for m in matches
    }
