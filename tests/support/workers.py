"""Real processes that work on a store, and ways to make their disk calls fail."""

import multiprocessing
import os
import signal
from contextlib import ExitStack, contextmanager
from unittest import mock

import graphstore

# Forked from a server that has done the imports, a process starts in milliseconds.
PROCESSES = multiprocessing.get_context("forkserver")
PROCESSES.set_forkserver_preload([__name__, "pytest", "graphstore.backends.folder.directory_lock"])

WRITES = ("write", "fsync", "replace", "rename", "link", "mkdir", "truncate")
REMOVALS = ("unlink", "rmdir")


def start(function, *arguments):
    process = PROCESSES.Process(target=_run, args=(dict(os.environ), function, arguments))
    process.daemon = True
    process.start()
    return process


def _run(environment, function, arguments):
    os.environ.clear()
    os.environ.update(environment, TASKWEB_LOCK_TIMEOUT="200")  # the machine may be very busy
    function(*arguments)


def together(function, location, agents, *arguments):
    """Run `function(store, barrier, *arguments)` as each agent at once. Give names and results."""
    barrier, results = PROCESSES.Barrier(len(agents)), PROCESSES.Queue()
    work = (function, location, barrier, results, arguments)
    processes = [start(_work, number, agent, *work) for number, agent in enumerate(agents)]
    try:
        outcomes = {}
        while len(outcomes) < len(agents):
            number, outcome = results.get(timeout=280)
            if isinstance(outcome, Exception):
                raise outcome
            outcomes[number] = outcome
        return [outcomes[number] for number in sorted(outcomes)]
    finally:
        for process in processes:
            process.kill()
            process.join()


def _work(number, agent, function, location, barrier, results, arguments):
    try:
        with graphstore.open(location, agent=agent) as store:
            barrier.wait()
            results.put((number, (store.agent, function(store, barrier, *arguments))))
    except Exception as error:
        results.put((number, error))
        raise


def drain(store, barrier):
    """Claim and complete until nothing is left. Give the ids that were acknowledged."""
    done = []
    while (offer := store.claim_next(wait_seconds=5)).reason in (None, "waiting"):
        if offer.task:
            done.append(store.complete_task(offer.task.id, result=store.agent).task.id)
    return done


def create_and_drain(store, barrier, new_tasks):
    created = [store.create_task(store.agent).id for _ in range(new_tasks)]
    return {"created": created, "completed": drain(store, barrier)}


def race(store, barrier, task_ids):
    """Try for each task at the same moment as the others. Give "won", or who is said to hold it."""
    outcomes = []
    for task_id in task_ids:
        barrier.wait()
        try:
            store.claim_task(task_id)
            outcomes.append("won")
        except graphstore.TaskError as error:
            outcomes.append(error.details["owner"])
    return outcomes


def perform(store, barrier, name, calls):
    """Run an operation with each of the arguments."""
    return [store.call(name, arguments) for arguments in calls]


@contextmanager
def intercepted(names, before):
    """Call `before(name)` ahead of each call of these `os` functions."""

    def wrap(name, real):
        def call(*arguments, **named):
            before(name)
            return real(*arguments, **named)

        return call

    with ExitStack() as stack:
        for name in names:
            stack.enter_context(mock.patch.object(os, name, wrap(name, getattr(os, name))))
        yield


def die_at_step(location, step, name, arguments):
    """Run an operation, and be killed just before its nth change to the disk."""
    store, steps = graphstore.open(location, agent="alice"), iter(range(10**6))

    def count(_):
        if next(steps) == step:
            os.kill(os.getpid(), signal.SIGKILL)

    with intercepted(WRITES + REMOVALS, count):
        store.call(name, arguments)


def write_for_ever(location, agent, acknowledge):
    """Alternate one-file and many-file commits, and send word of each that was acknowledged."""
    store = graphstore.open(location, agent=agent)
    drafts = [
        {"key": "first", "subject": "first"},
        {"subject": "second", "blocked_by": ["first"]},
        {"subject": "third", "blocked_by": ["first"]},
    ]
    acknowledge.send(None)
    while True:
        ids = [task.id for task in store.create_tasks(drafts).tasks]
        acknowledge.send((ids, "pending"))
        store.claim_task(ids[0])
        store.complete_tasks(ids, claim_first=True)
        acknowledge.send((ids, "completed"))


def hold_lock(location, holding):
    with graphstore.open(location).engine.backend.lock("holder", 60):
        holding.set()
        signal.pause()
