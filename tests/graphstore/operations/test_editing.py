import pytest

from graphstore import TaskError
from tests.support.stores import LOCAL, finish, ids, picture, plan, refused, states


def test_a_new_task_is_the_same_for_every_client(store, other, opener):
    fields = {
        "subject": "Write “the” 解析器 🎉",
        "description": "Line one\n\nline two",
        "priority": 0,
        "labels": ("api", "urgent"),
        "phase": "Build",
        "metadata": {"role": "coder", "nested": {"list": [1, 2.5, None]}},
    }
    task = store.create_task(**fields)
    assert {name: getattr(task, name) for name in fields} == fields
    assert (task.status, task.state, task.owner, task.version) == ("pending", "ready", None, 1)
    assert other.get_task(task.id) == opener().get_task(task.id) == task


def test_blocked_by_and_reports_to_point_opposite_ways(store):
    a, c = plan(store, a="", c="")
    b = store.create_task("b", blocked_by=[a], reports_to=[c])
    assert (b.blocked_by, b.blocks) == ((a,), (c,))
    assert store.get_task(c).waiting_on == (b.id,)
    assert store.get_task(a).blocks == (b.id,)


def test_a_batch_may_name_its_keys_in_any_order(store):
    (old,) = plan(store, old="")
    last, child, first = store.create_tasks(
        [
            {"key": "last", "subject": "last", "blocked_by": ["first", old]},
            {"subject": "child", "parent": "last"},
            {"key": "first", "subject": "first", "reports_to": ["last"]},
        ]
    ).tasks
    assert set(last.blocked_by) == {first.id, old}
    assert child.parent == last.id
    assert [last.state, child.state, first.state] == ["blocked", "blocked", "ready"]


@pytest.mark.parametrize(
    ("second", "code"),
    [
        ({"blocked_by": ["nowhere"]}, "task_not_found"),
        ({"blocked_by": [""]}, "task_not_found"),
        ({"parent": "nowhere"}, "task_not_found"),
        ({"key": "a"}, "invalid_arguments"),
        ({"status": "completed"}, "invalid_arguments"),
        ({"blocked_by": ["a"], "reports_to": ["a"]}, "task_graph_error"),
        ({"key": "b", "parent": "b"}, "task_graph_error"),
    ],
)
def test_a_bad_batch_creates_nothing(store, other, second, code):
    with refused(code):
        store.create_tasks([{"key": "a", "subject": "a"}, {"subject": "b", **second}])
    assert store.list_tasks().total == other.list_tasks().total == 0


def test_an_update_changes_only_what_it_names(store, other):
    task = store.create_task("a", "text", labels=["x"], phase="one", metadata={"a": 1, "b": 2})
    other.update_task(task.id, priority=0, metadata={"a": None, "c": 3})
    updated = store.update_task(task.id, phase="", note="seen")
    assert (updated.subject, updated.description, updated.labels) == ("a", "text", ("x",))
    assert (updated.priority, updated.phase, updated.metadata) == (0, None, {"b": 2, "c": 3})
    assert [(note.author, note.text) for note in updated.notes] == [(store.agent, "seen")]
    assert updated.version == 3


def test_an_update_that_changes_nothing_is_not_an_event(store):
    task = store.create_task("a")
    assert store.update_task(task.id, subject="a") == task
    assert len(store.get_history().changes) == 1


def test_a_stale_version_is_refused_with_the_current_task(store, other):
    task = store.create_task("a")
    other.update_task(task.id, subject="theirs", version=task.version)
    with refused("task_conflict") as caught:
        store.update_task(task.id, subject="mine", version=task.version)
    assert caught.value.details["task"]["subject"] == "theirs"


@pytest.mark.parametrize("field", [{"status": "completed"}, {"owner": "alice"}])
def test_an_update_cannot_set_a_status_or_an_owner(store, field):
    with refused("invalid_arguments", "Unknown argument"):
        store.call("update_task", {"task_id": store.create_task("a").id, **field})


def test_edges_are_added_and_removed(store, other):
    a, b, c = plan(store, a="", b="", c="a")
    task = store.update_task(c, add_blocked_by=[b, b], remove_blocked_by=[a])
    assert task.blocked_by == (b,)
    assert [other.get_task(i).blocks for i in (a, b)] == [(), (c,)]


def test_an_edge_to_a_completed_task_can_be_added_and_removed(store, opener):
    a, b = plan(store, a="", b="")
    finish(store, a)
    task = store.update_task(b, add_blocked_by=[a])
    assert (task.blocked_by, task.state) == ((a,), "ready")
    assert opener().get_task(b).blocked_by == (a,)
    store.update_task(b, remove_blocked_by=[a])
    assert opener().get_task(b).blocked_by == ()


def test_a_refused_cycle_is_named(store):
    a, b, c = plan(store, a="", b="a", c="b")
    before = picture(store)
    with refused("task_graph_error") as caught:
        store.update_task(a, subject="changed", add_blocked_by=[c])
    assert caught.value.details["cycle"] == [a, c, b, a]
    with refused("task_graph_error") as caught:
        store.update_task(a, add_blocked_by=[a])
    assert caught.value.details["cycle"] == [a, a]
    assert picture(store) == before


