"""An import applies what was edited in the file, and neither deletes nor reverts anything else."""

import csv
import io
import json
import random
import re

import msgspec
import pytest

from graphstore.formats import checkboxes
from graphstore.task import Request, Work
from tests.support.plans import beads, issue, remarks, subject_states, tally, waits
from tests.support.stores import finish, plan

ours = pytest.mark.parametrize("kind", ["taskweb"])
formats = pytest.mark.parametrize("format", ["json", "markdown", "csv"])


def records(store):
    return {task["id"]: task for task in json.loads(store.export_tasks().content)["tasks"]}


def edited(export, task_id, **fields):
    """The content after a person has changed these fields of one task."""
    if export.format == "json":
        data = json.loads(export.content)
        data["tasks"] = [t | fields if t["id"] == task_id else t for t in data["tasks"]]
        return json.dumps(data)
    if export.format == "csv":
        rows, out = list(csv.DictReader(io.StringIO(export.content))), io.StringIO()
        cells = {k: ", ".join(v) if isinstance(v, list) else v for k, v in fields.items()}
        writer = csv.DictWriter(out, rows[0])
        writer.writeheader()
        writer.writerows(row | cells if row["id"] == task_id else row for row in rows)
        return out.getvalue()
    lines = export.content.split("\n")
    box = next(b for b in checkboxes.scan(export.content).boxes if b.tag["id"] == task_id)
    mark = {"completed": "x", "pending": ""}.get(fields.pop("status", None), box.mark)
    line = checkboxes.render(mark, fields.pop("subject", box.text), box.tag | fields)
    lines[box.line - 1] = " " * box.indent + line
    return "\n".join(lines)


@formats
def test_only_the_edited_task_changes(store, format):
    first, second, third = plan(store, a="", b="a", c="")
    store.update_task(first, note="signed", metadata={"size": "S"})
    export = store.export_tasks(format)
    store.claim_task(first)
    store.complete_task(first, "built")
    before = records(store)
    report = store.import_tasks(edited(export, third, subject="c2"), export.file_name)
    assert tally(report.rows) == {"total": 3, "updated": 1, "unchanged": 2}
    after = records(store)
    assert (after[first], after[second]) == (before[first], before[second])
    assert after[third]["subject"] == "c2"


def act(store, rng, ids, number):
    """One thing that may happen to one of these tasks in the store."""
    task_id = rng.choice(ids)
    task, earlier = store.get_task(task_id), ids[: ids.index(task_id)]
    edits = [
        {"subject": f"subject {number}"},
        {"description": f"line {number}\n- [ ] and more"},
        {"note": f"note {number}"},
        {"metadata": {f"key {number}": number}},
        {"labels": rng.sample(["x", "y", "z"], rng.randint(0, 2))},
        {"priority": rng.randint(0, 4)},
        {"phase": rng.choice(["Build", "Ship"])},
        {"hold": rng.choice(["later" if task.status == "pending" else None, None])},
        {"add_blocked_by": rng.sample(earlier, min(1, len(earlier)))},
        {"remove_blocked_by": task.blocked_by},
    ]
    if task.state == "ready" and rng.random() < 0.5:
        store.claim_task(task_id)
        if end := rng.choice([store.complete_task, store.fail_task, store.ask_question, None]):
            end(task_id, f"outcome {number}")
    elif task.state == "failed":
        store.retry_task(task_id)
    else:
        store.update_task(task_id, **rng.choice(edits))


@pytest.mark.parametrize("kind", ["taskweb", "claude"])
@formats
@pytest.mark.parametrize("seed", range(8))
def test_a_stale_export_applies_its_edits_and_nothing_else(store, format, seed):
    rng = random.Random(seed)
    *busy, mine = plan(store, a="", b="a", c="", d="b c", e="", f="")
    for number in range(15):
        act(store, rng, busy, number)
    store.update_task(mine, note="kept", labels=["old"], metadata={"kept": 1})
    chosen = rng.choice([None, [mine, *rng.sample(busy, 3)]])
    export = store.export_tasks(format, task_ids=chosen)
    for number in range(15, 30):
        act(store, rng, busy, number)
    store.delete_task(rng.choice(busy), force=True)
    store.update_task(mine, note="since", description="since")
    edits = [{"subject": "edited"}, {"priority": 0}, {"labels": ["new"]}, {"status": "completed"}]
    edit, before = rng.choice(edits), records(store)

    content = edited(export, mine, **edit)
    report = store.import_tasks(content, export.file_name)

    assert (report.rows.added, report.rows.updated, report.rows.conflicts) == (0, 1, 0)
    after = records(store)
    times = {name: after[mine].get(name) for name in ("version", "updated_at", "completed_at")}
    assert after == before | {mine: before[mine] | edit | {k: v for k, v in times.items() if v}}
    assert store.import_tasks(content, export.file_name).rows.updated == 0


