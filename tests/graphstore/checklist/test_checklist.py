import pytest

from graphstore.checklist import Checklist
from tests.support.plans import subject_states, waits
from tests.support.stores import plan, refused

ours = pytest.mark.parametrize("kind", ["taskweb"])


@pytest.fixture
def checklist(store, tmp_path):
    return Checklist(store, tmp_path / "TODO.md")


def mark(checklist, **marks):
    text = checklist.path.read_text()
    for subject, sign in marks.items():
        text = text.replace(f"[ ] {subject} ", f"[{sign}] {subject} ")
    checklist.path.write_text(text)


def outcomes(sync):
    return {item.subject: item.outcome for item in sync.items}


def test_marks_are_carried_out_and_a_lost_task_is_reported(checklist, store, other):
    _, _, c, _, e = plan(store, a="", b="", c="", d="", e="a")
    checklist.pull()
    other.claim_task(c)
    mark(checklist, a="x", b="/", c="x")
    before = checklist.path.read_bytes()
    sync = checklist.sync()
    assert outcomes(sync) == {"a": "completed", "b": "claimed", "c": "taken"}
    assert [task.id for task in sync.unblocked] == [e]
    assert (store.get_task(c).status, subject_states(store)["d"]) == ("in_progress", "ready")
    assert outcomes(checklist.sync()) == {"c": "taken"}
    assert checklist.path.read_bytes() == before


@ours
def test_pulling_tops_up_by_priority_and_keeps_the_other_lines(checklist, store):
    *_, g = plan(store, **dict.fromkeys("abcdefg", ""))
    store.update_task(g, priority=0, subject="g <!-- x -->\n- [x] y")
    own = "\ufeff# Mine\r\n\r\n- [ ] by hand".encode()
    checklist.path.write_bytes(own)
    assert [task.id for task in checklist.pull().added] == ["7", "1", "2", "3", "4"]
    assert not checklist.pull().added
    written = checklist.path.read_bytes()
    assert written.startswith(own + b"\r\n- [ ] g")
    assert written.count(b"\n") == written.count(b"\r\n") == 8
    mark(checklist, a="x")
    assert [task.subject for task in checklist.pull().added] == ["e"]
    overview = checklist.overview()
    assert [item.task_id for item in overview.items[:2]] == [None, g]
    assert [task.subject for task in overview.tasks] == ["f"]


@ours
def test_pulling_follows_the_order_of_claims(checklist, store):
    plan(store, a="", b="a", c="", d="c", e="d")
    [pulled] = checklist.pull(limit=1).added
    assert pulled.subject == store.claim_next().task.subject == "c"


@ours
def test_the_normal_rules_hold_whatever_the_order_of_the_lines(checklist, store):
    a, b, c, d = plan(store, a="", b="", c="", d="")
    checklist.pull()
    store.update_task(a, add_blocked_by=[b])
    store.update_task(c, add_blocked_by=[d])
    mark(checklist, a="x", b="x", c="x")
    assert outcomes(checklist.sync()) == {"a": "completed", "b": "completed", "c": "refused"}


@ours
def test_a_line_from_another_store_completes_nothing(checklist, store):
    plan(store, a="")
    checklist.path.write_text('- [x] other <!-- taskweb {"id":"1","created_at":5} -->\n')
    assert outcomes(checklist.sync()) == {"other": "refused"}
    assert subject_states(store) == {"a": "ready"}


@ours
def test_lines_are_not_lost_in_an_open_code_block(checklist):
    checklist.path.write_text("```\n")
    with refused("invalid_arguments", "inside a code block"):
        checklist.add(["a"])


@ours
@pytest.mark.parametrize(
    ("steps", "why", "expected"),
    [
        (["a", "b", "c", "d"], "4 steps, more than 3", {}),
        (["1. a\n2) b\n3. c", "4. d"], "4 steps", {"b": ["a"], "c": ["b"], "d": ["c"]}),
        (["a", "b (after 1)"], "dependency", {"b": ["a"]}),
        (["- a", "- b, depends on step 1 and #1"], "dependency", {"b": ["a", "old"]}),
        (["1. a", "2. b", "3. c (after 1)"], "dependency", {"b": ["a"], "c": ["a"]}),
    ],
)
def test_a_longer_job_goes_into_the_graph(checklist, store, steps, why, expected):
    plan(store, old="")
    routing = checklist.add(steps)
    assert (routing.to, waits(store)) == ("graph", expected)
    assert why in routing.why
    assert not checklist.path.exists()


@ours
def test_a_short_job_goes_on_the_checklist_unless_told_otherwise(checklist, store, monkeypatch):
    assert checklist.add(["1. Retry after 3", "2. b"]).to == "checklist"
    assert checklist.add(["x"], after=["1"], dry_run=True).to == "graph"
    assert checklist.add(["y"], to="graph").tasks[0].subject == "y"
    monkeypatch.setenv("TASKWEB_TODO_STEPS", "1")
    assert checklist.add(["p", "q"], dry_run=True).to == "graph"
    assert checklist.path.read_text() == "- [ ] Retry after 3\n- [ ] b\n"
    assert list(subject_states(store)) == ["y"]
    with refused("invalid_arguments", "write #9"):
        checklist.add(["a (after 9)"])


@ours
def test_importing_the_checklist_adds_its_own_lines_and_no_conflict(store, tmp_path):
    checklist = Checklist(store, tmp_path / "new folder" / "TODO.md")
    store.create_task("pulled", description="Not on the checklist", priority=0)
    checklist.pull()
    checklist.add(["typed"])
    rows = store.import_tasks(checklist.path.read_text()).rows
    assert (rows.added, rows.unchanged, rows.conflicts) == (1, 1, 0)
