import graphstore
from graphstore.task import Task
from graphstore.task_versions import merge_items, merge_keys, with_ids
from tests.support.repositories import Repository
from tests.support.stores import Folder


def test_each_side_adds_and_removes_its_own_items():
    assert merge_items("abc", "bcd", "ace") == ("c", "d", "e")
    assert merge_items("a", "ab", "ab") == ("a", "b")


def test_a_key_that_both_sides_changed_keeps_our_value_and_is_named():
    base = {"both": 0, "ours": 0, "theirs": 0, "removed": 0, "typed": 1}
    ours = base | {"both": 1, "ours": 1}
    theirs = {"both": 2, "ours": 0, "theirs": 2, "typed": True, "null": None}
    merged, conflicts = merge_keys(base, ours, theirs)
    assert merged == {"both": 1, "ours": 1, "theirs": 2, "typed": True, "null": None}
    assert merged["typed"] is True
    assert conflicts == ["both"]


def test_with_no_base_any_difference_is_a_conflict():
    assert merge_keys(None, {"a": 1, "b": 1}, {"a": 1, "b": 2}) == ({"a": 1, "b": 1}, ["b"])


def test_links_from_before_keep_their_meaning_when_ids_change():
    before = Task("3", "c", blocked_by=("1",))
    task = Task("3", "c", blocked_by=("1", "2"), parent="1")
    renamed = with_ids(task, {"1": "7", "2": "8"}, except_in=before)
    assert (renamed.blocked_by, renamed.parent) == (("1", "8"), "7")


def test_a_task_that_a_restore_renumbers_keeps_its_history(tmp_path):
    repository = Repository(tmp_path / "shop")
    with repository.open() as store:
        store.create_task("lost")
    repository.wipe()
    graphstore.init(repository.place)
    newcomer = {"id": 1, "subject": "new", "status": "pending", "createdAt": "2020-01-01"}
    Folder(repository.folder, "taskweb").write(newcomer)
    with repository.open() as store:
        store.update_task("1", note="before the restore")
        new_id = store.restore("latest").renumbered["1"]
        operations = [event.operation for event in store.get_history(task_id=new_id).changes]
        assert "update_task" in operations
        assert "create_task" not in operations