@formats
def test_a_later_edge_from_a_completed_task_stays(store, format):
    first, second = plan(store, a="", b="")
    finish(store, first)
    export = store.export_tasks(format)
    store.update_task(second, add_blocked_by=[first])
    assert store.import_tasks(export.content, export.file_name).rows.unchanged == 2


@ours
def test_an_export_whose_import_was_undone_can_be_imported_again(fresh_store):
    with fresh_store() as first, fresh_store() as second:
        source, copy = first(), second()
        plan(source, a="", b="")
        copy.import_tasks(content := source.export_tasks().content)
        copy.undo()
        copy.create_task("mine")
        assert copy.import_tasks(content).rows.added == 2


@ours
@formats
def test_deleted_and_archived_tasks_stay_away(store, format):
    first, second, _ = plan(store, a="", b="", c="a b")
    export = store.export_tasks(format)
    finish(store, first)
    store.archive(task_ids=[first])
    store.delete_task(second)
    report = store.import_tasks(export.content, export.file_name)
    assert tally(report.rows) == {"total": 3, "unchanged": 1, "skipped": 2}
    assert subject_states(store) == {"c": "ready"}


@ours
@formats
def test_one_file_can_be_edited_and_imported_again_and_again(store, format):
    plan(store, a="", b="")
    export = store.export_tasks(format)
    for subject in ("second", "third"):
        store.import_tasks(edited(export, "2", subject=subject), place=export.file_name)
        assert store.get_task(2).subject == subject
    store.update_task(1, priority=0)
    fresh = store.export_tasks(format)
    store.update_task(1, priority=2)
    assert store.import_tasks(fresh.content, place=export.file_name).rows.unchanged == 2


@ours
@formats
def test_two_copies_of_one_export_keep_each_others_edits(store, format):
    plan(store, a="", b="")
    export = store.export_tasks(format)
    store.import_tasks(edited(export, "1", subject="Ann's"), export.file_name)
    store.import_tasks(edited(export, "2", subject="Bob's"), export.file_name)
    assert list(subject_states(store)) == ["Ann's", "Bob's"]
    clash = store.import_tasks(edited(export, "1", subject="Eve's"), export.file_name)
    assert "changed both here and in the source" in remarks(clash, "row", "conflict")["1"]


@ours
def test_a_line_added_to_an_export_is_added_once_however_it_is_uploaded(store):
    plan(store, a="")
    content = store.export_tasks("markdown").content
    store.import_tasks(content + "- [ ] b\n", "tasks.md")
    store.import_tasks(content + "- [x] b\n", "tasks (1).md")
    assert subject_states(store) == {"a": "ready", "b": "completed"}
    assert store.list_tasks().total == 2


@ours
@formats
def test_an_export_older_than_history_reverts_nothing(store, format, monkeypatch):
    monkeypatch.setattr("graphstore.history.retention.kept", lambda sizes: 1)
    monkeypatch.setattr("graphstore.history.retention.SEGMENT_BYTES", 1000)
    plan(store, a="", b="", c="")
    export = store.export_tasks(format)
    store.update_task(1, subject="renamed")
    store.delete_task(2)
    for number in range(40):
        store.update_task(1, description=str(number) * 200)
    report = store.import_tasks(edited(export, "3", subject="c2"), export.file_name)
    assert tally(report.rows) == {"total": 3, "updated": 1, "conflicts": 1, "skipped": 1}
    assert list(subject_states(store)) == ["renamed", "c2"]


@ours
@formats
def test_a_filtered_export_keeps_links_to_other_tasks_and_can_add_them(store, format):
    plan(store, a="", b="", c="a")
    store.import_tasks(edited(store.export_tasks(format), "1", priority=0), place="out")
    export = store.export_tasks(format, task_ids=[3])
    report = store.import_tasks(edited(export, "3", blocked_by=["2"]), place="out")
    assert (waits(store), report.left) == ({"c": ["a", "b"]}, ())


@ours
def test_an_older_export_of_another_store_takes_back_nothing(fresh_store):
    with fresh_store() as first, fresh_store() as second:
        source, copy = first(), second()
        plan(source, a="", b="")
        copy.create_task("mine")
        monday = source.export_tasks().content
        source.update_task(1, subject="a2")
        copy.import_tasks(monday, "monday.json")
        copy.import_tasks(source.export_tasks().content, "tuesday.json")
        assert copy.import_tasks(monday, "monday.json").rows.conflicts == 1
        assert list(subject_states(copy)) == ["mine", "a2", "b"]


