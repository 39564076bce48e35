"""A store in a repository survives `git clean`, `git stash -a` and `rm -rf`."""

import errno
import json
import os
import shutil
import subprocess
import tarfile
from itertools import count
from pathlib import Path

import pytest
from msgspec.structs import replace

import graphstore
from graphstore.backends.folder.committer import Committer
from tests.support import workers
from tests.support.repositories import WIPES, Repository
from tests.support.stores import LAYOUTS, Folder, finish, ids, picture, plan, refused, states


@pytest.fixture(autouse=True)
def short_waits(monkeypatch):
    monkeypatch.setattr("graphstore.backends.folder.wipe_detector.QUIET_SECONDS", 0.001)


@pytest.fixture
def repository(tmp_path):
    return Repository(tmp_path / "shop")


@pytest.fixture(params=["linked", "copied"])
def with_and_without_links(request, monkeypatch):
    link = os.link

    def within_one_file_system(source, target, **named):
        if "/.git/" in target:
            raise OSError(errno.EXDEV, os.strerror(errno.EXDEV))
        link(source, target, **named)

    if request.param == "copied":
        monkeypatch.setattr(os, "link", within_one_file_system)


def work(store):
    """Something of everything that a store keeps."""
    old, a, b = plan(store, old="", a="", b="a")
    finish(store, old)
    store.archive(task_ids=[old])
    store.snapshot()
    store.update_task(b, priority=0, note="Mind the gap")
    run = store.start_run(600, among=[a])
    for offset, text in ((0, "one "), (4, "two")):
        store.append_log(a, run.attempt, run.task.claim, offset, text)
    store.finish_run(a, run.attempt, run.task.claim, "completed", result="done")
    store.claim_task(b)


def holdings(store):
    tasks = {i: replace(task, version=0, updated_at=None) for i, task in picture(store).items()}
    logs = {i: store.read_log(i).text for i in tasks if store.list_attempts(i).attempts}
    points = [point for point in store.list_snapshots().snapshots if point.reason != "restore"]
    return tasks, logs, points, ids(store.list_archived().tasks)


def events(store):
    return store.get_history(limit=1000).changes


def subjects(store):
    return sorted(task.subject for task in store.list_tasks().tasks)


def kinds(store):
    return [problem.kind for problem in store.doctor().problems]


def wipe_and_restore(repository, how="clean"):
    repository.wipe(how)
    store = repository.open()
    store.restore("latest")
    assert kinds(store) == []
    return store


@pytest.mark.parametrize("how", WIPES)
@pytest.mark.parametrize("track", [False, True])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_write_comes_back(tmp_path, layout, track, how):
    repository = Repository(tmp_path / "shop", layout, track)
    with repository.open() as store:
        edited, deleted = plan(store, edited="", deleted="")
        if track:
            repository.commit()
        store.update_task(edited, subject="reworded")
        store.delete_task(deleted)
        work(store)
        before, history = holdings(store), events(store)
    repository.wipe(how)
    with repository.open() as store:
        assert any(problem.restorable for problem in store.doctor().problems)
        store.restore("latest")
    with repository.open() as store:
        assert (holdings(store), store.layout, kinds(store)) == (before, layout, [])
        assert events(store)[: len(history)] == history


@pytest.mark.parametrize("layout", LAYOUTS)
def test_work_done_between_wipes_is_kept(tmp_path, layout, with_and_without_links):
    repository = Repository(tmp_path / "shop", layout)
    with repository.open() as store:
        work(store)
        _, *kept = holdings(store)
    for subject in ("between", "last"):
        repository.wipe()
        assert graphstore.init(repository.place) == repository.folder
        with repository.open() as store:
            store.create_task(subject, priority=1)
            assert kinds(store) == ["wiped"]
            assert store.doctor(fix=True).problems
    with repository.open() as store:
        assert store.restore("latest").renumbered == {}
        assert (subjects(store), store.layout) == (["a", "b", "between", "last"], layout)
        assert [*holdings(store)[1:]] == kept


def test_an_open_process_keeps_its_claim_and_its_undo(repository):
    with repository.open() as store:
        a, b = plan(store, a="", b="")
        store.update_task(b, subject="reworded")
        rewording = store.get_summary().position
        store.claim_task(a)
        repository.wipe()
        with refused("task_storage_error", "restore latest"):
            store.complete_task(a)
        store.restore("latest")
        store.complete_task(a)
        store.undo(position=rewording)
        assert (states(store, a), subjects(store)) == (["completed"], ["a", "b"])


