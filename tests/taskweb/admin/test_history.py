"""The history page, under a filter."""


def test_an_event_is_shown_as_undone_although_the_filter_hides_the_undo(admin, store, name):
    _, position = store.acting_as("carol").send("update_task", {"task_id": 2, "priority": 0})
    assert "undone" not in admin.get("/admin/history/", store=name, actor="carol").text
    store.undo(position=position)
    assert "undone" in admin.get("/admin/history/", store=name, actor="carol").text
