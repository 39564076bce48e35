"""Two clones track one store in git, and the doctor merges what git cannot."""

import random
import shutil
import subprocess

import pytest

import graphstore
from tests.support.clones import Clone
from tests.support.stores import ids, refused

SEEDS = 6
MERGED = {"schema": "", "api": "schema", "ours": "", "after ours": "ours"}
MERGED |= {"theirs": "", "after theirs": "theirs"}


@pytest.fixture
def layout():
    return "taskweb"


@pytest.fixture
def clones(tmp_path, layout):
    origin = tmp_path / "origin"
    subprocess.run(["git", "init", "--quiet", "--bare", "-b", "main", origin], check=True)
    there = Clone(origin, tmp_path / "there", layout)
    there.git("checkout", "-B", "main")
    there.add("schema")
    there.add("api", after=["schema"])
    there.push()
    here = Clone(origin, tmp_path / "here", layout)
    with here.store, there.store:
        yield here, there


def add_on_both_sides(here, there):
    there.add("theirs")
    there.add("after theirs", after=["theirs"])
    there.push()
    here.add("ours")
    here.add("after ours", after=["ours"])


def repair(clone, remaining=()):
    assert "unmerged" in clone.problems()
    diagnosis = clone.store.doctor(fix=True)
    assert [problem.kind for problem in diagnosis.problems] == list(remaining)
    assert clone.problems() == sorted(remaining)
    return diagnosis.fixed


def conclude(clone, command, fails=False):
    clone.git("add", "--all")
    clone.git(command, "--continue", fails=fails)
    clone.age()


@pytest.mark.parametrize("layout", ["taskweb", "learn", "claude"])
@pytest.mark.parametrize(("option", "command"), [("--no-rebase", "merge"), ("--rebase", "rebase")])
def test_tasks_that_both_clones_added_keep_their_own_edges(clones, option, command):
    here, there = clones
    add_on_both_sides(here, there)
    here.edit("ours", priority=0)
    here.commit()
    here.pull(option)
    fixed = repair(here)
    assert (here.plan(), here.task("ours").priority, here.task("theirs").priority) == (MERGED, 0, 2)
    assert "This clone's task 3, “ours”, is now task 5." in fixed
    assert f"git {command} --continue" in fixed[-1]
    assert here.store.doctor(fix=True).fixed == []
    conclude(here, command)
    here.git("push")
    there.pull(fails=False)
    assert (there.plan(), there.id("theirs"), there.problems()) == (MERGED, "3", [])


def test_edges_and_parents_in_files_that_merged_cleanly_follow_their_task(clones):
    here, there = clones
    there.add("theirs")
    there.edit("schema", add_blocked_by=["3"])
    there.push()
    here.add("ours")
    here.add("child", parent="ours")
    here.edit("api", add_blocked_by=["3"])
    here.commit()
    here.add("uncommitted", after=["ours"])
    here.pull()
    repair(here)
    assert here.plan() == {
        "schema": "theirs",
        "api": "ours schema",
        "ours": "",
        "theirs": "",
        "child": "^ours",
        "uncommitted": "ours",
    }


@pytest.mark.parametrize("layout", ["taskweb", "tutorial", "learn", "claude"])
def test_changes_to_different_fields_of_one_task_are_all_kept(clones):
    here, there = clones
    there.edit("schema", description="Use UUIDs")
    there.push()
    here.edit("schema", subject="tables", labels=["db"])
    here.commit()
    here.pull()
    repair(here)
    task = here.task("tables")
    assert (task.description, task.labels, task.state) == ("Use UUIDs", ("db",), "ready")


def test_lists_and_metadata_merge_item_by_item(clones):
    here, there = clones
    there.edit("api", labels=["b"], metadata={"b": 2}, remove_blocked_by=["1"])
    there.store.update_task("2", note="from there")
    there.finish("api", "Done")
    there.push()
    here.edit("api", labels=["a"], metadata={"a": 1})
    here.store.update_task("2", note="from here")
    here.commit()
    here.pull()
    repair(here)
    task = here.task("api")
    assert (task.labels, task.metadata, task.blocked_by) == (("a", "b"), {"a": 1, "b": 2}, ())
    assert [note.text for note in task.notes] == ["from here", "from there"]
    assert (task.state, task.result) == ("completed", "Done")


