"""The core, the command line, the dry run and a real run agree on what waits for what."""

import json
import random
import re
import time

import pytest

from graphstore.runner import Runner, Settings
from tests.support.cli import taskweb, taskweb_json
from tests.support.model import Model, Record, reach
from tests.support.running import Project, ids
from tests.support.server import wait_for

SEEDS = range(40)
SIZE = 10
STATUSES = ["pending"] * 12 + ["completed"] * 2 + ["abandoned", "failed"]
PARENT_STATUSES = ["pending", "pending", "completed", "abandoned"]
AGENT = "runner"
NEXT_YEAR = int(time.time() + 365 * 86_400) * 1000


@pytest.fixture
def project(tmp_path, monkeypatch):
    with Project(tmp_path, monkeypatch) as project:
        yield project


def random_model(rng):
    """Edges and parents are added one at a time, and kept if they close no cycle."""
    numbers = [str(number) for number in range(1, SIZE + 1)]
    model = Model({i: Record(created_at=rng.randint(1, 5) * 10**12 // 5) for i in numbers})
    for _ in range(rng.randint(8, 18)):
        one, other = rng.sample(numbers, 2)
        record = model[one]
        former = record.parent, set(record.blockers)
        if rng.random() < 0.5:
            record.parent = other
        else:
            record.blockers.add(other)
        if model.cycle_groups():
            record.parent, record.blockers = former
    for i, record in model.items():
        record.status = rng.choice(PARENT_STATUSES if model.children(i) else STATUSES)
        record.priority = rng.choice([1, 2, 2, 2, 2])
        record.hold = rng.choice(
            ["by hand", "not_before", *[None] * (8 if model.children(i) else 30)]
        )
        if record.hold == "not_before" and model.finished(i):
            record.hold = None
        if record.status == "pending" and rng.random() < 0.05:
            record.owner = "someone-else"
    return model


def write(project, model):
    """Files allow what the operations refuse, such as a completed parent of pending tasks."""
    for i, record in model.items():
        fields = {
            "id": i,
            "subject": f"Task {i}",
            "status": record.status,
            "owner": record.owner,
            "blockedBy": sorted(record.blockers),
            "parent": record.parent,
            "priority": record.priority,
            "createdAt": record.created_at,
            "hold": record.hold if record.hold == "by hand" else None,
            "notBefore": NEXT_YEAR if record.hold == "not_before" else 10**12,
        }
        (project.folder / f"task_{i}.json").write_text(json.dumps(fields))


def waves_of(model):
    """Do the work on the model: each wave is all that is on offer, in claim order."""
    waves = []
    while wave := sorted(model.offers(AGENT), key=model.rank):
        waves.append(wave)
        for i in wave:
            model[i].status = "completed"
    return waves


def listed(page):
    return [task["id"] for task in page["tasks"]]


def rows(printed):
    """The rest of each line of a drawing, by the id of the task on it."""
    return dict(re.findall(r"^[│├└─╌ ]*\S +(\d+) Task \1(.*)$", printed, re.MULTILINE))


@pytest.mark.parametrize("seed", SEEDS)
def test_the_drawings_show_what_the_core_explains(project, seed):
    model = random_model(random.Random(seed))
    write(project, model)
    drawings = [rows(taskweb(command, "--all").stdout) for command in ("graph", "board")]
    for i in model:
        explained = project.store.explain_task(i)
        assert explained.task.state == model.state(i)
        upstream = reach(i, model.prerequisites)
        downstream = {j for j in model if i in reach(j, model.prerequisites)}
        assert (set(explained.upstream), set(explained.downstream)) == (upstream, downstream)
        assert rows(taskweb("graph", "--focus", i).stdout).keys() == {i, *upstream, *downstream}
        near = {i, *model.prerequisites(i), *(j for j in model if i in model.prerequisites(j))}
        assert set(listed(taskweb_json("board", "--focus", i, "--depth", 1))) == near
        if model.status(i) == "pending":
            waits = [w for w in explained.waits if w.kind in ("blocker", "inherited", "child")]
            assert {wait.task_id for wait in waits} == model.obstacles(i)
        for drawing in drawings:
            assert ("waits for" in drawing[i]) == (model.state(i) == "blocked")
            for named in re.findall(r"waits for ([\d, ]+)(?:;|$)", drawing[i]):
                assert set(named.split(", ")) <= model.obstacles(i)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_run_does_what_the_dry_run_and_the_listings_said(project, seed):
    model = random_model(random.Random(seed))
    write(project, model)
    ready, offered = listed(taskweb_json("ready", agent=AGENT)), model.offers(AGENT)
    assert set(ready) == model.in_state("ready")
    plan = project.store.get_plan()
    assert plan.waves == [sorted(wave, key=model.rank) for wave in plan.waves]
    obstacles = {i: model.obstacles(i) for i in model.in_state("blocked")}
    preview = Runner(project.store.acting_as(AGENT), Settings(["true"])).preview()

    waves = waves_of(model)
    assert ready[: len(offered)] == (waves[0] if waves else [])
    assert [ids(wave) for wave in preview.waves] == waves
    for line in preview.not_started:
        assert line.why != "It is ready."
        named = set(re.findall(r"(\d+) \(", line.why))
        assert len(named) == min(len(obstacles.get(line.id, ())), 3)
        assert named <= obstacles.get(line.id, set())
    report = project.run("log $id", mode="waves", jobs=1)
    assert project.log() == [i for wave in waves for i in wave]
    assert {*ids(report.not_started), *ids(report.failed)} == set(ids(preview.not_started))
    assert project.states() == [model.state(i) for i in model]


@pytest.mark.parametrize("seed", SEEDS[:10])
def test_next_takes_the_task_that_ready_lists_first(project, seed):
    model = random_model(random.Random(seed))
    write(project, model)
    while offered := model.offers(AGENT):
        first = min(offered, key=model.rank)
        assert listed(taskweb_json("ready", "-n", 1, agent=AGENT)) == [first]
        assert taskweb_json("next", agent=AGENT)["task"]["id"] == first
        taskweb("done", first, agent=AGENT)
        model[first].status = "completed"
    assert taskweb_json("next", agent=AGENT)["task"] is None


def test_focus_shows_a_grandparents_blocker_and_the_blocker_shows_the_grandchild(project):
    for words in ("Design", "Epic --after 1", "Story --parent 2", "Step --parent 3"):
        taskweb("add", *words.split())
    assert "for 1 “Design”" in taskweb("why", 4).stdout
    assert listed(taskweb_json("graph", "--focus", 4)) == ["1", "2", "3", "4"]
    assert listed(taskweb_json("graph", "--focus", 1)) == ["1", "2", "3", "4"]


def test_a_dry_run_starts_the_child_of_an_abandoned_parent_that_was_blocked(project):
    model = Model({"1": Record("failed"), "2": Record("abandoned", blockers={"1"})})
    write(project, model | {"3": Record(parent="2")})
    printed = taskweb("run", "--dry-run").stdout
    assert printed.startswith("Wave 1\n  3 Task 3\n")
    assert ids(project.run("true").completed) == ["3"]


def test_a_dry_run_does_not_start_what_inherits_a_missing_blocker(project):
    write(project, {"1": Record(blockers={"9"}), "2": Record(parent="1")})
    preview = taskweb_json("run", "--dry-run")
    assert (preview["waves"], preview["not_started"][1]["why"]) == ([], "It waits for 9 (missing).")


def test_a_sequential_dry_run_goes_by_age_as_the_run_does(project):
    project.store.create_tasks([{"subject": "x", "priority": number} for number in (3, 0, 2)])
    (wave,) = taskweb_json("run", "--dry-run", "--mode", "sequential")["waves"]
    project.run("log $id", mode="sequential")
    assert [line["id"] for line in wave] == project.log() == ["1", "2", "3"]


def test_ready_lists_a_lapsed_claim_that_next_would_take(project):
    project.plan([], [])
    project.store.claim_task("1", lease_seconds=0.01)
    wait_for(lambda: project.store.get_task("1").stale)
    assert listed(taskweb_json("ready")) == ["1", "2"]
    assert taskweb_json("next")["task"]["id"] == "1"
