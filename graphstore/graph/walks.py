"""Graph algorithms over ids. None is recursive, and none enumerates paths."""

from collections import Counter, deque
from collections.abc import Callable, Collection, Iterable, Mapping
from itertools import chain

from graphstore.task import id_order

Neighbours = Callable[[str], Collection[str]]
Edges = Mapping[str, Collection[str]]


def region(roots: Iterable[str], step: Neighbours) -> dict[str, Collection[str]]:
    """The roots and all that they lead to, each with its next steps."""
    edges: dict[str, Collection[str]] = {}
    stack = list(roots)
    while stack:
        node = stack.pop()
        if node not in edges:
            edges[node] = following = step(node)
            stack += following
    return edges


def within(start: str, step: Neighbours, distance: int | None) -> set[str]:
    """`start`, and what lies at most this many steps from it."""
    if distance is None:
        return set(region([start], step))
    reached, newest = {start}, {start}
    while newest and (distance := distance - 1) >= 0:
        newest = {following for node in newest for following in step(node)} - reached
        reached |= newest
    return reached


def beyond(start: str, step: Neighbours) -> list[str]:
    """All that `start` leads to, sorted."""
    return sorted(region([start], step).keys() - {start}, key=id_order)


def count_beyond(starts: Collection[str], step: Neighbours) -> dict[str, int]:
    """How many nodes each start leads to.

    A walk from each would take minutes on a long stuck chain. Here every node is visited once,
    the last first, and what it leads to is the bits of one integer.
    """
    edges = region(starts, step)
    groups = {min(group): group for group in cycle_groups(edges)}
    leader = {node: first for first, group in groups.items() for node in group}
    acyclic: dict[str, set[str]] = {leader.get(node, node): set() for node in edges}
    for node, following in edges.items():
        first = leader.get(node, node)
        acyclic[first] |= {leader.get(other, other) for other in following} - {first}
    readers = Counter(chain.from_iterable(acyclic.values()))
    further: dict[str, int] = {}
    places: dict[str, tuple[int, int]] = {}  # each node's first bit, and how many it has
    counts: dict[str, int] = {}
    used = 0
    for node in chain.from_iterable(reversed(waves(acyclic))):
        members, reached = groups.get(node, (node,)), 0
        for other in acyclic[node]:
            place, size = places[other]
            readers[other] -= 1
            reached |= further[other] if readers[other] else further.pop(other)
            reached |= ((1 << size) - 1) << place
        if readers[node]:
            further[node], places[node] = reached, (used, len(members))
            used += len(members)
        counts |= {m: reached.bit_count() + len(members) - 1 for m in members if m in starts}
    return counts


def waves(edges: Edges) -> list[list[str]]:
    """Layers in which every edge points forward. Nodes on or behind a cycle are left out."""
    unmet = dict(Counter(chain.from_iterable(edges.values())))  # A dict is twice as quick.
    wave = [node for node in edges if node not in unmet]
    found = []
    while wave:
        found.append(wave)
        wave = []
        for done in found[-1]:
            for node in edges[done]:
                unmet[node] = left = unmet[node] - 1
                if not left:
                    wave.append(node)
    return found


def cycle_groups(edges: Edges) -> list[set[str]]:
    """The groups of nodes that wait for one another in a circle."""
    remaining = list(edges.keys() - chain.from_iterable(waves(edges)))
    if not remaining:
        return []
    import rustworkx  # A store with no cycle never needs it.

    index = {node: number for number, node in enumerate(remaining)}
    digraph: rustworkx.PyDiGraph[str, None] = rustworkx.PyDiGraph()
    digraph.add_nodes_from(remaining)
    digraph.add_edges_from_no_data([(index[a], index[b]) for a in remaining for b in edges[a]])
    groups = [[remaining[n] for n in g] for g in rustworkx.strongly_connected_components(digraph)]
    return [set(group) for group in groups if len(group) > 1 or group[0] in edges[group[0]]]


def shortest_path(start: str, goal: str, step: Neighbours, among: set[str]) -> list[str]:
    """The way from `start` to `goal` in at least one step. Such a path must exist."""
    came_from: dict[str, str] = {}
    queue = deque([start])
    while goal not in came_from:
        node = queue.popleft()
        for following in step(node):
            if following in among and following not in came_from:
                came_from[following] = node
                queue.append(following)
    path = [goal, came_from[goal]]
    while path[-1] != start:
        path.append(came_from[path[-1]])
    return path[::-1]
