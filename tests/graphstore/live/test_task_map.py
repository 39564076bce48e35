import graphstore
from graphstore.live.task_map import TaskMap
from tests.support.folders import write_claude_task


def test_it_equals_a_new_snapshot_after_each_kind_of_change(tmp_path):
    write_claude_task(tmp_path, 1, status="completed")
    write_claude_task(tmp_path, 2, blocked_by=[1])
    with graphstore.open(tmp_path) as store, store.follow(record=True) as follower:
        view = follower.snapshot()
        copy = TaskMap(view.tasks, view.gone)

        def follow_until(tasks, gone):
            while (sorted(copy.tasks), sorted(copy.gone)) != (tasks, gone):
                copy.apply(follower.next(timeout=60))
            view = follower.snapshot()
            assert [copy.get(task_id) for task_id in tasks + gone] == view.tasks + view.gone

        store.create_task("New", description="Only updates carry this.")
        follow_until(["1", "2", "3"], [])
        (tmp_path / "1.json").unlink()
        follow_until(["2", "3"], ["1"])
        store.delete_task(3)
        follow_until(["2"], ["1"])
        write_claude_task(tmp_path, 1)
        follow_until(["1", "2"], [])
        assert copy.get("3") is None
