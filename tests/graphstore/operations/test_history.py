from tests.support.stores import finish, plan, refused


def test_an_event_says_who_changed_what(store, other):
    (a,) = plan(store, a="")
    other.update_task(a, subject="renamed")
    created, renamed = store.get_history().changes
    assert (created.actor, created.operation) == (store.agent, "create_tasks")
    assert created.changes[0].before is None
    assert (renamed.actor, renamed.position) == (other.agent, created.position + 1)
    change = renamed.changes[0]
    assert (change.before["subject"], change.after["subject"]) == ("a", "renamed")
    assert "status" not in change.after
    assert renamed.waited_ms >= 0


def test_history_is_filtered_and_paged(store, other):
    a, b = plan(store, a="", b="")
    for number in range(4):
        store.update_task(a, note=str(number))
    other.claim_task(b)
    other.heartbeat(b)

    def positions(**arguments):
        return [event.position for event in store.get_history(**arguments).changes]

    assert positions(task_id=b) == [1, 6]
    assert positions(actor=store.agent, since=3) == [4, 5]
    assert positions(limit=2, before=5) == [3, 4]
    assert positions(before=0) == []
    assert (store.get_history(limit=2).more, store.get_history().more) == (True, False)


def test_the_graph_can_be_seen_at_any_position(store, other):
    seen = [store.get_graph()]
    a, b = plan(store, a="", b="a")
    seen.append(store.get_graph())
    finish(store, a)
    seen.append(store.get_graph())
    store.delete_task(b)
    seen.append(store.get_graph())
    assert [other.get_graph(view.position) for view in seen] == seen
    with refused("invalid_arguments", "from position 0 to 3"):
        other.get_graph(4)


def test_a_follower_hears_only_what_changed(store, other):
    a, b, c = plan(store, a="", b="a", c="")
    with other.follow() as follower:
        assert follower.snapshot() == store.get_graph()
        finish(store, a)
        update = follower.next(60)
        assert {task.id: task.state for task in update.tasks} == {a: "completed", b: "ready"}
        assert [event.operation for event in update.events] == ["complete_task"]
        store.delete_task(c)
        assert follower.next(60).removed == [c]
        store.list_tasks()
        assert follower.next(0.02) is None
        assert follower.snapshot() == store.get_graph()


def test_a_follower_hears_of_trouble_far_downstream(store, other):
    a, b, c = plan(store, a="", b="a", c="b")
    with other.follow() as follower:
        store.abandon_task(a)
        assert {task.id for task in follower.next(60).tasks if task.stuck} == {b, c}


def test_the_history_of_a_task_holds_its_own_changes_only(store):
    ids = [task.id for task in store.create_tasks([{"subject": str(n)} for n in range(12)]).tasks]
    first, *others = ids
    lookalike = {"changes": [{"id": first, "subject": "0"}]}
    store.update_task(others[-1], metadata=lookalike)
    store.complete_tasks(ids, claim_first=True)
    expected = [
        (event.position, [change for change in event.changes if change.id == first])
        for event in store.get_history().changes
        if event.operation != "update_task"
    ]
    events = store.get_history(task_id=first).changes
    assert [(event.position, event.changes) for event in events] == expected
    assert [len(changes) for _, changes in expected] == [1, 1]
