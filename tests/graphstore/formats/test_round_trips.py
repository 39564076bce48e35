"""Out and in again, on stores full of awkward text."""

import csv
import io
import json
import subprocess
from contextlib import ExitStack

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import graphstore
from graphstore.exchange import files
from graphstore.formats import markdown, spreadsheet
from tests.support.plans import subject_states, waits
from tests.support.programs import require
from tests.support.stores import LAYOUTS, Folder, finish, plan

ours = pytest.mark.parametrize("kind", ["taskweb"])
quick = settings(
    max_examples=30,
    deadline=None,
    derandomize=True,
    database=None,
    suppress_health_check=list(HealthCheck),
)

PIECES = [
    *"a7é漢😀 \t\n\r\0\"'\\,;=+-@#&<>[]*`|\xa0\u2028",
    "- [ ] ",
    "-->",
    "<!--",
    "```",
    "&#10;",
]
TEXT = st.lists(st.sampled_from(PIECES), max_size=6).map("".join)
LINE = TEXT.filter(str.strip)
FIELDS = st.fixed_dictionaries(
    {"subject": LINE},
    optional={
        "description": TEXT,
        "priority": st.integers(0, 9),
        "labels": st.lists(LINE, max_size=2),
        "phase": LINE,
        "not_before": st.just("2020-01-01"),
        "metadata": st.dictionaries(LINE, TEXT | st.integers(0, 9), max_size=2),
    },
)
FATES = st.sampled_from(["", "note", "hold", "claim", "complete", "fail", "abandon"])
PLANS = st.lists(st.tuples(FIELDS, st.sets(st.integers(0, 5), max_size=2), FATES, LINE), max_size=6)


def fill(store, drawn):
    ids = [store.create_task("first").id]
    for fields, earlier, fate, text in drawn:
        task_id = store.create_task(**fields).id
        if fate in ("claim", "complete", "fail"):
            store.claim_task(task_id)
        acts = {"complete": store.complete_task, "fail": store.fail_task}
        if fate in ("note", "hold"):
            store.update_task(task_id, **{fate: text})
        elif act := (acts | {"abandon": store.abandon_task}).get(fate):
            act(task_id, text)
        blockers = [ids[n] for n in earlier if 0 < n < len(ids)]
        store.update_task(task_id, add_blocked_by=blockers, parent=ids[0] if 0 in earlier else None)
        ids.append(task_id)


def records(store):
    return json.loads(store.export_tasks().content)["tasks"]


@ours
@quick
@given(PLANS)
def test_json_is_the_identity(fresh_store, drawn):
    with fresh_store() as first, fresh_store() as second:
        source, copy = first(), second("bob")
        fill(source, drawn)
        export = source.export_tasks()
        copy.import_tasks(export.content)
        assert second().export_tasks() == export
        assert Folder(second.location, "taskweb").files() == Folder(first.location, "").files()
        assert copy.import_tasks(export.content).rows.unchanged == export.tasks


@ours
@pytest.mark.parametrize(("format", "module"), [("markdown", markdown), ("csv", spreadsheet)])
@quick
@given(PLANS)
def test_a_format_keeps_what_it_claims_to_carry(fresh_store, format, module, drawn):
    def carried(store):
        names = set(module.CARRIES) - {"updated_at", "notes"}
        notes = "notes" in module.CARRIES
        return [
            {name: task.get(name) for name in names}
            | {"notes": [note["text"] for note in task.get("notes", ()) if notes]}
            for task in records(store)
        ]

    with fresh_store() as first, fresh_store() as second:
        source, copy = first(), second()
        fill(source, drawn)
        export = source.export_tasks(format)
        copy.import_tasks(export.content, export.file_name)
        assert carried(copy) == carried(source)
        assert source.import_tasks(export.content, export.file_name).rows.unchanged == export.tasks


@pytest.mark.parametrize("kind", LAYOUTS)
@settings(quick, max_examples=12)
@given(PLANS, st.sampled_from(LAYOUTS))
def test_converting_between_layouts_keeps_tasks_edges_and_states(
    fresh_store, tmp_path_factory, drawn, layout
):
    with fresh_store() as opener, ExitStack() as stack:
        source = opener()
        fill(source, drawn)
        before = Folder(opener.location, "").everything()
        folder = graphstore.init(tmp_path_factory.mktemp("target") / "list", layout=layout)
        with graphstore.open(folder) as target:
            ids = target.import_tasks(*files.read(opener.location)).ids
        copy = stack.enter_context(graphstore.open(folder))
        assert copy.get_summary().counts == source.get_summary().counts
        for task in source.list_tasks().tasks:
            twin = copy.get_task(ids[task.id])
            assert (twin.subject, twin.state) == (task.subject, task.state)
            assert set(twin.blocked_by) == {ids[blocker] for blocker in task.blocked_by}
        assert Folder(opener.location, "").everything() == before


