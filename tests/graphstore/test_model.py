"""Random operations, outside edits and reopenings, against the naive model."""

import random
from contextlib import ExitStack
from copy import deepcopy
from dataclasses import replace
from functools import partial

import pytest
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from graphstore import TaskError
from tests.support.model import Model, Record
from tests.support.stores import LAYOUTS, LOCAL, Folder, picture

EXAMPLES = 20
WALKS = 2
FORMATS = ["json", "csv", "markdown"]

agents = st.sampled_from(["alice", "bob"])
picks = st.integers(0, 11)
has_tasks = precondition(lambda self: self.present())
has_files = precondition(lambda self: self.folder and self.present())


class Machine(RuleBasedStateMachine):
    """Alice and Bob each have their own memory of the store, so each must catch up."""

    def __init__(self, fresh_store):
        super().__init__()
        self.stores = ExitStack()
        self.fresh_store = fresh_store
        self.model = Model()
        self.used = []
        self.witness = "alice"
        self.move_to_a_new_store()

    def move_to_a_new_store(self):
        self.opener = opener = self.stores.enter_context(self.fresh_store())
        self.folder = Folder(opener.location, opener.kind) if opener.kind in LAYOUTS else None
        self.clients = {name: opener(name) for name in ("alice", "bob")}
        self.undoable = []  # who made each of the latest changes, and the model before it
        self.point = None  # the name of a recovery point, and the model at it

    def teardown(self):
        self.stores.close()

    def present(self):
        return [i for i, record in self.model.items() if not record.gone]

    def pick(self, number, preferred=lambda task_id: True):
        ids = list(filter(preferred, self.present())) or self.present()
        return ids[number % len(ids)]

    def attempt(self, agent, name, refusal, after, **arguments):
        """Run an operation, which must be refused with this code or else lead to `after`."""
        try:
            result = self.clients[agent].call(name, arguments)
        except TaskError as error:
            result, code = None, error.code
        else:
            code = None
        assert code == refusal
        if result and after != self.model:
            self.undoable.append((agent, self.model))
            self.model = after
        return result

    def changed(self, task_id, **fields):
        after = deepcopy(self.model)
        after[task_id] = replace(after[task_id], **fields)
        return after

    def objection(self, agent, task_id):
        if self.model[task_id].status != "in_progress":
            return "task_invalid_state"
        return None if self.model[task_id].owner in (agent, None) else "task_owner_mismatch"

    @initialize(edges=st.lists(st.sets(st.integers(0, 4), max_size=2), min_size=3, max_size=5))
    def start(self, edges):
        for blockers in edges:
            self.create("alice", blockers, None, 2)

    @rule(
        agent=agents,
        blockers=st.sets(picks, max_size=2),
        parent=st.none() | picks,
        priority=st.integers(1, 2),
    )
    def create(self, agent, blockers, parent, priority):
        record = Record(priority=priority)
        if self.present():
            record.blockers = {self.pick(number) for number in blockers}
            record.parent = None if parent is None else self.pick(parent)
        after = deepcopy(self.model)
        after["new"] = record
        refusal = "task_graph_error" if after.cycle_groups() else None
        arguments = {"blocked_by": sorted(record.blockers), "parent": record.parent}
        arguments |= {"subject": f"Task {len(self.used)}", "priority": priority}
        task = self.attempt(agent, "create_task", refusal, after, **arguments)
        if task:
            assert task.id not in self.used
            self.used.append(task.id)
            after[task.id] = replace(after.pop("new"), created_at=task.created_at)

    @has_tasks
    @rule(agent=agents, task=picks, other=picks, how=st.sampled_from(["edge", "parent", "hold"]))
    def edit(self, agent, task, other, how):
        task_id, other_id = self.pick(task), self.pick(other)
        record = self.model[task_id]
        if how == "edge":
            after = self.changed(task_id, blockers=record.blockers ^ {other_id})
            verb = "remove" if other_id in record.blockers else "add"
            arguments = {f"{verb}_blocked_by": [other_id]}
        else:
            arguments = {how: None if getattr(record, how) else other_id}
            after = self.changed(task_id, **arguments)
        refusal = "task_graph_error" if after.cycle_groups() else None
        if arguments.get("hold") and record.status != "pending":
            own = (record.status, record.owner) == ("in_progress", agent)
            refusal = refusal if own else "task_invalid_state"
        self.attempt(agent, "update_task", refusal, after, task_id=task_id, **arguments)

    @has_tasks
    @rule(agent=agents, task=picks)
    def delete(self, agent, task):
        task_id, after = self.pick(task), deepcopy(self.model)
        after.remove(task_id)
        self.attempt(agent, "delete_task", None, after, task_id=task_id, force=True)

    @has_tasks
    @rule(agent=agents, task=picks)
    def claim(self, agent, task):
        task_id = self.pick(task)
        refusals = {"ready": None, "blocked": "task_blocked", "held": "task_blocked"}
        refusal = refusals.get(self.model.state(task_id), "task_invalid_state")
        after = self.changed(task_id, status="in_progress", owner=agent)
        self.attempt(agent, "claim_task", refusal, after, task_id=task_id)

    @rule(agent=agents, then_complete=st.booleans())
    def claim_next(self, agent, then_complete):
        best = min(self.model.offers(agent), key=self.model.rank, default=None)
        after = self.changed(best, status="in_progress", owner=agent) if best else self.model
        offer = self.attempt(agent, "claim_next", None, after)
        assert (offer.task and offer.task.id) == best
        assert (offer.reason == "finished") == all(map(self.model.finished, self.model))
        if best and then_complete:
            self.end(agent, self.present().index(best), "complete_task")

    @has_tasks
    @rule(
        agent=agents,
        task=picks,
        name=st.sampled_from(["complete_task", "fail_task", "release_task"]),
    )
    def end(self, agent, task, name):
        task_id, ready = self.pick(task), self.model.in_state("ready")
        status = {"complete_task": "completed", "fail_task": "failed"}.get(name, "pending")
        after = self.changed(task_id, status=status, owner=None if status == "pending" else agent)
        result = self.attempt(agent, name, self.objection(agent, task_id), after, task_id=task_id)
        if result and status == "completed":
            assert {task.id for task in result.unblocked} == after.in_state("ready") - ready

    @has_tasks
    @rule(agent=agents, task=picks)
    def abandon_or_retry(self, agent, task):
        task_id = self.pick(task)
        status = self.model[task_id].status
        if status in ("failed", "abandoned"):
            after = self.changed(task_id, status="pending", owner=None)
            self.attempt(agent, "retry_task", None, after, task_id=task_id)
        else:
            refusal = None if status == "pending" else self.objection(agent, task_id)
            after = self.changed(task_id, status="abandoned", asked_by=None)
            self.attempt(agent, "abandon_task", refusal, after, task_id=task_id)

    @has_tasks
    @rule(agent=agents, task=picks)
    def ask(self, agent, task):
        self.claim_next(agent, then_complete=False)
        task_id = self.pick(task, lambda i: self.model.state(i) == "in_progress")
        after = self.changed(task_id, status="pending", owner=None, asked_by=agent)
        refusal = self.objection(agent, task_id)
        self.attempt(agent, "ask_question", refusal, after, task_id=task_id, text="Which?")

    @has_tasks
    @rule(agent=agents, task=picks)
    def answer(self, agent, task):
        task_id = self.pick(task, lambda i: self.model[i].asked_by)
        refusals = {None: "task_invalid_state", agent: "task_owner_mismatch"}
        refusal = refusals.get(self.model[task_id].asked_by)
        after = self.changed(task_id, asked_by=None)
        self.attempt(agent, "answer_request", refusal, after, task_id=task_id, text="That one")

    @has_tasks
    @rule(agent=agents, task=picks)
    def reopen_task(self, agent, task):
        task_id, model = self.pick(task, self.model.completed), self.model
        refusal = None if model.completed(task_id) else "task_invalid_state"
        after = self.changed(task_id, status="pending", owner=None)
        if result := self.attempt(agent, "reopen_task", refusal, after, task_id=task_id):
            later = (i for i in model if task_id in model.prerequisites(i))
            started = {i for i in later if model[i].status not in ("pending", "abandoned")}
            assert {task.id for task in result.started} == started

    @has_tasks
    @rule(agent=agents, task=picks, after_finishing=st.booleans())
    def archive(self, agent, task, after_finishing):
        if after_finishing:
            self.claim_next(agent, then_complete=True)
        task_id, after = self.pick(task, self.model.finished), deepcopy(self.model)
        refusal = None if after.can_archive(task_id) else "task_invalid_state"
        after.archive(task_id)
        self.attempt(agent, "archive", refusal, after, task_ids=[task_id])

    @precondition(lambda self: self.model.archived() - self.model.unsure)
    @rule(agent=agents, task=picks)
    def unarchive(self, agent, task):
        archived = sorted(self.model.archived() - self.model.unsure, key=self.used.index)
        task_id, after = archived[task % len(archived)], deepcopy(self.model)
        if after.unarchive(task_id).isdisjoint(after.unsure):
            refusal = "task_graph_error" if after.cycle_groups() else None
            self.attempt(agent, "unarchive", refusal, after, task_ids=[task_id])

    @rule(agent=agents)
    def snapshot(self, agent):
        self.point = self.clients[agent].snapshot().name, deepcopy(self.model)

    @precondition(lambda self: self.point)
    @rule(agent=agents)
    def restore(self, agent):
        (name, point), after = self.point, deepcopy(self.model)
        if not any(record.gone for record in (*point.values(), *after.values())):
            after.restore(point)
            position = self.clients[agent].get_graph().position
            self.clients[agent].restore(name, force=True)
            if self.clients[agent].get_graph().position > position:
                self.undoable.append((agent, self.model))
            self.model = after

    @has_tasks
    @rule(agent=agents, format=st.sampled_from(FORMATS), work=st.booleans())
    def import_an_export(self, agent, format, work):
        """A file that nobody edited changes nothing, not even what was done since the export."""
        store = self.clients[agent]
        export = store.export_tasks(format)
        if work:
            self.claim_next(agent, then_complete=True)
        before = picture(store)
        store.import_tasks(export.content, export.file_name)
        assert picture(store) == before

    @has_tasks
    @rule()
    def carry_on_in_an_imported_copy(self):
        export = self.clients["alice"].export_tasks("json")
        self.move_to_a_new_store()
        self.clients["bob"].import_tasks(export.content, export.file_name)

    @precondition(lambda self: self.undoable)
    @rule()
    def undo(self):
        records = self.model.last_archived
        agent, self.model = self.undoable.pop()
        # The archive keeps its record of a task that an undo has brought back.
        self.model.last_archived |= {i: records[i] for i in records.keys() & self.model.keys()}
        self.clients[agent].undo()

    @rule(agent=agents)
    def reopen(self, agent):
        self.clients[agent].close()
        self.clients[agent] = self.opener(agent)

    @rule(agent=agents)
    def look_through(self, agent):
        self.witness = agent

    @has_files
    @rule(task=picks, status=st.sampled_from(["pending", "in_progress", "completed"]))
    def outside_status(self, task, status):
        task_id, owner = self.pick(task), None if status == "pending" else "stranger"
        if self.model[task_id].status != status and not self.model[task_id].asked_by:
            self.folder.edit(task_id, status=status, owner=owner)
            self.model = self.changed(task_id, status=status, owner=owner)
            self.noticed()

    @has_files
    @rule(task=picks, other=picks)
    def outside_edge(self, task, other):
        task_id, other_id, folder = self.pick(task), self.pick(other), self.folder
        after = self.changed(task_id, blockers=self.model[task_id].blockers | {other_id})
        if after != self.model and not after.cycle_groups():
            edges = [*folder.read(task_id)[folder.edge_key], folder.spell(other_id)]
            folder.edit(task_id, **{folder.edge_key: edges})
            self.model = after
            self.noticed()

    @has_files
    @rule(task=picks)
    def outside_removal_of_a_completed_task(self, task):
        if self.model.completed(task_id := self.pick(task)):
            self.folder.file(task_id).unlink()
            self.model = self.changed(task_id, gone=True)
            self.noticed()

    def noticed(self):
        """Any write enters the edit in the journal, even one that is refused."""
        self.undoable.clear()
        with pytest.raises(TaskError):
            self.clients[self.witness].retry_task("nothing")

    @invariant()
    def agrees_with_the_model(self):
        view, model = self.clients[self.witness].get_graph(), self.model
        assert view.problems == []
        assert {
            task.id: (task.state, task.owner, set(task.blocked_by), task.parent, task.gone)
            for task in view.tasks + view.gone
        } == {i: (model.state(i), r.owner, r.blockers, r.parent, r.gone) for i, r in model.items()}
        assert {task.id for task in view.tasks if task.stuck} == model.stuck()
        assert {task.id for task in view.tasks if task.request} == {
            i for i in model if model[i].asked_by
        }
        archived = self.clients[self.witness].list_archived().tasks
        assert {task.id for task in archived} == model.archived()

    @rule()
    def every_client_sees_the_same(self):
        alice, bob = map(picture, self.clients.values())
        assert alice == bob == picture(self.opener())


