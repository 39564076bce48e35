"""Agents that wait for work. One new task wakes one of them."""

from collections import Counter
from collections.abc import Callable
from functools import cache, partial
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from graphstore.engine import Engine


class Waiter:
    def __init__(self, agent: str, label: str | None, stay: bool, wake: Callable[[], None]) -> None:
        self.agent = agent
        self.label = label
        self.stay = stay
        self.wake = wake
        self.called = True  # it has been woken, or has just come, and has not tried yet


class Waiters:
    def __init__(self, engine: "Engine") -> None:
        self._engine = engine
        self._seats: dict[Waiter, None] = {}  # in order of arrival
        with engine.mutex:
            self._changes = engine.graph.observe()
        self.closed = False

    def __bool__(self) -> bool:
        return bool(self._seats)

    def enter(self, seat: Waiter) -> None:
        self._seats[seat] = None

    def leave(self, seat: Waiter) -> None:
        del self._seats[seat]

    def close(self) -> None:
        self.closed = True
        for seat in list(self._seats):
            seat.wake()

    def rouse(self, *, regardless: bool) -> None:
        """Call as many agents as there are tasks for, and all whose wait has ended."""
        if not (self._changes.take().touched or regardless) or not self._seats:
            return
        graph, now = self._engine.graph, self._engine.backend.now()
        seats, queue = list(self._seats), graph.queue
        finished = cache(queue.finished)
        on_offer = cache(partial(queue.on_offer, now=now))
        called = Counter(seat.label for seat in seats if seat.called)
        for seat in seats:
            if seat.called:
                continue
            spare = on_offer(seat.label) > called[seat.label]
            offered = spare or queue.has_assigned(seat.agent, seat.label)
            if offered or (not seat.stay and finished(seat.label)):
                called[seat.label] += 1
                seat.called = True
                seat.wake()