@pytest.mark.parametrize("layout", ["taskweb", "learn", "claude"])
def test_a_task_that_took_a_lost_id_is_renumbered_with_its_edges(tmp_path, layout):
    repository = Repository(tmp_path / "shop", layout)
    with repository.open() as store:
        plan(store, a="", b="a")
        store.update_task("1", priority=0)
    repository.wipe()
    graphstore.init(repository.place)
    for number, blockers in ((1, []), (3, [1])):
        task = {"id": number, "subject": f"new {number}", "status": "pending"}
        Folder(repository.folder, layout).write(task | {"blockedBy": blockers})
    with repository.open() as store:
        assert store.restore("latest").renumbered == {"1": "4"}
        found = {i: (t.subject, t.priority, t.blocked_by) for i, t in picture(store).items()}
    assert found == {
        "1": ("a", 0, ()),
        "2": ("b", 2, ("1",)),
        "3": ("new 3", 2, ("4",)),
        "4": ("new 1", 2, ()),
    }


@pytest.mark.parametrize("layout", ["taskweb", "learn"])
def test_an_edit_to_a_task_that_git_set_back_is_merged(tmp_path, layout):
    repository = Repository(tmp_path / "shop", layout, track=True)
    with repository.open() as store:
        (a,) = plan(store, a="")
        repository.commit()
        store.update_task(a, note="before", description="Long text")
        finish(store, a)
        repository.wipe("stash")
        store.update_task(a, note="after", subject="reworded")
        store.restore("latest")
        task = store.get_task(a)
    assert (task.subject, task.description, task.state) == ("reworded", "Long text", "completed")
    assert [note.text for note in task.notes] == ["before", "after"]


def test_a_file_that_is_newer_than_the_copy_stays(tmp_path):
    repository = Repository(tmp_path / "shop", track=True)
    with repository.open() as store:
        (a,) = plan(store, a="")
    Folder(repository.folder, "taskweb").edit(a, subject="pulled", version=5)
    repository.commit()
    with wipe_and_restore(repository) as store:
        assert subjects(store) == ["pulled"]


def test_a_stash_that_is_popped_needs_no_restore(repository, with_and_without_links):
    with repository.open() as store:
        work(store)
        before = holdings(store)
        repository.wipe("stash")
        assert kinds(store) == ["missing"]
        repository.git("stash", "pop")
        assert (holdings(store), kinds(store)) == (before, [])
        store.create_task("later")
    with wipe_and_restore(repository) as store:
        assert subjects(store) == ["a", "b", "later"]


@pytest.mark.parametrize("layout", ["taskweb", "learn"])
def test_an_old_stash_does_not_overwrite_the_copy(tmp_path, layout):
    repository = Repository(tmp_path / "shop", layout)
    with repository.open() as store:
        (a,) = plan(store, a="")
    with wipe_and_restore(repository, "stash") as store:
        finish(store, a)
        store.create_task("b")
    repository.wipe()
    repository.git("stash", "pop")
    with repository.open() as store:
        store.create_task("c")
        store.restore("latest")
        assert (subjects(store), states(store, a)) == (["a", "b", "c"], ["completed"])


@pytest.mark.parametrize("layout", ["taskweb", "learn"])
def test_a_stash_that_is_popped_over_new_work_makes_no_duplicates(tmp_path, layout):
    repository = Repository(tmp_path / "shop", layout)
    with repository.open() as store:
        a = store.create_task("a", priority=0).id
        repository.wipe("stash")
        graphstore.init(repository.place)
        store.create_task("b")
        repository.git("stash", "pop", check=False)  # it fails on the files that exist again
        store.claim_task(a)
        store.restore("latest")
        assert (subjects(store), states(store, a)) == (["a", "b"], ["in_progress"])
        assert store.get_task(a).priority == 0


def test_restoring_twice_takes_nothing_back(repository):
    with repository.open() as store:
        store.snapshot()
        plan(store, a="")
    with wipe_and_restore(repository) as store:
        (b,) = plan(store, b="")
        store.restore("latest")
        assert subjects(store) == ["a", "b"]
        store.snapshot()
        store.delete_task(b)
        assert store.restore("latest").added == [b]


def test_a_task_deleted_between_two_wipes_stays_deleted(repository):
    with repository.open() as store:
        a, _ = plan(store, a="", b="")
    with wipe_and_restore(repository) as store:
        store.delete_task(a)
    with wipe_and_restore(repository) as store:
        assert subjects(store) == ["b"]


def test_a_deleted_side_folder_comes_back_with_the_next_write(repository):
    with repository.open() as store:
        work(store)
        history = events(store)
        shutil.rmtree(repository.folder / ".taskweb")
        store.create_task("c")
        assert (events(store)[:-1], kinds(store)) == (history, [])


