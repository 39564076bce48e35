"""The path that all formats share: one commit, cycles, and importing again."""

import gc
import json
import random
import subprocess
import sys

import pytest

from graphstore import TaskError, formats
from graphstore.exchange import files
from tests.support.plans import beads, by_subject, issue, parents, remarks, tally, waits
from tests.support.stores import finish, refused

ours = pytest.mark.parametrize("kind", ["taskweb"])
PLAN = beads(issue("a", status="closed"), issue("b", "a"), issue("c", "b"))


def load(store, content, **options):
    return store.import_tasks(content, place="plan", **options)


def test_an_import_is_one_commit_that_one_undo_takes_back(store, other):
    store.create_task("mine")
    position = store.get_summary().position
    assert tally(store.import_tasks(PLAN, "issues.jsonl").rows) == {"total": 3, "added": 3}
    assert tally(other.import_tasks(PLAN, "issues.jsonl").rows) == {"total": 3, "unchanged": 3}
    assert other.get_summary().position == position + 1
    assert waits(other) == {"b": ["a"], "c": ["b"]}
    assert by_subject(other)["b"].metadata["imported"] == {"from": "issues.jsonl", "id": "b"}
    assert [(s.name, s.tasks, s.completed) for s in other.list_imports().sources] == [
        ("issues.jsonl", 3, 1)
    ]
    assert store.list_snapshots().snapshots[0].reason == "import"
    store.undo()
    assert list(by_subject(other)) == ["mine"]
    assert not other.list_imports().sources
    assert store.import_tasks(PLAN, "issues.jsonl").rows.added == 3


def test_only_what_changed_in_the_source_is_applied(store):
    ids = load(store, PLAN).ids
    store.update_task(ids["c"], priority=0, labels=["here"], note="mine")
    finish(store, ids["b"])
    changed = beads(
        issue("a", status="closed"),
        issue("b", "a"),
        issue("c", "d", description="new", labels=["there"]),
        issue("d"),
    )
    report = load(store, changed)
    assert tally(report.rows) == {"total": 4, "added": 1, "updated": 1, "unchanged": 2}
    task = store.get_task(ids["c"])
    assert (task.priority, task.description, task.labels) == (0, "new", ("here", "there"))
    assert (task.notes[0].text, store.get_task(ids["b"]).status) == ("mine", "completed")
    assert waits(store) == {"b": ["a"], "c": ["d"]}
    store.undo()
    assert tally(load(store, changed).rows) == tally(report.rows)


@ours
def test_a_dry_run_reports_the_same_and_writes_nothing(store, folder):
    before = folder.everything()
    preview = store.import_tasks(PLAN, dry_run=True)
    assert folder.everything() == before
    assert [task.state for task in preview.preview] == ["completed", "ready", "blocked"]
    real = store.import_tasks(PLAN)
    assert (preview.rows, preview.edges, preview.counts) == (real.rows, real.edges, real.counts)


@ours
def test_work_done_here_is_never_undone(store):
    ids = load(store, PLAN).ids
    store.update_task(ids["b"], subject="mine")
    store.delete_task(ids["c"])
    report = load(store, beads(issue("a"), issue("b", "a", title="b2"), issue("c", "b")))
    conflicts = remarks(report, "row", "conflict")
    assert "completed here" in conflicts["a"]
    assert "keeps its subject" in conflicts["b"]
    assert "deleted or archived" in remarks(report, "row", "skipped")["c"]
    assert {s: task.status for s, task in by_subject(store).items()} == {
        "a": "completed",
        "mine": "pending",
    }


@ours
def test_a_claimed_task_changes_only_with_force(store, other):
    ids = load(store, PLAN).ids
    other.claim_task(ids["b"])
    changed = PLAN.replace('"title": "b"', '"title": "b2"')
    assert "bob holds" in remarks(load(store, changed), "row", "conflict")["b"]
    assert store.get_task(ids["b"]).subject == "b"
    assert load(store, changed, force=True).rows.updated == 1
    assert (store.get_task(ids["b"]).subject, store.get_task(ids["b"]).owner) == ("b2", "bob")
    assert store.get_history().changes[-1].forced


@ours
def test_the_source_may_finish_what_it_said_was_under_way(store):
    load(store, beads(issue("a", status="in_progress", assignee="zed")))
    load(store, beads(issue("a", status="closed", assignee="zed")))
    assert store.get_task(1).status == "completed"


@ours
def test_a_restore_takes_back_the_memory_of_an_import(store):
    store.import_tasks(PLAN)
    store.restore(store.list_snapshots().snapshots[0].name)
    assert store.import_tasks(PLAN).rows.added == 3


@ours
def test_only_completed_and_then_the_rest(store):
    plan = beads(issue("a", "b", status="closed"), issue("b"))
    first = store.import_tasks(plan, only_completed=True)
    assert tally(first.rows) == {"total": 2, "added": 1, "skipped": 1}
    assert "b, which was skipped" in store.get_task(1).notes[0].text
    store.import_tasks(plan)
    assert (waits(store), store.get_task(1).notes) == ({"a": ["b"]}, ())


@ours
def test_verifying_finds_absent_and_altered_rows(store, folder):
    ids = store.import_tasks(PLAN).ids
    assert not store.verify_import(PLAN).differences
    folder.edit(ids["b"], subject="other", blockedBy=[])
    store.delete_task(ids["c"])
    found = [(d.row, d.task_id, d.fields) for d in store.verify_import(PLAN).differences]
    assert found == [("b", ids["b"], ["subject", "blocked_by"]), ("c", None, [])]