FULL = """id,title,status,after,tags,priority,details,comments,Due
1,a,,,,,,,
2,b,blocked,1,x,0,d,n,May
"""


@ours
@pytest.mark.parametrize(
    "narrower",
    [
        "id,title\n1,a\n2,b\n",
        json.dumps([{"id": "1", "content": "a"}, {"id": "2", "content": "b"}]),
    ],
)
def test_what_a_narrower_source_has_no_room_for_stays(store, narrower):
    store.import_tasks(FULL, place="plan")
    before = records(store)["2"]
    report = store.import_tasks(narrower, place="plan", same_as="plan")
    after = records(store)["2"]
    kept = ("labels", "metadata") if report.format == "todos" else before
    assert {name: after[name] for name in kept} == {name: before[name] for name in kept}


@ours
def test_an_emptied_cell_is_a_deletion(store):
    store.import_tasks(FULL, place="plan")
    store.import_tasks(re.sub("2,b.*", "2,b,,,,,,,", FULL), place="plan")
    task = store.get_task(2)
    assert (task.state, task.labels, task.notes, task.description) == ("ready", (), (), "")
    assert list(task.metadata) == ["imported"]


@ours
def test_ticking_a_box_keeps_what_a_checklist_cannot_show(store, folder):
    store.import_tasks("- [ ] a\n", place="plan.md")
    store.update_task(1, labels=["x"], priority=0)
    folder.edit("1", owner="bob")
    store.import_tasks("- [x] a\n", place="plan.md")
    task = store.get_task(1)
    assert (task.status, task.owner, task.labels, task.priority) == ("completed", "bob", ("x",), 0)
    assert task.completed_at
    assert not store.verify_import("- [x] a\n", place="plan.md").differences


@ours
def test_a_change_that_both_sides_made_is_not_applied_later(store):
    store.import_tasks(beads(issue("a")), place="plan")
    finish(store, "1")
    closed = beads(issue("a", status="closed"))
    assert store.import_tasks(closed, place="plan").rows.unchanged == 1
    store.reopen_task(1)
    assert store.import_tasks(closed, place="plan").rows.unchanged == 1


WAITING = {
    "request": Request("question", "Which database?", "ada", 1),
    "work": Work(1, "branch taskweb/1", "abc"),
    "failure": "The check failed",
}


def waiting_task(*names):
    task = {"id": "1", "subject": "a", "created_at": 10**12, "updated_at": 10**12}
    task |= msgspec.to_builtins({name: WAITING[name] for name in names})
    return json.dumps({"taskweb": 1, "layout": "taskweb", "tasks": [task]})


def test_json_carries_requests_work_and_failures_to_any_store(store, other):
    [task_id] = store.import_tasks(waiting_task(*WAITING)).ids.values()
    assert records(other)[task_id].items() >= json.loads(msgspec.json.encode(WAITING)).items()


@ours
@formats
@pytest.mark.parametrize(("field", "cause"), [("request", "question"), ("work", "not merged")])
def test_no_import_completes_a_task_that_waits(store, format, field, cause):
    store.import_tasks(waiting_task(field, "failure"))
    before, export = records(store)["1"], store.export_tasks(format)
    content = edited(export, "1", status="completed", priority=0)
    report = store.import_tasks(content.replace(f'"{field}"', '"x"'), export.file_name, force=True)
    assert cause in remarks(report, "row", "conflict")["1"]
    after = records(store)["1"]
    assert after == before | {name: after[name] for name in ("version", "updated_at", "priority")}
    assert after["priority"] == 0


@ours
def test_nor_does_a_copy_into_another_store(store):
    content = waiting_task("work").replace('"subject"', '"status": "completed", "subject"')
    report = store.import_tasks(content)
    assert "not merged" in remarks(report, "row", "reinterpreted")["1"]
    assert store.get_task(1).status == "pending"


@pytest.mark.parametrize("kind", ["taskweb"])
def test_a_field_that_no_format_names_is_carried_merged_or_said_to_be_left_out(store):
    store.create_task("Launch", not_before="2099-01-01")
    assert "not before" in store.export_tasks("dot").omitted[0]
    edited = store.export_tasks("csv").content.replace("2099-01-01", "2098-01-01")
    assert store.import_tasks(edited, "tasks.csv").rows.updated == 1
    assert "2098-01-01" in store.export_tasks("csv").content
