"""1, 1.0 and true are three values in JSON, though Python finds them equal."""

from itertools import pairwise

import pytest

from tests.support.stores import refused

VALUES = [1, True, 1.0, 1, [{"n": 0}], [{"n": False}]]


def stored(store, task_id):
    return repr(store.get_task(task_id).metadata["k"])


def test_a_change_of_type_is_written_recorded_and_undone(store, other, opener):
    task = store.create_task("a", metadata={"k": VALUES[0]})
    for value in VALUES[1:]:
        store.update_task(task.id, metadata={"k": value})
        assert stored(other, task.id) == stored(opener(), task.id) == repr(value)
    assert store.update_task(task.id, metadata={"k": VALUES[-1]}).version == len(VALUES)
    for value in reversed(VALUES[:-1]):
        store.undo()
        assert stored(other, task.id) == repr(value)


def test_a_change_of_type_stops_an_undo_and_is_restored(store, other):
    task = store.create_task("a")
    store.update_task(task.id, metadata={"k": 1})
    point = other.snapshot()
    other.update_task(task.id, metadata={"k": True})
    with refused("task_conflict", "metadata"):
        store.undo()
    assert store.restore(point.name).changed == [task.id]
    assert stored(other, task.id) == "1"


@pytest.mark.parametrize("kind", ["taskweb", "claude", "learn"])  # tutorial allows neither key
@pytest.mark.parametrize("key", ["metadata", "unknown"])
def test_another_programs_change_of_type_survives_a_rewrite(store, folder, opener, key):
    task = store.create_task("a")
    folder.edit(task.id, **{key: {"k": VALUES[0]}})
    for was, value in pairwise(VALUES):
        opener().update_task(task.id, subject=f"was {was}")
        folder.edit(task.id, **{key: {"k": value}})
        opener().update_task(task.id, subject="rewritten")
        assert repr(folder.read(task.id)[key]["k"]) == repr(value)


def test_a_stored_null_stays_until_it_is_named(store):
    task = store.create_task("a", metadata={"k": None})
    assert store.update_task(task.id, metadata={"n": 1}).metadata == {"k": None, "n": 1}
    assert store.update_task(task.id, metadata={"k": None}).metadata == {"n": 1}


@pytest.mark.parametrize("kind", ["taskweb"])
def test_importing_a_plan_again_applies_a_change_of_type(store, fresh_store):
    task = store.create_task("a")
    with fresh_store() as opener:
        copy = opener()
        for value in VALUES:
            store.update_task(task.id, metadata={"k": value})
            copy.import_tasks(content=store.export_tasks(format="json").content, name="plan.json")
            assert stored(copy, task.id) == repr(value)


def test_a_number_too_large_for_json_is_refused(store):
    with refused("invalid_arguments", "too large"):
        store.create_task("a", metadata={"n": 10**5000})
