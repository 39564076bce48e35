"""A plan's history, which lives outside its project."""

import os
import random
import shutil
import subprocess
import sys
from contextlib import ExitStack

import pytest

from graphstore.backends.folder.lock import Flock
from graphstore.history.changes import apply_change
from graphstore.plan_store import history, saves
from tests.support.in_place import PlanFile, changed, feature, problems, subjects

FOLLOWER = """
import sys, graphstore
with graphstore.open(sys.argv[1], home=sys.argv[2]) as store, store.follow() as follower:
    print(flush=True)
    while follower.next().counts.completed < 40:
        pass
"""


def test_a_change_made_while_nothing_ran_has_the_time_of_its_save(plan):
    plan.ask(subjects)
    plan.edit("[ ] T002", "[x] T002")
    os.utime(plan.path, (1.7e9, 1.7e9))
    with plan.open() as store:
        [event] = store.get_history().changes
        assert (event.time, event.operation) == (1_700_000_000_000, "outside")
        assert store.get_task("T002").completed_at == event.time
        assert store.get_task("T001").completed_at is None


def test_processes_that_follow_one_plan_enter_each_change_once(checklist):
    checklist.write("".join(f"- [ ] Step {n}\n" for n in range(40)))
    command = [sys.executable, "-c", FOLLOWER, checklist.path, checklist.home]
    with ExitStack() as stack:
        others = [
            stack.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE)) for _ in range(2)
        ]
        for other in others:
            stack.callback(other.kill)
            other.stdout.readline()
        with checklist.open() as store:
            for _ in range(40):
                checklist.edit("[ ]", "[x]")
                store.get_summary()
        assert [other.wait(60) for other in others] == [0, 0]
    assert checklist.ask(changed) == [[str(n)] for n in range(1, 41)]


def test_with_a_home_that_cannot_be_written_history_lasts_as_long_as_the_process(plan):
    plan.home.write_text("This is a file.")
    with plan.open() as store:
        plan.edit("[ ] T002", "[x] T002")
        assert (changed(store), problems(store)) == ([["T002"]], [])
        assert store.get_graph(0).counts.completed == 1
        assert [remark.kind for remark in store.get_summary().remarks] == ["history"]


def test_a_lock_that_is_stuck_holds_up_neither_the_picture_nor_later_history(plan, monkeypatch):
    monkeypatch.setattr(history, "LOCK_SECONDS", 0.01)
    with plan.open() as store:
        with Flock(str(next(plan.home.rglob("lock")))).hold("someone", 1):
            plan.edit("[ ] T002", "[x] T002")
            assert store.get_task("T002").state == "completed"
        plan.edit("[ ] T003", "[x] T003")
        assert store.get_summary().remarks == ()
        assert store.get_summary().counts.completed == 3
    assert plan.ask(changed) == [["T002", "T003"]]


def test_a_home_that_is_deleted_is_begun_again(plan):
    with plan.open() as store:
        shutil.rmtree(plan.home)
        plan.edit("[ ] T002", "[x] T002")
        assert store.get_task("T002").state == "completed"
    assert plan.ask(changed) == [["T002"]]


def test_a_damaged_journal_does_not_change_the_picture(plan):
    for task_id in ("T002", "T003", "T004"):
        plan.ask(subjects)
        plan.edit(f"[ ] {task_id}", f"[x] {task_id}")
    journal = next(plan.home.rglob("current.jsonl"))
    journal.write_bytes(journal.read_bytes().replace(b'"position":1,', b'"position":1,,'))
    with plan.open() as store:
        assert (store.get_summary().counts.completed, problems(store)) == (4, [])
        assert store.get_graph(store.get_summary().position).counts.completed == 4


