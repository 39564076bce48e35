"""The task list sorts ids as every other interface does."""

from tests.support.admin import TASKS
from tests.support.folders import write_task


def test_the_numbers_in_ids_sort_by_value(admin, served, name):
    ids = ["T2.9", "T2.10", "T9", "T9b", "T10"]
    for task_id in ids:
        write_task(served.folder, task_id, task_id)
    listed = admin.get(TASKS, store=name, o="1").rows().values()
    assert [subject for subject in listed if subject in ids] == ids