@ours
def test_bad_links_become_notes_and_a_parent_link_gives_way_first(store):
    plan = beads(
        issue("a", "b"),
        issue("b", "a", "b", "nowhere"),
        issue("child", "epic", ("epic", "parent-child")),
        issue("epic"),
    )
    report = store.import_tasks(plan)
    assert (waits(store), parents(store)) == ({"a": ["b"], "child": ["epic"]}, {})
    assert tally(report.edges) == {"total": 5, "kept": 2, "skipped": 3}
    tasks = by_subject(store)
    assert len(tasks["b"].notes) == 3
    assert "child of epic would close a cycle" in tasks["child"].notes[0].text
    assert not store.verify_import(plan).differences


@ours
def test_a_new_edge_gives_way_to_one_that_was_added_here(store):
    load(store, beads(issue("a"), issue("b")))
    store.update_task(2, add_blocked_by=[1])
    report = load(store, beads(issue("a", "b"), issue("b")))
    assert (waits(store), report.edges.skipped) == ({"b": ["a"]}, 1)


@ours
@pytest.mark.parametrize("seed", range(25))
def test_any_tangle_imports_soundly_whatever_the_order_of_its_rows(fresh_store, seed):
    rng, keys = random.Random(seed), "abcdefgh"
    links = {key: [*rng.sample(keys, rng.randint(0, 2))] for key in keys}
    rows = [
        {"id": key, "subject": key, "blocked_by": links[key], "status": "pending"}
        | ({"parent": rng.choice(keys)} if rng.random() < 0.4 else {})
        for key in keys
    ]
    outcomes = []
    for order in (rows, rng.sample(rows, len(rows))):
        with fresh_store() as opener:
            store = opener()
            report = load(store, json.dumps(order))
            assert not store.get_summary().problems
            assert report.edges.total == sum(map(len, links.values()))
            assert report.edges.kept == report.counts.edges
            assert load(store, json.dumps(rows)).rows.unchanged == len(rows)
            outcomes.append((waits(store), parents(store)))
    assert outcomes[0] == outcomes[1]


@ours
def test_one_task_over_the_limit_stops_the_whole_import(store, folder):
    with refused("invalid_arguments", "1 MiB"):
        store.import_tasks(beads(issue("a"), issue("b", description="x" * 1_100_000)))
    assert not folder.files()
    assert not store.list_imports().sources


def test_opening_the_package_loads_no_format():
    heavy = "{'yaml', 'markdown_it', 'graphstore.formats'}"
    code = f"import graphstore, sys; assert not {heavy} & sys.modules.keys()"
    subprocess.run([sys.executable, "-c", code], check=True)


def section(name):
    return f"## {name}\n- [ ] Build {name}\n- [ ] Test\n"


@ours
@pytest.mark.parametrize("seed", range(8))
def test_rows_with_one_subject_keep_their_own_tasks(store, seed):
    chance, names, known = random.Random(seed), ["A", "B"], {}
    for new in "CDEFG":
        report = store.import_tasks("".join(map(section, names)), place="plan.md")
        tests = {t.phase: t.id for t in store.list_tasks().tasks if t.subject == "Test"}
        assert (report.rows.updated, report.rows.conflicts) == (0, 0)
        assert known.items() <= tests.items()
        assert tests.keys() >= set(names)
        known, everything = tests, [*tests, new]
        added, removed = chance.sample(everything, len(everything)), names[1:] or names
        names = chance.choice([added, removed])


@ours
def test_a_renamed_heading_keeps_its_tasks(store):
    text = section("A") + section("B")
    load(store, text)
    report = load(store, text.replace("## A", "## First"))
    assert tally(report.rows) == {"total": 4, "updated": 2, "unchanged": 2}


@ours
def test_columns_added_to_our_csv_add_to_the_task(store):
    store.update_task(store.create_task("a", metadata={"size": "S"}).id, note="mine")
    header, row = store.export_tasks("csv").content.splitlines()
    store.import_tasks(f"{header},Notes,Due\n{row},theirs,Friday\n")
    task = store.get_task(1)
    assert [note.text for note in task.notes] == ["mine", "theirs"]
    assert task.metadata == {"size": "S", "Due": "Friday"}


@ours
def test_others_can_write_while_a_plan_is_parsed(store, other, monkeypatch):
    parse = formats.read

    def slowly(*arguments, **options):
        other.create_task("meanwhile")
        return parse(*arguments, **options)

    monkeypatch.setattr(formats, "read", slowly)
    assert store.import_tasks(PLAN).counts.total == 4


@ours
def test_garbage_is_collected_again_after_an_import(store):
    store.import_tasks(PLAN)
    assert gc.isenabled()
    with pytest.raises(TaskError):
        store.import_tasks("{")
    assert gc.isenabled()


@ours
def test_the_arguments_keep_their_positions(store, tmp_path):
    (path := tmp_path / "plan.md").write_text("- [x] Done\n- [ ] Open\n")
    only_completed, dry_run = True, True
    report = store.import_tasks(*files.read(path), only_completed, dry_run)
    assert (report.dry_run, report.rows.added, store.list_tasks().total) == (True, 1, 0)
    assert store.verify_import(*files.read(path), only_completed).checked == 1


@ours
def test_a_damaged_record_of_an_import_is_logged(store, folder, caplog):
    store.import_tasks("- [ ] Build\n", "specs/plan.md")
    [record] = folder.side.glob("imports/*")
    record.write_bytes(b"lost")
    assert store.import_tasks("- [ ] Build\n", "specs/plan.md").rows.added == 0
    assert f"imports/{record.name} cannot be read" in caplog.text
