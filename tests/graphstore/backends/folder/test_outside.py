"""Other programs, editors and git change the files at any moment."""

import os
import shutil
import threading

import pytest

import graphstore
from tests.support import workers
from tests.support.stores import LAYOUTS, Folder, finish, ids, plan, refused, states

every_layout = pytest.mark.parametrize("kind", LAYOUTS)
lenient_layouts = pytest.mark.parametrize("kind", ["taskweb", "claude", "learn"])
our_layout = pytest.mark.parametrize("kind", ["taskweb"])


def problems(store):
    return [(problem.kind, problem.task_id) for problem in store.doctor().problems]


def follow_until(follower, condition):
    """Give the updates that it took."""
    updates = []
    while not condition(follower.snapshot()):
        updates.append(follower.next(60))
        assert updates[-1]
    return updates


@every_layout
def test_reading_leaves_nothing_behind(store, opener, folder):
    a, _ = plan(store, a="", b="a")
    shutil.rmtree(folder.side)
    before, reader = folder.everything(), opener()
    with reader.follow(record=True):
        reader.list_tasks(), reader.explain_task(a), reader.get_history(), reader.doctor()
    assert folder.everything() == before


@every_layout
def test_a_read_only_store_refuses_writes_and_keeps_history_in_memory(store, opener, folder):
    (a,) = plan(store, a="")
    shutil.rmtree(folder.side)
    viewer = opener(read_only=True)
    with refused("task_storage_error", "read-only"):
        viewer.claim_task(a)
    folder.edit(a, subject="edited")
    assert [event.operation for event in viewer.get_history().changes] == ["outside"]
    assert not folder.side.exists()


@every_layout
def test_a_write_never_rests_on_a_stale_blocker(store, folder, monkeypatch):
    monkeypatch.setattr("graphstore.backends.folder.backend.ALWAYS_RESCAN", 0)
    a, b = plan(store, a="", b="a")
    finish(store, a)
    folder.edit(a, status="in_progress")
    with refused("task_blocked"):
        store.claim_task(b)
    folder.edit(a, status="completed")
    assert store.claim_task(b).id == b


@every_layout
def test_an_edit_with_the_same_size_and_time_is_seen_and_recorded(store, opener, folder):
    task = store.create_task("aaaa")
    path = folder.file(task.id)
    status = path.stat()
    path.write_bytes(path.read_bytes().replace(b'"aaaa"', b'"bbbb"'))
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert opener().get_task(task.id).subject == "bbbb"
    with refused("task_conflict"):
        store.update_task(task.id, subject="mine", version=task.version)
    event = store.get_history().changes[-1]
    assert (event.actor, event.changes[0].before["subject"]) == ("outside", "aaaa")


@our_layout
def test_thirty_two_creates_beside_a_program_that_takes_no_lock(store, opener, folder):
    theirs, stop = [], threading.Event()

    def write_next_numbers():
        while not stop.wait(0.002) and len(theirs) < 200:
            number = max(int(path.stem[5:]) for path in folder.path.glob("task_*")) + 1
            try:
                with open(folder.file(number), "x") as file:
                    file.write(f'{{"id": {number}, "subject": "theirs", "status": "pending"}}')
            except FileExistsError:
                continue
            theirs.append(str(number))

    store.create_task("first")
    rival = threading.Thread(target=write_next_numbers)
    rival.start()
    try:
        calls = ("create_task", [{"subject": "ours"}])
        made = workers.together(workers.perform, opener.location, ["agent"] * 32, *calls)
    finally:
        stop.set()
        rival.join()
    expected = [(task.id, "ours") for _, (task,) in made] + [(i, "theirs") for i in theirs]
    found = [(task.id, task.subject) for task in opener().list_tasks().tasks[1:]]
    assert sorted(found) == sorted(expected)


@lenient_layouts
def test_a_rival_that_wins_the_next_name_is_not_overwritten(store, folder):
    plan(store, a="")
    rival = {"id": folder.spell("2"), "subject": "theirs", "status": "pending"}
    with workers.intercepted(["link"], lambda _: folder.file(2).exists() or folder.write(rival)):
        assert store.create_task("ours").id == "3"
    assert store.get_task("2").subject == "theirs"


