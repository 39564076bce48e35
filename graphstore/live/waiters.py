"""Agents that wait for work. One new task wakes one of them."""

from collections import Counter
from collections.abc import Callable
from functools import cache, partial

from graphstore.engine import Engine
from graphstore.history import Entry


class Waiter:
    def __init__(self, agent: str, label: str | None, stay: bool, wake: Callable[[], None]) -> None:
        self.agent = agent
        self.label = label
        self.stay = stay
        self.wake = wake
        self.woken = True  # It has been woken, or has just come, and has not tried yet.


class Waiters:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._waiting: dict[Waiter, None] = {}  # They are in order of arrival.
        self.closed = False
        with engine.mutex:
            self._changes = engine.graph.observe()
            engine.observers += (self,)

    def __bool__(self) -> bool:
        return bool(self._waiting)

    def enter(self, waiter: Waiter) -> None:
        self._waiting[waiter] = None

    def leave(self, waiter: Waiter) -> None:
        del self._waiting[waiter]

    def close(self) -> None:
        self.closed = True
        for waiter in list(self._waiting):
            waiter.wake()

    def notify(self, entries: list[Entry], *, time_passed: bool) -> None:
        """Wake as many agents as there are tasks for, and all whose wait has ended."""
        if not (self._changes.take().touched or time_passed) or not self._waiting:
            return
        graph, now = self._engine.graph, self._engine.backend.now()
        waiters, queue = list(self._waiting), graph.queue
        finished = cache(queue.finished)
        on_offer = cache(partial(queue.on_offer, now=now))
        woken = Counter(waiter.label for waiter in waiters if waiter.woken)
        for waiter in waiters:
            if waiter.woken:
                continue
            spare = on_offer(waiter.label) > woken[waiter.label]
            offered = spare or queue.has_assigned(waiter.agent, waiter.label)
            if offered or (not waiter.stay and finished(waiter.label)):
                woken[waiter.label] += 1
                waiter.woken = True
                waiter.wake()