@pytest.mark.parametrize("layout", ["taskweb", "tutorial"])
@pytest.mark.parametrize(("choice", "kept"), [("accept", "Use UUIDs"), ("revert", "Use integers")])
def test_a_field_that_both_changed_holds_the_task_until_a_person_chooses(clones, choice, kept):
    here, there = clones
    there.edit("schema", description="Use integers")
    there.push()
    here.edit("schema", description="Use UUIDs")
    here.commit()
    here.pull("--rebase")
    repair(here, ["conflict"])
    here.add("column", parent="schema")
    (problem,) = here.store.list_tasks().problems
    assert 'is "Use UUIDs", and the other side has "Use integers"' in problem.message
    assert here.store.claim_next().task is None
    assert here.problems(**{choice: [here.id("schema")]}) == []
    assert (here.task("schema").description, here.task("schema").metadata) == (kept, None)
    assert here.store.claim_next().task.subject == "column"


def test_a_task_that_one_side_completed_and_the_other_failed_frees_nothing(clones):
    here, there = clones
    there.store.claim_task("1")
    there.store.fail_task("1", "No database")
    there.push()
    here.finish("schema", "Done")
    here.commit()
    here.pull()
    repair(here, ["conflict"])
    assert (here.task("schema").state, here.task("api").state) == ("failed", "blocked")
    here.store.doctor(revert=["1"])
    assert (here.task("schema").result, here.task("api").state) == ("Done", "ready")


@pytest.mark.parametrize("deleter", [0, 1])
def test_a_task_that_one_side_changed_and_the_other_deleted_waits_for_a_person(clones, deleter):
    here, there = clones
    clones[deleter].store.delete_task("1")
    clones[1 - deleter].edit("schema", description="Changed")
    there.push()
    here.commit()
    here.pull()
    repair(here, ["conflict"])
    assert (here.plan(), here.task("schema").state) == ({"schema": "", "api": "schema"}, "held")
    here.store.undo()
    repair(here, ["conflict"])
    assert here.problems(revert=["1"]) == []
    assert (here.plan(), here.problems()) == ({"api": ""}, [])


def test_git_taking_a_new_task_for_a_renamed_one_mixes_nothing_up(clones):
    here, there = clones
    text = "A description that both tasks have. " * 20
    there.edit("api", description=text)
    there.push()
    here.pull(fails=False)
    there.store.delete_task("2")
    there.store.create_task("docs", text, blocked_by=["1"])
    there.push()
    here.edit("api", priority=0)
    here.commit()
    here.pull()
    assert here.git("status", "--short", "--", ".tasks/task_3.json").startswith("UU")
    repair(here, ["conflict"])
    assert (here.task("api").priority, here.task("docs").priority) == (0, 2)


def test_the_later_commits_of_a_rebase_still_mean_this_clones_tasks(clones):
    here, there = clones
    there.add("theirs")
    there.push()
    here.add("ours")
    here.commit()
    here.add("after ours", after=["ours"])
    here.commit()
    here.pull("--rebase")
    repair(here)
    conclude(here, "rebase")
    here.git("push")
    expected = {"schema": "", "api": "schema", "ours": "", "after ours": "ours", "theirs": ""}
    assert (here.plan(), here.id("ours"), here.problems()) == (expected, "3", [])
    # The other clone has meanwhile gone on using the id that its task has lost.
    there.edit("theirs", description="Changed")
    there.edit("api", add_blocked_by=["3"])
    there.commit()
    there.pull()
    repair(there)
    assert there.plan() == expected | {"api": "schema theirs"}
    assert (there.task("theirs").description, there.task("ours").description) == ("Changed", "")


def test_a_task_that_an_agent_here_is_working_on_keeps_its_id(clones):
    here, there = clones
    add_on_both_sides(here, there)
    here.store.claim_task("3")
    here.commit()
    here.pull()
    repair(here)
    freed = here.store.complete_task("3").unblocked
    assert (here.plan(), [task.subject for task in freed]) == (MERGED, ["after ours"])


def test_a_clone_that_pulls_an_archiving_has_that_archive(clones, tmp_path):
    here, there = clones
    there.finish("schema", "Done")
    there.push()
    here.pull(fails=False)
    assert here.task("schema").state == "completed"
    there.store.archive(days=0)
    there.push()
    here.pull(fails=False)
    with graphstore.open(graphstore.init(tmp_path / "copy")) as copy:
        copy.import_tasks(here.store.export_tasks().content)
        for store in (copy, here.store):
            assert [given.result for given in store.claim_task("2").inputs] == ["Done"]
            store.unarchive(["1"])
            assert store.get_task("2").blocked_by == ("1",)


def test_an_autostash_still_means_this_clones_tasks(clones):
    here, there = clones
    there.add("theirs")
    there.push()
    here.add("ours")
    here.commit()
    here.edit("api", add_blocked_by=["3"])
    here.pull("--rebase", "--autostash")
    here.store.doctor(fix=True)
    conclude(here, "rebase")
    assert here.plan() == {"schema": "", "api": "ours schema", "ours": "", "theirs": ""}
    assert here.problems() == []


