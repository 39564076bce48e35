"""The rules, written as plainly as they can be: everything is worked out afresh each time."""

from copy import deepcopy
from dataclasses import dataclass, field, replace

from graphstore.task import id_order

DEAD_ENDS = ("failed", "aborted", "abandoned", "invalid", None)
WAITING = ("blocked", "held")


@dataclass
class Record:
    status: str = "pending"
    owner: str | None = None
    blockers: set = field(default_factory=set)
    parent: str | None = None
    hold: str | None = None
    asked_by: str | None = None
    priority: int = 2
    created_at: int = 0
    damaged: bool = False
    gone: bool = False


def reach(start, step):
    """All that one or more steps lead to."""
    found, edge = set(), set(step(start))
    while edge:
        found |= edge
        edge = {following for node in edge for following in step(node)} - found
    return found


class Model(dict):
    """Records by id."""

    def __init__(self, *records):
        super().__init__(*records)
        self.last_archived = {}  # each task as it last went into the archive, unless deleted since
        self.archived_edges = set()  # the blocker and the dependant, of which one is archived
        self.unsure = set()  # archived tasks whose edges a restore has left undefined

    def completed(self, i):
        return i in self and self[i].status == "completed" and not self[i].damaged

    def finished(self, i):
        return i in self and self.status(i) in ("completed", "abandoned")

    def status(self, i):
        return "invalid" if self[i].damaged else self[i].status

    def children(self, i):
        return {child for child in self if self[child].parent == i}

    def ancestors(self, i):
        return reach(i, lambda node: {self[node].parent} & self.keys())

    def prerequisites(self, i):
        if i not in self:
            return set()
        return self.children(i).union(*(self[line].blockers for line in {i} | self.ancestors(i)))

    def obstacles(self, i):
        lines = [i, *(a for a in self.ancestors(i) if not self.finished(a) and not self[a].damaged)]
        return (
            {b for line in lines for b in self[line].blockers if not self.completed(b)}
            | {child for child in self.children(i) if not self.finished(child)}
            | {ancestor for ancestor in self.ancestors(i) if self[ancestor].damaged}
        )

    def readiness(self, i):
        if self[i].asked_by or any(self[line].hold for line in {i} | self.ancestors(i)):
            return "held"
        return "blocked" if self.obstacles(i) else "ready"

    def state(self, i):
        if i not in self:
            return None
        return self.readiness(i) if self.status(i) == "pending" else self.status(i)

    def in_state(self, state):
        return {i for i in self if self.state(i) == state and not self[i].gone}

    def waits_for(self, i):
        return reach(i, lambda node: self.obstacles(node) if self.state(node) in WAITING else ())

    def stuck(self):
        return {
            i
            for i in self.in_state("blocked")
            if any(self.state(o) in DEAD_ENDS or o in self.waits_for(o) for o in self.waits_for(i))
        }

    def cycle_groups(self):
        before = {i: reach(i, self.prerequisites) for i in self}
        return {frozenset(j for j in before[i] if i in before.get(j, ())) for i in self} - {
            frozenset()
        }

    def chain(self, i):
        """Only defined without cycles."""
        behind = [j for j in self if not self.finished(j) and i in self.obstacles(j)]
        return 1 + max(map(self.chain, behind), default=0)

    def rank(self, i):
        return self[i].priority, -self.chain(i), self[i].created_at, id_order(i)

    def offers(self, agent):
        return {i for i in self.in_state("ready") if self[i].owner in (None, agent)}

    def remove(self, i):
        parent = self.pop(i).parent
        self.last_archived.pop(i, None)
        for record in self.values():
            record.blockers.discard(i)
            if record.parent == i:
                record.parent = parent if parent in self and parent != i else None

    def archived(self):
        return self.last_archived.keys() - self.keys()

    def edges(self):
        return {(blocker, i) for i in self for blocker in self[i].blockers}

    def can_archive(self, i):
        holds_up = any(not self.finished(j) and i in self.obstacles(j) for j in self)
        return self.finished(i) and not holds_up and not self.children(i)

    def archive(self, i):
        self.archived_edges |= {edge for edge in self.edges() if i in edge}
        record = replace(self[i], blockers=set())
        self.remove(i)
        self.last_archived[i] = record

    def unarchive(self, i):
        """Its archived ancestors come too, and so does each edge that has both of its ends."""
        archived = self.archived()
        ids = {i} | reach(i, lambda node: {self.last_archived[node].parent} & archived)
        self.update({j: deepcopy(self.last_archived[j]) for j in ids})
        for j in ids:
            self[j].parent = self[j].parent if self[j].parent in self else None
        for blocker, dependant in [edge for edge in self.archived_edges if ids & {*edge}]:
            if blocker in self and dependant in self:
                self[dependant].blockers.add(blocker)
            if not {blocker, dependant} & self.archived():
                self.archived_edges.remove((blocker, dependant))
        return ids

    def restore(self, point):
        """A recovery point holds no archive. A task that it removes is archived if it once was."""
        archived = self.archived()
        self.clear()
        self.update(deepcopy(point))
        if archived != self.archived():
            self.unsure |= self.last_archived.keys()
