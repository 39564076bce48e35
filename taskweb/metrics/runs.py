"""The series of runners and of what their agents spend. A figure that is unknown has no series."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple, Self, get_args

from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from graphstore import Store
from graphstore.records import usage
from graphstore.records.runners import RunnerFiles, RunnerRecord, RunnerState


class RunFigures(NamedTuple):
    runners: list[RunnerRecord]
    spend: usage.Spend

    @classmethod
    def of(cls, store: Store) -> Self:
        """The operations would also read the task files, which a scrape must not."""
        backend = store.engine.backend
        now = backend.now()
        spent = usage.spent(backend.blobs, now)
        runners = RunnerFiles(backend.blobs, now).alive()
        return cls(runners, usage.total([line.usage for line in spent]))

    def values(self) -> dict[str, float | None]:
        """By the name of each series. With no attempt at all, nothing has been spent."""
        runners, spend = self
        return {
            "task_runner_jobs": sum(len(runner.jobs) for runner in runners),
            "task_runner_job_limit": sum(runner.job_count for runner in runners),
            "task_runner_merge_queue_length": sum(len(runner.merge_queue) for runner in runners),
            "task_agent_tokens_total": spend.tokens if spend.attempts else 0,
            "task_agent_cost_dollars_total": spend.cost_usd if spend.attempts else 0,
            "task_agent_unpriced_attempts": spend.unpriced,
        }


_MEANINGS = {
    "task_runner_jobs": "Tasks that runners are at work on.",
    "task_runner_job_limit": "Tasks that runners may work on at once.",
    "task_runner_merge_queue_length": "Tasks whose work waits in a merge queue.",
    "task_agent_tokens_total": "Tokens that runners' agents have reported.",
    "task_agent_cost_dollars_total": "US dollars that runners' agents have reported.",
    "task_agent_unpriced_attempts": "Attempts whose cost is unknown.",
}


class RunCollector(Collector):
    def __init__(self) -> None:
        self.stores: dict[str, RunFigures] = {}

    def collect(self) -> Iterator[Metric]:
        stores = self.stores.copy()
        runners = GaugeMetricFamily("task_runners", "Runners, by state.", labels=["store", "state"])
        for store, figures in stores.items():
            states = Counter(runner.state for runner in figures.runners)
            for state in get_args(RunnerState):
                runners.add_metric([store, state], states[state])
        yield runners
        values = {store: figures.values() for store, figures in stores.items()}
        for name, meaning in _MEANINGS.items():
            kind = CounterMetricFamily if name.endswith("_total") else GaugeMetricFamily
            family = kind(name, meaning, labels=["store"])
            for store, of_store in values.items():
                if (value := of_store[name]) is not None:
                    family.add_metric([store], value)
            yield family