@lenient_layouts
@pytest.mark.parametrize("batch", [1, 4])
def test_a_rival_that_makes_tasks_faster_is_overtaken(store, folder, batch):
    theirs = list(plan(store, theirs=""))

    def take_the_next_three(_):
        for _ in range(3):
            number = str(int(theirs[-1]) + 1)
            if not folder.file(number).exists():
                folder.write({"id": folder.spell(number), "subject": "theirs", "status": "pending"})
                theirs.append(number)

    with workers.intercepted(["link"], take_the_next_three):
        ours = store.create_tasks([{"subject": "ours"}] * batch).tasks
    expected = dict.fromkeys(theirs, "theirs") | {task.id: "ours" for task in ours}
    assert {task.id: task.subject for task in store.list_tasks().tasks} == expected
    assert len(expected) == len(theirs) + batch


@lenient_layouts
def test_bad_edges_are_reported_and_can_be_removed(store, folder):
    folder.write(
        {"id": folder.spell("1"), "subject": "a", "status": "pending", "blockedBy": [1, 2]}
    )
    assert problems(store) == [("missing_blocker", "1"), ("cycle", "1")]
    assert store.update_task("1", subject="edited").stuck
    assert store.create_task("new").id == "3"
    assert store.update_task("1", remove_blocked_by=["1", "2"]).state == "ready"
    assert problems(store) == []