def test_removals_that_were_journaled_during_the_wipe_come_back(repository):
    with repository.open() as store:
        a, b, _ = plan(store, a="", b="", c="")
        finish(store, a)
        for task_id in (a, b):
            Folder(repository.folder, "taskweb").file(task_id).unlink()
        store.create_task("d")
    with wipe_and_restore(repository) as store:
        assert subjects(store) == ["a", "b", "c", "d"]


def test_a_write_that_the_wipe_overtakes_is_not_acknowledged(repository, monkeypatch):
    commit = Committer.commit

    def commit_during_a_wipe(*arguments):
        commit(*arguments)
        shutil.rmtree(repository.folder / ".taskweb")

    with repository.open() as store:
        plan(store, a="")
        monkeypatch.setattr(Committer, "commit", commit_during_a_wipe)
        with refused("task_storage_error", "deleted during this change"):
            store.create_task("b")


def test_a_restore_that_fails_at_any_step_can_be_repeated(tmp_path):
    original = Repository(tmp_path / "shop")
    with original.open() as store:
        work(store)
        before = holdings(store)
    original.wipe()
    for failing in count():
        project, steps = shutil.copytree(original.root, tmp_path / str(failing)), count()

        def stop(_, steps=steps, failing=failing):
            if next(steps) == failing:
                raise KeyboardInterrupt

        try:
            with graphstore.open(project) as store, workers.intercepted(["replace", "link"], stop):
                store.restore("latest")
            break
        except KeyboardInterrupt:
            with graphstore.open(project) as store:
                store.restore("latest")
                assert (holdings(store), kinds(store)) == (before, [])
    assert failing > 10


def test_the_copy_follows_sealed_and_dropped_segments(
    repository, monkeypatch, with_and_without_links
):
    monkeypatch.setenv("TASKWEB_HISTORY_MB", "0.01")
    with repository.open() as store:
        (a,) = plan(store, a="")
        for number in range(120):
            store.update_task(a, subject=str(number))
        kept = sorted(os.listdir(repository.folder / ".taskweb" / "journal"))
    (copy,) = (repository.root / ".git").rglob("journal")
    assert sorted(os.listdir(copy)) == kept
    with wipe_and_restore(repository) as store:
        assert subjects(store) == ["119"]
        assert store.get_history().begins > 0


@pytest.mark.parametrize("repaired", [False, True])
@pytest.mark.parametrize("damaged", [b'"journal"', b'"checkpoint"'])
def test_a_damaged_journal_is_still_a_copy(repository, damaged, repaired, with_and_without_links):
    with repository.open() as store:
        plan(store, a="")
    with Folder(repository.folder, "taskweb").journal.open("r+b") as journal:
        journal.seek(journal.read().index(damaged))
        journal.write(b"####")
    if repaired:
        with repository.open() as store:
            store.doctor(fix=True)
            assert kinds(store) == []
    repository.wipe()
    with repository.open() as store:
        store.restore("latest")
        assert subjects(store) == ["a"]


def test_a_sandboxed_writers_changes_are_in_the_copy_at_once(repository):
    with repository.open() as store:
        plan(store, a="")
    with repository.sandbox(readable=False), repository.open() as store:
        plan(store, b="")
    with wipe_and_restore(repository) as store:
        assert subjects(store) == ["a", "b"]


@pytest.mark.parametrize("readable", [True, False])
def test_the_next_process_catches_the_copy_up(repository, readable, with_and_without_links):
    with repository.open() as store:
        plan(store, first="")
    with repository.sandbox(readable=readable), repository.open() as store:
        work(store)
        before = holdings(store)
    repository.open().close()
    with wipe_and_restore(repository) as store:
        assert holdings(store) == before


@pytest.mark.parametrize("readable", [True, False])
def test_a_sandboxed_writer_after_a_wipe_loses_nothing(repository, readable):
    with repository.open() as store:
        work(store)
        _, *kept = holdings(store)
    repository.wipe()
    with repository.sandbox(readable=readable):
        graphstore.init(repository.root)
        with repository.open() as store:
            plan(store, x="", y="x", z="y")
    with repository.open() as store:
        store.restore("latest")
        tasks = picture(store)
        assert [*holdings(store)[1:]] == kept
    waits = {task.subject: [tasks[i].subject for i in task.blocked_by] for task in tasks.values()}
    assert waits == {"a": [], "b": ["a"], "x": [], "y": ["x"], "z": ["y"]}