@pytest.mark.parametrize("untracked", [False, True])
def test_a_stash_that_does_not_pop_is_merged(clones, untracked):
    here, there = clones
    add_on_both_sides(here, there)
    if not untracked:
        here.git("add", "--all")
    here.git("stash", "--include-untracked")
    here.pull(fails=False)
    here.git("stash", "pop", fails=True)
    here.age()
    assert "git stash drop" in repair(here)[-1]
    assert here.plan() == MERGED


@pytest.mark.parametrize("command", [["cherry-pick"], ["merge", "--squash"]])
def test_other_commands_that_merge_are_understood(clones, command):
    here, there = clones
    there.edit("api", description="Theirs")
    add_on_both_sides(here, there)
    here.edit("api", priority=0)
    here.commit()
    here.git("fetch")
    here.git(*command, "origin/main", fails=True)
    here.age()
    repair(here)
    assert here.plan() == MERGED
    assert (here.task("api").description, here.task("api").priority) == ("Theirs", 0)


@pytest.mark.parametrize(("option", "command"), [("--no-rebase", "merge"), ("--rebase", "rebase")])
def test_markers_that_were_committed_are_merged_in_any_clone(clones, option, command):
    here, there = clones
    there.edit("api", add_blocked_by=[there.add("gate").id])
    add_on_both_sides(here, there)
    here.commit()
    here.pull(option)
    conclude(here, command)
    here.git("push")
    there.pull(fails=False)
    for clone in clones:
        repair(clone)
        assert clone.plan() == MERGED | {"gate": "", "api": "gate schema"}


def test_a_revert_takes_back_only_its_own_change(clones):
    here, _ = clones
    for fields in ({"priority": 0}, {"description": "Kept"}):
        here.edit("api", **fields)
        here.commit()
    here.git("revert", "HEAD^", fails=True)
    here.age()
    assert "git revert --continue" in repair(here)[-1]
    assert (here.task("api").priority, here.task("api").description) == (2, "Kept")


def test_markers_without_a_repository_lose_neither_side(clones):
    here, there = clones
    there.add("theirs")
    there.edit("schema", description="Theirs")
    there.push()
    here.add("ours")
    here.add("after ours", after=["ours"])
    here.edit("schema", description="Ours")
    here.commit()
    here.pull()
    shutil.rmtree(here.path / ".git")
    repair(here, ["conflict", "conflict"])
    assert here.task("schema").metadata == {"other_side_of_merge": [{"description": "Theirs"}]}
    # Nothing tells which of the two tasks this one meant.
    assert here.task("after ours").state == "held"
    here.store.doctor(revert=[here.id("after ours")])
    assert here.plan()["after ours"] == "theirs"


def test_markers_that_cannot_be_merged_stay_a_problem(clones):
    here, _ = clones
    broken = b'<<<<<<< HEAD\n{"id": 1,\n=======\n{"id": 1\n>>>>>>> theirs\n'
    here.edit("schema", priority=0)
    here.folder.file("1").write_bytes(broken)
    here.age()
    assert "damaged" in here.problems(fix=True)
    assert here.folder.file("1").read_bytes() == broken


def test_a_file_that_is_damaged_besides_is_repaired_and_not_taken_for_archived(clones):
    here, there = clones
    here.finish("schema")
    here.store.archive(days=0)
    here.store.unarchive(["1"])
    add_on_both_sides(here, there)
    here.commit()
    here.pull()
    here.folder.file("1").write_text("{")
    here.age()
    repair(here)
    assert here.plan() == MERGED


def test_one_undo_puts_the_conflict_back(clones):
    here, there = clones
    add_on_both_sides(here, there)
    here.commit()
    here.pull()
    conflicted = here.folder.files()
    repair(here)
    here.store.undo()
    assert here.folder.files() == conflicted
    repair(here)
    assert here.plan() == MERGED


def test_a_merge_that_was_aborted_and_begun_again_is_merged_again(clones):
    here, there = clones
    there.store.delete_task("2")
    there.push()
    here.edit("api", priority=0)
    here.commit()
    for _ in range(2):
        here.pull()
        here.store.doctor(fix=True)
        assert here.task("api").state == "held"
        here.git("reset", "--hard")


def test_no_id_that_either_side_has_used_comes_again(clones):
    here, there = clones
    for clone, count in ((here, 1), (there, 3)):
        for _ in range(count):
            clone.store.delete_task(clone.add("passing").id)
    there.push()
    here.commit()
    here.pull()
    repair(here)
    assert (here.folder.path / ".highwatermark").read_text() == "5"
    assert here.add("next").id == "6"


