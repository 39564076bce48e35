"""What belongs to a task stays with it when a merge gives it another id."""

import subprocess

import pytest

from graphstore.exchange import files
from tests.support.clones import Clone
from tests.support.stores import ids


@pytest.fixture
def clones(tmp_path):
    origin = tmp_path / "origin"
    subprocess.run(["git", "init", "--quiet", "--bare", "-b", "main", origin], check=True)
    there = Clone(origin, tmp_path / "there", "taskweb")
    there.git("checkout", "-B", "main")
    there.add("schema")
    there.push()
    here = Clone(origin, tmp_path / "here", "taskweb")
    with here.store, there.store:
        yield here, there


def run(clone, subject):
    store, task_id = clone.store, clone.id(subject)
    begun = store.start_run(600, among=[task_id])
    attempt = task_id, begun.attempt, begun.task.claim
    store.append_log(*attempt, 0, f"log of {subject}")
    store.record_changes(*attempt, "abc", [], f"patch of {subject}")
    store.finish_run(*attempt, "completed")


def records(clone, subject):
    store, task_id = clone.store, clone.id(subject)
    if not store.list_attempts(task_id).attempts:
        return None
    return store.read_log(task_id).text, store.get_changes(task_id).patch


def operations(clone, subject, **options):
    history = clone.store.get_history(task_id=clone.id(subject), **options)
    assert {change.subject for event in history.changes for change in event.changes} == {subject}
    return [event.operation for event in history.changes]


def merge(here, there, option="--no-rebase"):
    there.push()
    here.commit()
    here.pull(option)
    assert here.problems(fix=True) == []


def archived(clone):
    return sorted(task.subject for task in clone.store.list_archived().tasks)


@pytest.mark.parametrize("option", ["--no-rebase", "--rebase"])
@pytest.mark.parametrize("undone", [False, True])
def test_logs_diffs_and_history_follow_the_task(clones, option, undone):
    here, there = clones
    there.add("theirs")
    here.add("ours")
    run(here, "ours")
    merge(here, there, option)
    if undone:
        here.store.undo()
        here.age()
        here.problems(fix=True)
    assert here.id("theirs") == "2"
    assert (records(here, "ours"), records(here, "theirs")) == (
        ("log of ours", "patch of ours"),
        None,
    )
    assert operations(here, "ours")[:3] == ["create_task", "start_run", "finish_run"]
    assert operations(here, "ours", before=3) == ["create_task", "start_run"]
    assert set(operations(here, "theirs")) <= {"doctor"}
    run(here, "theirs")
    assert [records(here, name)[0] for name in ("ours", "theirs")] == [
        "log of ours",
        "log of theirs",
    ]


def test_they_follow_in_a_clone_that_pulls_the_renumbering(clones):
    here, there = clones
    there.add("theirs")
    run(there, "theirs")
    here.store.claim_task(here.add("ours").id)
    merge(here, there)
    here.push()
    there.pull(fails=False)
    assert (there.id("ours"), records(there, "ours")) == ("2", None)
    assert records(there, "theirs") == ("log of theirs", "patch of theirs")
    assert there.problems() == []


def test_a_plan_that_is_imported_again_finds_its_renumbered_tasks(clones):
    here, there = clones
    there.add("theirs")
    here.store.import_tasks("id,subject,blocked_by\na,ours,\nb,next,a\n", place="plan.csv")
    merge(here, there)
    plan = "id,subject,blocked_by\na,reworded,\nb,next,a\nc,last,a\n"
    for _ in range(2):
        here.store.import_tasks(plan, place="plan.csv")
        assert here.plan() == {
            "schema": "",
            "theirs": "",
            "reworded": "",
            "next": "reworded",
            "last": "reworded",
        }


@pytest.mark.parametrize("option", ["--no-rebase", "--rebase"])
@pytest.mark.parametrize("away", [["ours", "theirs"], ["ours"], ["theirs"]])
def test_merging_again_after_an_undo_duplicates_no_archived_task(clones, away, option):
    here, there = clones
    for clone, name in ((there, "theirs"), (here, "ours")):
        clone.finish(clone.add(name).subject)
        if name in away:
            clone.store.archive(days=0)
        clone.edit("schema", labels=[name])
    merge(here, there, option)
    here.store.undo()
    here.age()
    assert here.problems(fix=True) == here.problems(fix=True) == []
    assert archived(here) == away
    assert sorted([*away, *here.plan()]) == ["ours", "schema", "theirs"]


@pytest.mark.parametrize("how", ["deleted", "undone"])
def test_another_clones_deletion_hides_no_archived_task(clones, how):
    here, there = clones
    there.finish("schema")
    there.store.archive(days=0)
    there.push()
    here.pull(fails=False)
    passing = there.add("passing")
    there.store.delete_task(passing.id) if how == "deleted" else there.store.undo()
    there.push()
    here.finish(here.add("ours").subject)
    assert ids(here.store.archive(days=0).tasks) == [passing.id]
    here.commit()
    here.pull(fails=False)
    assert (archived(here), here.problems()) == (["ours", "schema"], [])


def test_an_edited_export_changes_no_task_that_has_taken_an_id(clones):
    here, there = clones
    there.add("theirs")
    here.add("ours")
    exported = here.store.export_tasks("csv").content
    merge(here, there)
    here.store.import_tasks(exported.replace("ours,", "ours,Edited", 1), place="tasks.csv")
    assert (sorted(here.plan()), here.task("theirs").description) == (
        ["ours", "schema", "theirs"],
        "",
    )


def test_a_store_that_moves_keeps_the_logs_and_diffs_of_both_tasks(clones, tmp_path):
    here, there = clones
    there.add("theirs")
    run(here, here.add("ours").subject)
    merge(here, there)
    run(here, "theirs")
    here.git("init", "--bare", str(tmp_path / "empty"))
    moved = Clone(tmp_path / "empty", tmp_path / "moved", "taskweb")
    with moved.store:
        moved.store.import_tasks(*files.read(here.store.location, history=True))
        for name in ("ours", "theirs"):
            assert records(moved, name) == (f"log of {name}", f"patch of {name}")