def test_cycles_through_parents_are_refused(store):
    parent, after = plan(store, parent="", after="parent")
    child = store.create_task("child", parent=parent).id
    for task_id, change in [
        (child, {"add_blocked_by": [parent]}),
        (child, {"add_blocked_by": [after]}),
        (parent, {"add_blocked_by": [child]}),
        (parent, {"parent": child}),
        (after, {"parent": parent}),
        (parent, {"parent": after}),
    ]:
        with refused("task_graph_error"):
            store.update_task(task_id, **change)


def test_a_link_to_a_missing_task_is_refused(store):
    (a,) = plan(store, a="")
    for change in ({"add_blocked_by": ["99"]}, {"parent": "99"}, {"add_blocked_by": ["../x"]}):
        with refused("task_not_found"):
            store.update_task(a, **change)


def test_deleting_takes_the_edges_and_moves_children_up(store, opener):
    top, a, b, c = plan(store, top="", a="", b="a", c="b")
    store.update_task(b, parent=top)
    child = store.create_task("child", parent=b).id
    assert store.delete_task(b).subject == "b"
    fresh = opener()
    assert (fresh.get_task(a).blocks, fresh.get_task(c).blocked_by) == ((), ())
    assert fresh.get_task(child).parent == top
    assert states(fresh, c, child) == ["ready", "ready"]
    assert fresh.list_tasks().problems == []
    with refused("task_not_found"):
        fresh.get_task(b)


def test_deleting_someone_elses_claim_takes_force(store, other):
    (a,) = plan(store, a="")
    other.claim_task(a)
    with refused("task_owner_mismatch"):
        store.delete_task(a)
    store.delete_task(a, force=True)
    assert store.get_history(limit=1).changes[0].forced


def test_an_id_is_never_reused(store, opener):
    used = plan(store, a="", b="")
    store.delete_task(used[1])
    used += plan(opener(), c="")
    store.delete_task(used[2])
    assert opener().create_task("d").id not in used


def test_ids_match_exactly(store):
    task = store.create_task("a")
    if task.id.isdigit():
        assert store.call("get_task", {"task_id": int(task.id)}) == task
    for near in (f"0{task.id}", f"{task.id}0", f"task_{task.id}"):
        with refused("task_not_found"):
            store.get_task(near)
    for bad in ("../1", "", " 1", "1\n", "a/b", ".format", 1.0, True, None):
        with refused("invalid_arguments"):
            store.call("get_task", {"task_id": bad})


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"subject": " "}, "subject"),
        ({"subject": "x" * 1001}, "1000"),
        ({"subject": "a", "description": "é" * 600_000}, "1 MiB"),
        ({"subject": "a", "description": "\ud800"}, "description"),
        ({"subject": "a", "metadata": {"a": "\ud800"}}, "Unicode"),
        ({"subject": "a", "metadata": {"a": float("nan")}}, "JSON"),
        ({"subject": "a", "labels": "urgent"}, "labels"),
        ({"subject": "a", "blockedBy": []}, "blocked_by"),
        (["a"], "JSON object"),
    ],
)
def test_bad_input_is_refused_with_its_cause(store, arguments, cause):
    with refused("invalid_arguments", cause):
        store.call("create_task", arguments)
    assert store.list_tasks().total == 0


def test_metadata_nests_to_the_limit_and_no_further(store, opener):
    nested = {"huge": 10**30}
    for _ in range(63):
        nested = {"a": nested}
    task = store.create_task("deep", metadata=nested)
    assert opener().get_task(task.id).metadata == nested
    with refused("invalid_arguments", "64 levels"):
        store.create_task("deeper", metadata={"a": nested})


def test_tasks_nest_to_the_limit_and_no_further(store):
    drafts = [{"key": f"k{n}", "subject": "s", "parent": f"k{n - 1}"} for n in range(1, 64)]
    nested = ids(store.create_tasks([{"key": "k0", "subject": "top"}, *drafts]).tasks)
    with refused("invalid_arguments", "64 levels"):
        store.create_task("deeper", parent=nested[-1])
    with refused("invalid_arguments", "64 levels"):
        store.update_task(nested[0], parent=store.create_task("higher").id)


@pytest.mark.parametrize("kind", LOCAL)
def test_a_full_store_refuses_new_tasks_but_can_be_edited(store, monkeypatch):
    monkeypatch.setattr("graphstore.limits.TASKS", 2)
    a, _ = plan(store, a="", b="")
    with refused("invalid_arguments", "at most 2 tasks"):
        store.create_task("c")
    store.update_task(a, note="still works")


def test_a_write_sent_again_with_its_key_happens_once(store, opener):
    first = store.call("create_task", {"subject": "a"}, key="k")
    assert opener("alice").call("create_task", {"subject": "a"}, key="k") == first
    with refused("task_conflict", "different request"):
        store.call("create_task", {"subject": "b"}, key="k")
    assert opener("bob").call("create_task", {"subject": "a"}, key="k").id != first.id
    assert store.list_tasks().total == 2


def test_a_cycle_in_a_batch_is_told_in_the_callers_keys(store):
    drafts = [{"key": k, "subject": k, "blocked_by": [b]} for k, b in ("xy", "yx")]
    with pytest.raises(TaskError, match=r"[xy] waits for [xy]") as refusal:
        store.create_tasks(drafts)
    assert set(refusal.value.details["cycle"]) == {"x", "y"}


@pytest.mark.parametrize("given", ["1", {"1"}, None])
def test_what_should_be_a_list_is_refused_in_plain_words(store, given):
    with refused("invalid_arguments", "blocked_by: Input should be a list"):
        store.create_task("a", blocked_by=given)
