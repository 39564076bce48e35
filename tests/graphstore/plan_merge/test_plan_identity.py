"""Which plan a file is, and what becomes of a task whose row has left it."""

import gzip
import json
import shutil
import subprocess
from pathlib import Path

import pytest

import graphstore
from graphstore.exchange import files
from tests.support.plans import subject_states, tally, waits
from tests.support.stores import finish, plan, refused

ours = pytest.mark.parametrize("kind", ["taskweb"])
everywhere = pytest.mark.parametrize("kind", ["taskweb", "claude", "postgresql", "remote"])

LOGIN = "- [ ] Add login\n- [ ] Write tests\n- [ ] Update docs\n"
SEARCH = "- [x] Add search\n- [x] Write tests\n- [x] Update docs\n"
TICKED = LOGIN.replace("[ ] Add", "[x] Add")


def saved(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return files.read(path)


def completed(store):
    return [task.id for task in store.list_tasks("completed").tasks]


@everywhere
@pytest.mark.parametrize("second", ["search/tasks.md", "search.md"])
def test_checklists_that_share_lines_stay_apart(store, opener, tmp_path, second):
    project = tmp_path / "store-0"
    first = store.import_tasks(*saved(project / "login/tasks.md", LOGIN))
    report = store.import_tasks(*saved(project / second, SEARCH))
    assert (report.rows.added, [earlier.id for earlier in report.similar]) == (3, [first.plan])
    assert completed(store) == ["4", "5", "6"]
    assert store.import_tasks(*saved(project / "login/tasks.md", TICKED)).rows.updated == 1
    assert completed(store) == ["1", "4", "5", "6"]


@ours
def test_two_copies_of_a_template_are_two_plans(store, tmp_path):
    for folder in ("a", "b"):
        assert store.import_tasks(*saved(tmp_path / folder / "tasks.md", LOGIN)).rows.added == 3


def test_a_place_outlasts_the_working_directory_a_worktree_and_a_move(tmp_path, monkeypatch):
    def load(project, path):
        with graphstore.open(project) as store:
            return tally(store.import_tasks(*files.read(path)).rows)

    saved((project := tmp_path / "shop") / "specs/tasks.md", LOGIN)
    git = ["git", "-C", project, "-c", "user.name=a", "-c", "user.email=a@example.org"]
    for words in ("init", "add .", "commit -m plan", "worktree add ../tree"):
        subprocess.run([*git, *words.split()], check=True, capture_output=True)
    graphstore.init(project)
    monkeypatch.chdir(project)
    load(project, "specs/tasks.md")
    monkeypatch.chdir(project / "specs")
    assert load(project, "../specs/./tasks.md") == {"total": 3, "unchanged": 3}
    (in_tree := tmp_path / "tree/specs/tasks.md").write_text(TICKED)
    assert load(project, in_tree) == {"total": 3, "updated": 1, "unchanged": 2}
    moved = project.rename(tmp_path / "moved")
    assert "added" not in load(moved, moved / "specs/tasks.md")


@everywhere
@pytest.mark.parametrize("name", ["tasks.md", "standard input"])
def test_a_file_with_no_place_is_never_taken_for_an_earlier_plan(store, name):
    first = store.import_tasks(LOGIN, place="login/tasks.md", name="tasks.md")
    preview = store.import_tasks(SEARCH, name, dry_run=True)
    assert (preview.undecided, preview.rows.added) == (True, 3)
    assert [earlier.place for earlier in preview.similar] == ["login/tasks.md"]
    with refused("task_conflict", "new plan, or a later version of plan .*login/tasks.md"):
        store.import_tasks(SEARCH, name)
    assert store.import_tasks(SEARCH, name, anew=True).rows.added == 3
    assert store.import_tasks(SEARCH, name).rows.unchanged == 3
    assert store.import_tasks(TICKED, name, same_as=first.plan).rows.updated == 1
    assert completed(store) == ["1", "4", "5", "6"]
    assert store.import_tasks(TICKED, place="login/tasks.md").rows.unchanged == 3


@ours
def test_a_moved_file_is_named_once_even_if_nothing_in_it_changed(store):
    store.import_tasks(LOGIN, "old/tasks.md")
    assert store.import_tasks(LOGIN, "new/tasks.md", same_as="old/tasks.md").rows.unchanged == 3
    assert store.import_tasks(TICKED, "new/tasks.md", dry_run=True).rows.updated == 1
    assert store.import_tasks(SEARCH, "old/tasks.md", dry_run=True).rows.added == 3
    store.undo()
    assert not store.list_imports().sources
    with refused("invalid_arguments", "No imported plan"):
        store.import_tasks(LOGIN, same_as="old/tasks.md")


@ours
def test_clones_outside_the_stores_project_raise_the_question(store):
    store.import_tasks(LOGIN, "/home/ann/shop/specs/tasks.md")
    assert store.import_tasks(TICKED, "/home/bob/shop/specs/tasks.md", dry_run=True).undecided


@ours
@pytest.mark.parametrize("other_plan", ["1,Set up\n2,x\n3,y\n4,z\n", "1,x\n"])
def test_a_file_whose_ids_now_name_other_work_raises_the_question(store, other_plan):
    store.import_tasks("id,title\n1,Set up\n2,a\n3,b\n4,c\n", place="tasks.csv")
    with refused("task_conflict", "new plan"):
        store.import_tasks(f"id,title\n{other_plan}", place="tasks.csv")


@ours
def test_a_plan_whose_subjects_were_all_reworded_is_still_known(store):
    text = "id,title,details\n1,a,one\n2,b,two\n3,c,three\n"
    store.import_tasks(text, place="tasks.csv")
    reworded = text.replace(",a,", ",x,").replace(",b,", ",y,").replace(",c,", ",z,")
    assert store.import_tasks(reworded, place="tasks.csv").rows.updated == 3


@ours
@pytest.mark.parametrize("format", ["csv", "markdown"])
def test_our_export_saved_over_a_plan_names_its_own_tasks(store, format):
    store.create_task("mine")
    store.import_tasks("id,title\n1,a\n2,b\n", place="plan")
    content = store.export_tasks(format).content.replace("mine", "still mine")
    report = store.import_tasks(content, place="plan")
    assert (list(subject_states(store)), report.left) == (["still mine", "a", "b"], ())


@pytest.mark.parametrize("kind", ["taskweb", "claude"])
@pytest.mark.parametrize("format", ["json", "csv", "markdown"])
def test_another_stores_export_is_not_ours_though_ids_and_subjects_agree(fresh_store, format):
    with fresh_store() as first, fresh_store() as second:
        theirs, mine = first(), second()
        finish(theirs, *plan(theirs, tests="", docs=""))
        plan(mine, tests="", docs="")
        assert mine.import_tasks(theirs.export_tasks(format).content).rows.added == 2
        assert completed(mine) == ["3", "4"]


@ours
def test_nothing_is_duplicated_after_the_side_folder_is_lost(opener, folder):
    opener().import_tasks(LOGIN, "login/tasks.md")
    opener().import_tasks(SEARCH, "search/tasks.md")
    shutil.rmtree(folder.side)
    store = opener()
    for _ in range(2):
        rows = store.import_tasks(TICKED, "login/tasks.md").rows
        assert tally(rows) == {"total": 3, "unchanged": 2, "conflicts": 1}
    assert store.import_tasks(TICKED.replace("[ ] W", "[x] W"), "login/tasks.md").rows.updated == 1
    assert completed(store) == ["2", "4", "5", "6"]


def as_format_1(store, folder, name):
    """Import LOGIN, and leave only what a store of format 1 kept of that."""
    store.import_tasks(LOGIN, Path(name).name)
    [path] = folder.side.glob("imports/*")
    record = json.loads(gzip.decompress(path.read_bytes()))
    kept = {key: record[key] for key in ("lineage", "format", "position", "time", "actor", "rows")}
    path.write_bytes(gzip.compress(json.dumps(kept | {"name": name}).encode()))


@ours
def test_a_record_of_format_1_has_its_place_in_its_name(store, opener, folder):
    project = Path(opener.location).parent
    as_format_1(store, folder, str(project / "login/tasks.md"))
    assert store.import_tasks(*saved(project / "search/tasks.md", SEARCH)).rows.added == 3
    assert store.import_tasks(*saved(project / "login/tasks.md", TICKED)).rows.updated == 1


@ours
@pytest.mark.parametrize("name", ["tasks.md", "/where/it/was/login/tasks.md"])
def test_a_record_of_format_1_from_elsewhere_is_asked_about_once(store, folder, name):
    as_format_1(store, folder, name)
    [earlier] = store.import_tasks(LOGIN, "login/tasks.md", dry_run=True).similar
    with refused("task_conflict", "later version"):
        store.import_tasks(LOGIN, "login/tasks.md")
    store.import_tasks(LOGIN, "login/tasks.md", same_as=earlier.id)
    assert store.import_tasks(TICKED, "login/tasks.md").rows.updated == 1


REWORDED = "- [ ] Add login\n- [ ] Write the unit tests\n- [ ] Ship\n"


@pytest.fixture
def load(store):
    store.import_tasks(LOGIN, place="plan.md")
    return lambda text=REWORDED, **options: store.import_tasks(text, place="plan.md", **options)


@everywhere
@pytest.mark.parametrize("row", ["Write the unit tests", 2])
def test_a_reworded_task_can_be_matched_and_another_dropped(store, load, row):
    store.update_task(2, note="mine", add_blocked_by=[1])
    preview = load(dry_run=True)
    assert [(task.task_id, task.suggestion) for task in preview.left] == [
        ("2", "Write the unit tests"),
        ("3", None),
    ]
    assert [(new.subject, new.line) for new in preview.new_rows][1] == ("Ship", 3)
    report = load(match={2: row}, drop=[3])
    assert (report.rows.added, report.rows.updated, report.dropped) == (1, 1, ("3",))
    assert list(subject_states(store)) == ["Add login", "Write the unit tests", "Ship"]
    assert waits(store) == {"Write the unit tests": ["Add login"]}
    assert store.get_task(2).notes[0].text == "mine"
    again = load()
    assert (again.rows.unchanged, again.left) == (3, ())
    store.undo()
    assert list(subject_states(store)) == ["Add login", "Write tests", "Update docs"]
    assert load(LOGIN).rows.unchanged == 3


@ours
def test_nothing_is_removed_unless_asked_and_a_dropped_line_can_come_back(store, load):
    assert [task.reported_before for task in load().left] == [False, False]
    assert store.list_tasks().total == 5
    assert [task.reported_before for task in load(drop=[3]).left] == [True]
    assert load(REWORDED + "- [ ] Update docs\n").rows.added == 1


@ours
def test_a_claimed_task_is_matched_but_neither_changed_nor_dropped(store, other, load):
    other.claim_task(2)
    with refused("task_owner_mismatch", "bob"):
        load(drop=[2])
    assert load(match={2: 2}).rows.conflicts == 1
    other.release_task(2)
    assert tally(load().rows) == {"total": 3, "updated": 1, "unchanged": 2}


@ours
@pytest.mark.parametrize(
    ("answers", "cause"),
    [
        ({"drop": [1]}, "Task 1 is not one whose row has left"),
        ({"drop": [4]}, "Task 4 is not one whose row has left"),
        ({"match": {2: "Add login"}}, "not the text, the id or the line number of a new row"),
        ({"match": {2: 3, 3: "Ship"}}, "Two tasks are matched"),
        ({"match": {2: 3}, "drop": [2]}, "matched already"),
        ({"anew": True, "same_as": "plan.md"}, "either new or the same"),
    ],
)
def test_a_wrong_answer_changes_nothing(store, load, answers, cause):
    store.create_task("not imported")
    position = store.get_summary().position
    with refused("invalid_arguments", cause):
        load(**answers)
    assert store.get_summary().position == position
