"""A write returns the position of its own event."""


def test_a_write_returns_the_position_that_undoes_it(store):
    task, position = store.send("create_task", {"subject": "Mine"})
    store.create_task("Later")
    assert [change.id for change in store.undo(position=position).changes] == [task.id]


def test_a_write_that_is_sent_again_returns_its_first_position(store):
    first = store.send("create_task", {"subject": "Once"}, key="key")
    store.create_task("Later")
    again = store.send("create_task", {"subject": "Once"}, key="key")
    assert again.position == first.position == store.get_summary().position - 1


def test_a_claim_that_may_wait_returns_its_position(store):
    store.create_task("Design")
    _, position = store.send("claim_next", {"wait_seconds": 30})
    assert position == store.get_history(operation_name="claim_next").changes[0].position


def test_a_call_that_changes_no_task_has_no_position(store):
    store.complete_task(store.create_task("Design").id, claim_first=True)
    assert store.send("claim_next").position is None
    assert store.send("get_summary").position is None
