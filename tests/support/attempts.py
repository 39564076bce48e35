"""Stands in for a runner, through the operations that one calls."""

from graphstore.records.conversations import ActivityEntry


class Run:
    """A new task, and an attempt at it."""

    def __init__(self, store, subject="Work", **options):
        self.store = store
        self.id = store.create_task(subject).id
        self.start(**options)

    def start(self, **options):
        self.assignment, self.offset = self.store.start_run(600, **options), 0
        self.own = {
            "task_id": self.id,
            "attempt": self.assignment.attempt,
            "claim": self.assignment.task.claim,
        }

    def add(self, *entries, **more):
        batch = self.own | {"offset": self.offset, "entries": entries} | more
        [self.offset] = self.store.append_activity([batch]).offsets

    def spend(self, **usage):
        self.add(usage=usage)

    def job(self, **fields):
        """As a runner's record lists it."""
        times = dict.fromkeys(("started_at", "since", "heard_at"), 1)
        names = {"task_id": self.id, "attempt": self.assignment.attempt}
        return names | times | {"phase": "working", "doing": ""} | fields


def entry(id, kind="message", text="", **fields):
    return ActivityEntry(id, kind, 1, text, **fields)


def record(id="one", **fields):
    counts = {"started_at": 1, "job_count": 2, "max_job_count": 2}
    return (
        {"id": id, "host": "box", "state": "running", "jobs": [], "merge_queue": []}
        | counts
        | fields
    )