@pytest.mark.parametrize("kind", ["postgresql", "remote"])
def test_an_export_keeps_the_archive_claims_and_broken_links(store, tmp_path):
    with graphstore.open(graphstore.init(tmp_path / "a"), agent="ada") as source:
        a, b, c, d = plan(source, a="", b="", c="b", d="c")
        finish(source, a, b)
        source.archive(task_ids=[a])
        source.delete_task(source.create_task("deleted").id)
        token = source.claim_task(c, lease_seconds=600).claim
        folder = Folder(source.location, "taskweb")
        folder.edit(d, colour="red", blockedBy=[3, 99])
        folder.file(b).unlink()
        export = source.export_tasks()
    assert store.import_tasks(export.content).archived == 1
    assert (store.get_task(a).archived, store.get_task(b).gone) == (True, True)
    with graphstore.open(graphstore.init(tmp_path / "b"), agent="ada") as back:
        back.import_tasks(store.export_tasks().content)
        assert back.export_tasks() == export
        assert back.complete_task(c, claim=token).task.status == "completed"
        assert back.create_task("next").id == "6"


@pytest.mark.parametrize("kind", ["tutorial", "claude", "learn"])
def test_another_programs_keys_stay_out_of_a_layouts_files(store, folder):
    task = {"id": "1", "subject": "a", "extra": {"colour": "red"}}
    ids = store.import_tasks(json.dumps({"taskweb": 1, "layout": "taskweb", "tasks": [task]})).ids
    assert "colour" not in folder.read(ids["1"])
    assert store.get_task(ids["1"]).metadata["extra"] == {"colour": "red"}


@ours
def test_an_edited_export_updates_its_own_store(store):
    _, b, _ = plan(store, a="", b="a", c="")
    store.update_task(b, note="signed", metadata={"role": "x"})
    export = store.export_tasks("markdown", task_ids=[2, 3])
    edited = export.content.replace("] b", "] b2").replace("[ ] c", "[x] c") + "- [ ] d\n"
    store.import_tasks(edited, "tasks.md")
    assert subject_states(store) == {"a": "ready", "b2": "blocked", "c": "completed", "d": "ready"}
    assert (store.get_task(b).notes[0].author, store.get_task(b).metadata) == (
        "alice",
        {"role": "x"},
    )


@ours
def test_an_export_says_what_it_leaves_out(store):
    _, b = plan(store, a="", b="a")
    store.update_task(b, labels=["web"], note="n")
    export = store.export_tasks("csv", label="web")
    assert export.tasks == 1
    assert export.omitted == [
        "This format does not carry notes.",
        "Links to tasks outside the export are left out: 1.",
    ]
    assert not store.export_tasks().omitted


@ours
@pytest.mark.parametrize("subject", ["=1+1", "+1", "-1", "@SUM(A1)", "'=1", "\uff1d1"])
def test_a_subject_is_no_formula_in_csv(fresh_store, subject):
    with fresh_store() as first, fresh_store() as second:
        first().create_task(subject)
        text = first().export_tasks("csv").content
        assert list(csv.reader(io.StringIO(text)))[1][1] == f"'{subject}"
        assert second().import_tasks(text).preview[0].subject == subject


@ours
def test_graphviz_reads_awkward_subjects_and_every_edge(store):
    subjects = ['say "hi" \\', "a[0] -> {b}; <c>", "\\N &lt; |\x1b"]
    plan(store, f="", e="f", d="e f")
    for number, subject in enumerate(subjects, 1):
        store.update_task(number, subject=subject, phase=subject)
    text = store.export_tasks("dot").content
    done = subprocess.run(
        [require("dot", "graphviz"), "-Tjson"], input=text.encode(), capture_output=True
    )
    assert (done.returncode, done.stderr) == (0, b"")
    drawn = json.loads(done.stdout)
    nodes = [node for node in drawn["objects"] if node["name"].isdigit()]
    labels = [next(op["text"] for op in node["_ldraw_"] if "text" in op) for node in nodes]
    assert labels == [subject.strip("\x1b") for subject in subjects]
    assert len(drawn["edges"]) == 3


@ours
def test_mermaid_labels_hold_no_syntax(store):
    store.create_task('"] --> <b>`x` %%')
    store.create_task("end", blocked_by=[1])
    assert store.export_tasks("mermaid").content.splitlines()[1:4] == [
        '  t1["#34;#93; --#62; #60;b#62;#96;x#96; #37;#37;<br>1 · ready"]:::ready',
        '  t2["end<br>2 · blocked"]:::blocked',
        "  t1 --> t2",
    ]


@ours
def test_a_swarm_spells_out_the_waits_of_parents(fresh_store):
    with fresh_store() as first, fresh_store() as second:
        source, copy = first(), second()
        _, epic, part = plan(source, a="", epic="a", part="")
        source.update_task(part, parent=epic)
        copy.import_tasks(source.export_tasks("swarm").content)
        assert waits(copy) == {"epic_2": ["a_1", "part_3"], "part_3": ["a_1"]}


@ours
def test_a_swarm_runs_no_finished_task_again(store):
    finish(store, plan(store, done="", next="done")[0])
    export = store.export_tasks("swarm")
    assert (export.tasks, "done" in export.content) == (1, False)
    assert "Finished tasks are left out: 1." in export.omitted