def test_both_sides_archives_are_kept(clones):
    here, there = clones
    for clone, name in ((there, "theirs"), (here, "ours")):
        clone.add(name)
        clone.add(f"after {name}", after=[name])
        clone.finish(name, f"Result of {name}")
        clone.store.archive(days=0)
    for clone in (here, there, there):
        clone.finish(clone.add("passing").subject)
        passing = ids(clone.store.archive(days=0).tasks)
        clone.store.unarchive(passing)
        clone.store.delete_task(*passing)
    there.push()
    here.commit()
    here.pull()
    assert "AA .tasks/.archive/struck.txt" in here.git("status", "--short")
    repair(here)
    assert b"<<<" not in (here.folder.path / ".archive/struck.txt").read_bytes()
    inputs = here.store.claim_task(here.id("after ours")).inputs
    assert [given.result for given in inputs] == ["Result of ours"]
    here.store.unarchive(ids(here.store.list_archived().tasks))
    assert (here.plan(), here.problems()) == (MERGED, [])


def test_a_note_on_a_task_that_the_other_side_archived_is_kept(clones):
    here, there = clones
    there.finish("schema")
    there.push()
    here.pull(fails=False)
    there.store.archive(days=0)
    there.push()
    here.store.update_task("1", note="Remember the index")
    here.commit()
    here.pull()
    repair(here)
    task = here.store.get_task("1")
    assert (task.archived, [note.text for note in task.notes]) == (True, ["Remember the index"])


def test_what_git_merges_without_a_conflict_is_repaired_too(clones):
    here, there = clones
    there.finish("schema")
    there.push()
    here.pull(fails=False)
    there.finish(there.add("theirs").subject)
    there.store.archive(days=0)
    there.push()
    here.add("ours", after=["schema"])
    here.commit()
    here.pull(fails=False)
    assert "is back as task 4" in repair(here)[0]
    assert ids(here.store.list_archived().tasks) == ["1"]
    here.push()
    there.pull(fails=False)
    assert (there.problems(), there.problems(fix=True)) == (["missing_blocker"], [])
    assert there.plan() == {"api": "schema", "ours": "schema", "schema": "", "theirs": ""}


def work_at_random(clone, chance, wanted):
    """`wanted` has the blockers that each task was given. Edges go from old to new."""
    for _ in range(chance.randint(1, 3)):
        tasks = clone.store.list_tasks().tasks
        names = [task.subject for task in tasks]
        action = chance.choice(["add", "add", "link", "note", "archive"])
        if action == "add" or len(names) < 2:
            name, blockers = f"task {len(wanted)}", chance.sample(names, min(len(names), 1))
            wanted[clone.add(name, after=blockers).subject] = set(blockers)
        elif action == "link":
            blocker, dependant = sorted(chance.sample(names, 2), key=list(wanted).index)
            clone.edit(dependant, add_blocked_by=[clone.id(blocker)], note="Linked")
            wanted[dependant].add(blocker)
        elif action == "note":
            clone.edit(chance.choice(names), note="Noted")
        elif ready := [task.subject for task in tasks if task.state == "ready"]:
            clone.finish(chance.choice(ready))
            clone.store.archive(days=0)


@pytest.mark.parametrize("seed", range(SEEDS))
def test_random_work_in_two_clones_loses_no_task_and_bends_no_edge(clones, seed):
    chance, wanted = random.Random(seed), {"schema": set(), "api": {"schema"}}
    for _ in range(3):
        first, second = chance.sample(clones, 2)
        for clone in (first, second, second)[: chance.randint(2, 3)]:
            work_at_random(clone, chance, wanted)
            if clone.git("status", "--short"):
                clone.commit()
        first.git("push", "origin", "HEAD")
        option, command = chance.choice([("--no-rebase", "merge"), ("--rebase", "rebase")])
        second.pull(option, fails=None)
        while second.git("ls-files", "--unmerged"):
            second.store.doctor(fix=True)
            conclude(second, command, fails=None)
        assert second.problems(fix=True) == []
        if second.git("status", "--short"):
            second.commit()
        second.git("push", "origin", "HEAD")
        first.pull(fails=False)
        assert first.problems(fix=True) == []
    if archived := ids(first.store.list_archived().tasks):
        first.store.unarchive(archived)
    assert first.plan() == {name: " ".join(sorted(blockers)) for name, blockers in wanted.items()}


def test_a_task_with_no_second_version_cannot_be_accepted(clones):
    with refused("task_invalid_state", "no merge has left two versions"):
        clones[0].store.doctor(accept=["1"])
