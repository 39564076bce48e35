"""A past moment for the page's replay, as its difference from the tasks that the page has."""

import msgspec
from msgspec import Struct

from graphstore.results import Counts, GraphView, Problem, TaskView
from taskweb.accounts import access
from taskweb.api.endpoint import ApiRequest, endpoint
from taskweb.stores import ServedStore


class PastGraph(Struct):
    position: int
    counts: Counts
    problems: list[Problem]
    tasks: list[TaskView]
    gone: list[TaskView]
    removed: list[str]
    whole: bool  # It builds on no tasks, because the feed no longer knows what the page has.


class _Card(Struct):
    id: str


class _ChangeMessage(Struct):
    tasks: list[_Card]
    gone: list[_Card]
    removed: list[str]


@endpoint("GET")
async def replay(request: ApiRequest, store: str) -> PastGraph:
    """Takes a `position` in the history, and the `seq` of the page's last feed message."""
    served = await access.aauthorize(request.caller, store)
    position, seq = request.GET.get("position"), request.GET.get("seq", "")
    known = int(seq) if seq.isdecimal() and len(seq) < 20 else None
    return await served.read(lambda: _past_graph(served, position, known), slow=True)


def _past_graph(served: ServedStore, position: str | None, seq: int | None) -> PastGraph:
    held = _cards_at(served, seq)
    then: GraphView = served.store.call("get_graph", {"position": position})
    cards, whole = held or {}, held is None
    tasks, gone = (
        [c for c in some if c != cards.pop(c.id, None)] for some in (then.tasks, then.gone)
    )
    return PastGraph(then.position, then.counts, then.problems, tasks, gone, list(cards), whole)


def _cards_at(served: ServedStore, seq: int | None) -> dict[str, TaskView | None] | None:
    """What the page has. A card that has changed since is None, so that it is sent anyway."""
    if seq is None or (found := served.follow().view_since(seq)) is None:
        return None
    view, messages = found
    cards: dict[str, TaskView | None] = {card.id: card for card in (*view.tasks, *view.gone)}
    for change in map(msgspec.json.Decoder(_ChangeMessage).decode, messages):
        cards |= dict.fromkeys([*change.removed, *(c.id for c in (*change.tasks, *change.gone))])
    return cards