def test_a_store_from_before_its_repository_is_copied_on_opening(tmp_path, repository):
    with graphstore.open(graphstore.init(tmp_path / "earlier")) as store:
        work(store)
        before = holdings(store)
    shutil.rmtree(repository.folder)
    (tmp_path / "earlier" / ".tasks").rename(repository.folder)
    repository.open().close()
    with wipe_and_restore(repository) as store:
        assert holdings(store) == before


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_store_in_the_first_format_comes_back(repository, layout):
    with tarfile.open(Path(__file__).parents[3] / "fixtures" / "format-1.tar.gz") as archive:
        archive.extractall(repository.root, filter="data")
    repository.place = repository.root / layout
    with repository.open() as store:
        before, history = holdings(store), events(store)
    repository.wipe()
    with repository.open("ada") as store:  # the restore would count as a sign of life from alice
        store.restore("latest")
        assert (holdings(store), store.layout) == (before, layout)
        # The upgrade of its journal takes the heartbeats out.
        assert [e for e in history if e not in events(store) and e.operation != "heartbeat"] == []


def test_a_recovery_point_of_files_written_by_hand_is_copied(repository):
    task = {"id": 1, "subject": "a", "status": "pending"}
    (repository.folder / "task_1.json").write_text(json.dumps(task))
    with repository.open() as store:
        point = store.snapshot()
    with wipe_and_restore(repository) as store:
        assert subjects(store) == ["a"]
        assert point in store.list_snapshots().snapshots


def test_the_copy_goes_with_the_project_and_serves_its_worktrees(repository, tmp_path, monkeypatch):
    with repository.open() as store:
        plan(store, a="")
    repository.root = repository.root.rename(tmp_path / "moved")
    repository.git("worktree", "add", tmp_path / "linked")
    monkeypatch.chdir(tmp_path / "linked")
    with graphstore.open() as store:
        plan(store, b="")
    repository.wipe()
    monkeypatch.setattr(subprocess, "Popen", None)
    with graphstore.open() as store:
        store.restore("latest")
        assert (subjects(store), store.location) == (["a", "b"], str(tmp_path / "moved/.tasks"))


def test_two_stores_in_one_repository_have_a_copy_each(repository, monkeypatch):
    inner = repository.root / "service"
    for place in (repository.root, inner):
        with graphstore.open(graphstore.init(place)) as store:
            store.create_task(place.name)
    with wipe_and_restore(repository) as store:
        assert subjects(store) == ["shop"]
    inner.mkdir()
    monkeypatch.chdir(inner)
    with graphstore.open() as store:
        store.restore("latest")
        assert subjects(store) == ["service"]


def test_a_restored_store_shares_nothing_with_its_moved_original(repository, tmp_path):
    with repository.open() as store:
        plan(store, a="")
        repository.folder.rename(tmp_path / "away")
        store.restore("latest")
        plan(store, b="")
    with graphstore.open(tmp_path / "away") as store:
        assert (subjects(store), len(events(store))) == (["a"], 1)


def test_the_copy_of_a_private_store_is_private(repository):
    repository.folder.chmod(0o700)
    with repository.open() as store:
        plan(store, a="")
    (copy,) = (repository.root / ".git").rglob(".tasks")
    wipe_and_restore(repository).close()
    assert {path.stat().st_mode & 0o777 for path in (copy, repository.folder)} == {0o700}


def test_a_whole_store_can_move_into_a_repository(repository, tmp_path):
    with graphstore.open(graphstore.init(tmp_path / "earlier")) as store:
        work(store)
        export = store.export_tasks(history=True).content
    with repository.open() as store:
        store.import_tasks(export)
    with wipe_and_restore(repository) as store:
        assert "start_run" in [event.operation for event in events(store)]


def test_a_reader_that_looks_only_after_the_restore_hears_only_what_is_new(repository):
    with repository.open() as store:
        work(store)
    repository.wipe()
    with repository.open() as store, repository.open("bob") as other:
        other.restore("latest")
        heard = [entry.operation for entry in store.engine.backend.poll().entries]
    assert heard == ["outside", "restore"]


def test_followers_hear_only_what_is_new_after_a_wipe(repository):
    with repository.open() as store:
        work(store)
    repository.wipe()
    with repository.open() as store, store.follow(record=True) as follower:
        with repository.open("bob") as other:
            other.restore("latest")
        heard = []
        while "restore" not in heard:
            heard += [event.operation for event in follower.next(60).events]
        assert heard == ["outside", "restore"]
        while follower.snapshot().problems:
            assert follower.next(60)