def take_a_step(machine, chance):
    """Hypothesis seldom gets far enough with one plan to archive it and bring it back."""
    agent, task, other = chance.choice(["alice", "bob"]), chance.randrange(12), chance.randrange(12)
    steps = [partial(machine.create, agent, {task}, chance.choice([None, None, other]), 2)]
    if machine.present():
        steps += [
            *[partial(machine.archive, agent, task, after_finishing=True)] * 3,
            partial(machine.edit, agent, task, other, "edge"),
            partial(chance.choice([machine.delete, machine.reopen_task]), agent, task),
            partial(chance.choice([machine.ask, machine.answer, machine.answer]), agent, task),
            partial(machine.import_an_export, agent, chance.choice(FORMATS), work=True),
        ]
    if machine.model.archived() - machine.model.unsure:
        steps += [partial(machine.unarchive, agent, task)] * 3
    if machine.undoable:
        steps += [machine.undo] * 2
    if chance.random() < 0.04:
        steps = [partial(machine.restore if machine.point else machine.snapshot, agent)]
    elif chance.random() < 0.01 and machine.present():
        steps = [machine.carry_on_in_an_imported_copy]
    chance.choice(steps)()


@pytest.mark.parametrize("kind", LOCAL)
@pytest.mark.parametrize("seed", range(WALKS))
def test_a_long_life_with_an_archive_agrees_with_the_model(fresh_store, seed):
    machine, chance = Machine(fresh_store), random.Random(seed)
    with machine.stores:
        machine.start([set(), {0}, {0, 1}, {2}])
        for _ in range(100):
            take_a_step(machine, chance)
            machine.agrees_with_the_model()


@pytest.mark.parametrize("kind", LOCAL)
def test_the_store_agrees_with_the_model(fresh_store):
    run_state_machine_as_test(
        lambda: Machine(fresh_store),
        settings=settings(
            max_examples=EXAMPLES,
            stateful_step_count=30,
            derandomize=True,
            database=None,
            deadline=None,
            suppress_health_check=list(HealthCheck),
        ),
    )
