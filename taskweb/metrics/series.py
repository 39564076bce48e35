"""Every series that the server exports. Users choose only the names of stores and targets."""

from contextlib import suppress
from typing import TypeVar, get_args

import prometheus_client
from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram

from graphstore.task import RequestKind
from taskweb.metrics.runs import RunCollector

M = TypeVar("M", Counter, Gauge, Histogram)

WAIT_BUCKETS = (0.0005, 0.001, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10)
WORK_BUCKETS = (1, 5, 15, 30, 60, 120, 300, 600, 1200, 1800, 3600, 7200, 14_400, 86_400)

prometheus_client.disable_created_metrics()  # type: ignore[no-untyped-call]
REGISTRY = CollectorRegistry()
prometheus_client.ProcessCollector(registry=REGISTRY)
prometheus_client.PlatformCollector(registry=REGISTRY)
prometheus_client.GCCollector(registry=REGISTRY)
RUNS = RunCollector()
REGISTRY.register(RUNS)

_per_store: list[Counter | Gauge | Histogram] = []


def _declare(kind: type[M], name: str, meaning: str, **options: object) -> M:
    metric = kind(name, meaning, ["store"], registry=REGISTRY, **options)  # type: ignore[arg-type]
    _per_store.append(metric)
    return metric


def add_store(name: str) -> None:
    """Start each series at zero, or `rate` would miss its first step."""
    for metric in _per_store:
        metric.labels(name)
    for kind in get_args(RequestKind):
        REQUESTS.labels(name, kind)


def remove_store(name: str) -> None:
    for metric in _per_store:
        with suppress(KeyError):
            metric.remove(name)
    for kind in get_args(RequestKind):
        with suppress(KeyError):
            REQUESTS.remove(name, kind)


# By the field of `Counts` that each one shows.
COUNTS = {
    field: _declare(Gauge, f"task_graph_tasks_{field}", meaning)
    for field, meaning in {
        "total": "Tasks in the store.",
        "pending": "Tasks that have not started, or were given back.",
        "ready": "Tasks that can be claimed now.",
        "blocked": "Pending tasks that wait for others.",
        "held": "Pending tasks that are on hold, or wait for a date or a merge.",
        "in_progress": "Claimed tasks.",
        "completed": "Completed tasks.",
        "cleared": "Tasks of a finished plan whose files were removed, until a new plan begins.",
        "failed": "Failed tasks.",
        "aborted": "Interrupted tasks.",
        "abandoned": "Tasks that were given up.",
        "stuck": "Blocked tasks that only a person can free.",
        "stale": "Claimed tasks whose owner has gone silent.",
        "invalid": "Tasks that cannot be read.",
    }.items()
} | {
    "edges": _declare(Gauge, "task_graph_dependencies_total", "Dependencies between tasks."),
    "cycles": _declare(Gauge, "task_graph_dependencies_cycles", "Dependency cycles."),
}
REQUESTS = Gauge(
    "task_graph_requests_waiting",
    "Tasks that wait for a person, by the kind of their request.",
    ["store", "kind"],
    registry=REGISTRY,
)
OLDEST_REQUEST = _declare(
    Gauge, "task_graph_oldest_request_age_seconds", "Age of the oldest request, or 0 with none."
)
BLOCKED_RATIO = _declare(Gauge, "task_graph_blocked_ratio", "Blocked tasks over all tasks.")
OLDEST_CLAIM = _declare(
    Gauge, "task_graph_oldest_claim_age_seconds", "Age of the oldest claim, or 0 with none."
)
CRITICAL_PATH = _declare(
    Gauge, "task_graph_critical_path_length", "Tasks in the longest chain of unfinished work."
)

READS = _declare(Counter, "task_persistence_reads_total", "Read operations of this server.")
WRITES = _declare(Counter, "task_persistence_writes_total", "Changes, by any program.")
ERRORS = _declare(Counter, "task_persistence_errors_total", "Writes that the storage refused.")
LOCK_TIMEOUTS = _declare(
    Counter, "task_persistence_lock_timeouts_total", "Writes that gave up waiting for the lock."
)
LOCK_WAIT = _declare(
    Histogram,
    "task_persistence_lock_wait_seconds",
    "How long each change waited for the lock.",
    buckets=WAIT_BUCKETS,
)
LOCK_HELD = _declare(
    Gauge, "task_persistence_lock_held_seconds", "How long the lock has been held, or 0 if free."
)

EXECUTIONS = _declare(Counter, "task_execution_total", "Executions started.")
SUCCESSES = _declare(Counter, "task_execution_success_total", "Executions that completed.")
FAILURES = _declare(Counter, "task_execution_failure_total", "Executions that failed or aborted.")
WAITS = _declare(
    Counter, "task_execution_waiting_total", "Executions that ended in a question or a review."
)
DURATION = _declare(
    Histogram,
    "task_execution_duration_seconds",
    "Time from a claim to its outcome.",
    buckets=WORK_BUCKETS,
)
CONCURRENCY = _declare(Gauge, "task_execution_concurrency", "Executions under way.")

STORE_UP = _declare(Gauge, "taskweb_store_up", "1 if the server can read the store, else 0.")
WIPED = _declare(
    Gauge, "taskweb_store_wiped", "1 while deleted tasks wait for `restore latest`, else 0."
)
HISTORY_DAMAGED = _declare(
    Gauge, "taskweb_history_damaged", "1 while damage to the history is reported, else 0."
)
SOCKETS = _declare(Gauge, "taskweb_websockets_open", "Open WebSockets.")
FEED_DELAY = _declare(
    Histogram,
    "taskweb_feed_delay_seconds",
    "Time from a commit until the feed hands it to the sockets.",
    buckets=WAIT_BUCKETS,
)
THREAD_UP = Gauge(
    "taskweb_thread_up",
    "0 from a background thread's unexpected error until it works again, else 1.",
    ["thread"],
    registry=REGISTRY,
)
NOTIFICATION_FAILURES = Gauge(
    "taskweb_notification_failures",
    "Messages in a row that have not reached a notification target.",
    ["target"],
    registry=REGISTRY,
)
REQUEST_DURATION = Histogram(
    "taskweb_http_request_duration_seconds",
    "Time until a response begins.",
    ["route", "status"],
    buckets=WAIT_BUCKETS,
    registry=REGISTRY,
)
