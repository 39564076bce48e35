import time

from tests.support.stores import finish, ids, plan, refused


def test_pages_cover_every_task_once_while_the_store_changes(store):
    made = ids(store.create_tasks([{"subject": f"t{n}"} for n in range(12)]).tasks)
    page = store.list_tasks(limit=5)
    assert (len(page.tasks), page.total) == (5, 12)
    seen = ids(page.tasks)
    store.delete_task(page.next_cursor)
    while page.next_cursor:
        page = store.list_tasks(limit=5, cursor=page.next_cursor)
        seen += ids(page.tasks)
    assert seen == sorted(made, key=lambda task_id: (len(task_id), task_id))


def test_filters_combine(store, other):
    login = store.create_task("Fix Login", "for STRASSE users", labels=["ui"], phase="one").id
    logout = store.create_task("Fix logout", labels=["api"], blocked_by=[login]).id
    other.claim_task(login)
    for arguments, expected in [
        ({"state": "in_progress", "owner": other.agent, "label": "ui", "phase": "one"}, [login]),
        ({"search": "straße fix"}, [login]),
        ({"state": "pending"}, [logout]),
        ({"state": "unfinished", "label": "api"}, [logout]),
        ({"owner": store.agent}, []),
    ]:
        assert ids(store.list_tasks(**arguments).tasks) == expected


def test_a_listing_says_when_it_cuts_text(store):
    long, short = store.create_task("long", "x" * 5000), store.create_task("short", "y")
    listed = {task.id: task for task in store.list_tasks().tasks}
    assert (listed[long.id].clipped, listed[short.id].clipped) == (True, False)
    assert len(listed[long.id].description) < 500
    assert store.get_task(long.id).description == "x" * 5000


def test_a_result_cannot_change_the_store(store):
    metadata = {"list": [1]}
    task = store.create_task("a", metadata=metadata)
    metadata["list"].append(2)
    task.metadata["list"].append(3)
    assert store.get_task(task.id).metadata == {"list": [1]}


def test_an_implied_edge_is_kept(store):
    f, e, d = plan(store, f="", e="f", d="e f")
    assert {wait.task_id for wait in store.explain_task(d).waits} == {e, f}
    assert store.get_summary().counts.edges == 3


def test_an_explanation_reaches_the_root_causes(store, other):
    failed, busy, held, middle, target, after = plan(
        store, failed="", busy="", held="", middle="failed busy", target="middle held", end="target"
    )
    store.claim_task(failed)
    store.fail_task(failed)
    other.claim_task(busy)
    store.update_task(held, hold="legal")
    explained = store.explain_task(target)
    causes = {(cause.kind, cause.task_id) for cause in explained.root_causes}
    assert causes == {("failed", failed), ("in_progress", busy), ("hold", held)}
    assert set(explained.upstream) == {failed, busy, held, middle}
    assert explained.downstream == explained.frees == [after]
    assert explained.task.stuck
    assert store.get_task(after).state == "blocked"


def test_an_explanation_names_parents_and_children(store):
    gate, parent = plan(store, gate="", parent="gate")
    child = store.create_task("child", parent=parent).id
    kinds = {
        task_id: [(wait.kind, wait.task_id) for wait in store.explain_task(task_id).waits]
        for task_id in (parent, child)
    }
    assert kinds == {parent: [("blocker", gate), ("child", child)], child: [("inherited", gate)]}


def test_the_plan_orders_the_unfinished_work(store):
    done, a, b, c, d, alone = plan(store, done="", a="done", b="a", c="a", d="b", alone="")
    finish(store, done)
    planned = store.get_plan()
    assert [set(wave) for wave in planned.waves] == [{a, alone}, {b, c}, {d}]
    assert planned.order == [task_id for wave in planned.waves for task_id in wave]
    assert planned.critical_path == [a, b, d]
    assert [(neck.id, neck.holds_up) for neck in planned.bottlenecks] == [(a, 3)]
    assert planned.forecast.seconds is None


def test_the_forecast_follows_recorded_durations(store):
    first, *_ = plan(store, first="", a="", b="", c="", d="a")
    store.claim_task(first)
    time.sleep(0.01)
    done = store.complete_task(first).task
    took = done.completed_at - done.started_at
    forecasts = [store.get_plan(agents=agents).forecast.seconds for agents in (1, 2, 9)]
    assert forecasts == [4 * took / 1000, 2 * took / 1000, 2 * took / 1000]


def test_the_summary_counts_each_state(store, other):
    done, busy, failed, *_ = plan(store, done="", busy="", failed="", stuck="failed", free="done")
    finish(store, done)
    other.claim_task(busy)
    store.claim_task(failed)
    store.fail_task(failed)
    summary = other.get_summary()
    counts = summary.counts
    assert (counts.total, counts.pending, counts.ready, counts.blocked) == (5, 2, 1, 1)
    assert (counts.completed, counts.in_progress, counts.failed, counts.stuck) == (1, 1, 1, 1)
    assert (summary.working, summary.problems) == ([other.agent], [])


def test_an_unknown_operation_lists_the_real_ones(store):
    with refused("invalid_arguments", "claim_next"):
        store.call("claim")