class RandomPlan:
    """Lines of tasks, headings and prose. With `numbered`, it is one of spec-kit's."""

    def __init__(self, seed, numbered):
        self.random, self.numbered, self.made = random.Random(seed), numbered, 0
        self.lines = ["## Phase 1: Start", *(self.task() for _ in range(8))]

    @property
    def text(self):
        return "".join(f"{line}\n" for line in self.lines)

    def task(self):
        self.made += 1
        mark = self.random.choice(["", "[P] "])
        return f"- [ ] {f'T{self.made:03} {mark}' if self.numbered else ''}Build part{self.made}"

    def edit(self):
        lines, pick = self.lines, self.random.choice
        tasks = [index for index, line in enumerate(lines) if line.startswith("- ")]
        at, elsewhere = pick(tasks), self.random.randrange(1, len(lines))
        match pick(["tick", "tick", "insert", "delete", "move", "reword", "link", "other"]):
            case "tick":
                lines[at] = f"- [{pick('x ')}]{lines[at][5:]}"
            case "insert":
                lines.insert(elsewhere, self.task())
            case "delete" if len(tasks) > 3:
                del lines[at]
            case "move":
                lines.insert(elsewhere, lines.pop(at))
            case "reword":
                lines[at] = lines[at].replace("Build", "Build again", 1)
            case "link" if self.numbered:
                blocker = self.random.randint(1, self.made + 1)
                lines[at] = f"{lines[at].partition(' (')[0]} (depends on T{blocker:03})"
            case _:
                lines.insert(elsewhere, pick([f"\n## Phase {len(lines)}: More", "\nSome prose.\n"]))


def picture(store, position=None):
    """The cards without their times, and with subjects where ids may differ."""
    cards = store.get_graph(position).tasks
    names = {card.id: card.subject for card in cards}
    return {
        card.subject: (
            (card.state, card.hold, card.phase, card.labels),
            [sorted(map(names.get, ids)) for ids in (card.blocked_by, card.implied_blockers)],
        )
        for card in cards
    }


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("file", ["specs/001-random/tasks.md", "TODO.md"])
def test_after_random_edits_store_and_history_equal_a_fresh_read(tmp_path, monkeypatch, seed, file):
    monkeypatch.setattr(saves, "LOST_END_SECONDS", 0)
    monkeypatch.setattr("graphstore.history.retention.SEGMENT_BYTES", 4000)
    model = RandomPlan(seed, numbered=file != "TODO.md")
    plan, pictures, id_of = PlanFile(tmp_path, file, model.text), {}, {}
    with plan.open() as store, plan.open() as other:
        replayed = dict(store.engine.graph.tasks)
        for _ in range(60):
            if model.random.random() < 0.1:
                plan.write("")
                assert problems(store)
            model.edit()
            plan.write(model.text)
            with plan.open(home=None) as fresh:
                expected = picture(fresh)
            for reader in model.random.sample([store, other], 2):
                assert (picture(reader), problems(reader)) == (expected, [])
            pictures[store.get_summary().position] = expected
            for task_id, subject in subjects(store).items():
                part = subject.partition("part")[2].split()[0]
                assert id_of.setdefault(part, task_id) == task_id
        tasks = store.engine.graph.tasks
    with plan.open() as restarted:
        assert {at: picture(restarted, at) for at in pictures} == pictures
        for event in restarted.get_history(limit=1000).changes:
            for change in event.changes:
                replayed[change.id] = apply_change(replayed.get(change.id), change)
    assert {task_id: task for task_id, task in replayed.items() if task} == tasks


def test_only_the_history_of_a_plan_that_has_long_been_gone_is_pruned(tmp_path):
    here, gone, lately_gone = (feature(tmp_path, name) for name in ("1-here", "2-gone", "3-lately"))
    here.ask(subjects)
    gone.ask(subjects)
    for file in here.home.rglob("*"):
        os.utime(file, (1.7e9, 1.7e9))
    stamp = here.home / "plans" / history.PRUNED
    stamp.touch()
    lately_gone.ask(subjects)
    gone.path.unlink()
    lately_gone.path.unlink()
    os.utime(stamp, (1.7e9, 1.7e9))
    feature(tmp_path, "4-new").ask(subjects)
    kept = history.remembered_plans(here.home, here.project)
    assert sorted(found.name for found in kept) == ["1-here", "3-lately", "4-new"]