@lenient_layouts
@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (b"", "empty"),
        (b'{"id": 1, "subj', "ends before"),
        (b'{"id": 1,\n"priority": NaN}', "line 2, at 'NaN}'"),
        (b"<<<<<<< HEAD\n{}", "merge conflict"),
        (b'{"id": 9, "subject": "s", "status": "pending"}', "does not match"),
        (b'{"id": 1, "subject": "s", "status": "paused"}', "'paused'"),
        ('{"id": 1}'.encode("utf-16"), "UTF-8"),
        (b"[" * 100_000, "nested"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_damaged_file_is_named_kept_and_repaired(store, opener, folder, damage, cause):
    a, b, c = plan(store, a="", b="a", c="")
    folder.file(a).write_bytes(damage)
    folder.age(a)
    (problem,) = opener().list_tasks().problems
    assert (problem.file, cause in problem.message) == (folder.file(a).name, True)
    assert states(store, a, b) == ["invalid", "blocked"]
    for name in ("claim_task", "delete_task"):
        with refused("task_storage_error", "doctor"):
            store.call(name, {"task_id": a})
    assert store.claim_next().task.id == c
    assert folder.file(a).read_bytes() == damage
    assert store.doctor(fix=True).problems == []
    assert opener().get_task(a).subject == "a"
    assert [path.read_bytes() for path in (folder.side / "damaged").iterdir()] == [damage]


@our_layout
def test_repairing_one_store_leaves_the_others_alone(fresh_store):
    with fresh_store() as first, fresh_store() as second, fresh_store() as third:
        folders = [Folder(opener.location, "taskweb") for opener in (first, second, third)]
        for opener, folder in zip((first, second, third), folders, strict=True):
            plan(opener(), a="")
            folder.edit("1", blockedBy=[1])
        before = [folder.everything() for folder in folders[1:]]
        assert first().doctor(fix=True).fixed
        assert [folder.everything() for folder in folders[1:]] == before


@our_layout
def test_links_and_pipes_are_damage_and_are_not_followed(store, folder, tmp_path):
    secret = tmp_path / "secret.json"
    secret.write_text('{"id": 1, "subject": "secret", "status": "pending"}')
    folder.file(1).symlink_to(secret)
    os.mkfifo(folder.file(2))
    assert problems(store) == [("damaged", "1"), ("damaged", "2")]
    folder.side.symlink_to(tmp_path)
    with refused("task_storage_error", "link"):
        store.create_task("a")


@our_layout
@pytest.mark.parametrize(("choice", "state"), [("accept", "ready"), ("revert", "completed")])
def test_a_rewound_task_waits_for_a_person(store, opener, folder, choice, state):
    (a,) = plan(store, a="")
    committed = folder.file(a).read_bytes()
    finish(store, a)
    folder.file(a).write_bytes(committed)
    assert opener().claim_next().reason == "stuck"
    assert store.doctor(fix=True).problems[0].kind == "rewound"
    assert store.call("doctor", {choice: [a]}).problems == []
    assert states(opener(), a) == [state]


@every_layout
def test_finished_tasks_that_are_deleted_can_be_reviewed_and_block_nothing(store, opener, folder):
    a, b = plan(store, a="", b="a")
    finish(store, a)
    folder.file(a).unlink()
    fresh = opener()
    assert (ids(fresh.get_graph().gone), fresh.get_task(a).subject) == ([a], "a")
    assert fresh.claim_next().task.id == b


@every_layout
def test_a_deleted_side_folder_costs_no_task(store, other, folder):
    a, b = plan(store, a="", b="a")
    finish(other, a)
    shutil.rmtree(folder.side)
    assert store.claim_next().task.id == b
    assert states(other, a, b) == ["completed", "in_progress"]


@every_layout
@pytest.mark.parametrize("keep", [-5, -400])
def test_a_torn_journal_costs_no_task(store, opener, folder, keep):
    a, b = plan(store, a="", b="a")
    finish(store, a)
    folder.journal.write_bytes(folder.journal.read_bytes()[:keep])
    assert opener("bob").claim_next().task.id == b
    assert states(store, a, b) == states(opener(), a, b) == ["completed", "in_progress"]
    assert store.get_history().changes[-1].operation == "claim_next"


@our_layout
def test_history_is_bounded_and_says_where_it_begins(store, other, folder, monkeypatch):
    monkeypatch.setenv("TASKWEB_HISTORY_MB", "0.01")
    a, b = plan(store, a="", b="")
    for number in range(200):
        store.update_task(a, subject=str(number))
    assert sum(path.stat().st_size for path in folder.journal.parent.iterdir()) < 20_000
    history = other.get_history(limit=1000)
    assert 0 < history.begins < 190
    assert [event.position for event in history.changes] == list(range(history.begins + 1, 202))
    assert other.get_graph(history.begins).tasks[0].subject == str(history.begins - 2)
    other.acting_as("alice").undo(steps=20)
    assert [store.get_task(i).subject for i in (a, b)] == ["179", "b"]


@our_layout
def test_an_interrupted_change_is_not_applied_to_a_clone(store, folder, tmp_path):
    a, b = plan(store, a="", b="")
    renames = iter(range(9))

    def fail_after_the_intent(_):
        if next(renames):
            raise OSError(28, "No space left on device")

    with workers.intercepted(["replace"], fail_after_the_intent):
        store.complete_tasks([a, b], claim_first=True)
    with graphstore.open(shutil.copytree(folder.path, tmp_path / "clone")) as clone:
        assert problems(clone) == [("interrupted", None)]
        assert clone.claim_next().task.id == a
        assert clone.doctor(fix=True).problems == []
    assert store.claim_next().reason == "finished"


@every_layout
def test_a_half_written_file_is_not_taken_for_damage(store, folder, monkeypatch):
    monkeypatch.setattr("graphstore.backends.folder.files.HALF_WRITTEN_SECONDS", 60)
    (a,) = plan(store, a="")
    document = folder.read(a)
    with store.follow() as follower:
        folder.file(a).write_bytes(b"")
        threading.Timer(0.2, folder.write, [document | {"subject": "last"}]).start()
        updates = follow_until(follower, lambda view: view.tasks[0].subject == "last")
    assert not any(update.removed or update.problems for update in updates)


@our_layout
def test_a_follower_survives_the_folder_being_replaced(store, folder):
    plan(store, a="", b="")
    with store.follow() as follower:
        shutil.rmtree(folder.path)
        follow_until(follower, lambda view: view.problems)
        folder.path.mkdir()
        folder.write({"id": 7, "subject": "new", "status": "pending"})
        follow_until(follower, lambda view: ids(view.tasks) == ["7"])
