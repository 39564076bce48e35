"""Puts tasks where they wait for a person, as an agent or a runner would."""

PATCH = """\
diff --git a/cart.py b/cart.py
index 1111111..2222222 100644
--- a/cart.py
+++ b/cart.py
@@ -1 +1 @@
-total = 0
+total = "<b>1</b>"
"""


def ask(store, task_id, text, **arguments):
    store.claim_task(task_id)
    store.ask_question(task_id, text, **arguments)


def start(store, task_id, **usage):
    """Begin an attempt that has used this much, and return the arguments that name it."""
    started = store.start_run(lease_seconds=600, among=[task_id], worktrees=True)
    own = {"task_id": started.task.id, "attempt": started.attempt, "claim": started.task.claim}
    store.call("append_activity", {"batches": [own | {"usage": usage}]})
    return own


def ask_permission(store, task_id, text):
    claim = start(store, task_id)["claim"]
    store.ask_permission(task_id, text, claim)
    return claim


def submit_for_review(store, task_id, commit="c0ffee" * 7, recorded=True):
    own = start(store, task_id)
    store.record_work(**own, place="/worktree", commit=commit)
    if recorded:
        store.record_changes(**own, commit=commit, files=[("cart.py", 1, 1)], patch=PATCH)
    store.finish_run(**own, outcome="review", result="Fixed the total.", reason="It has passed.")


def item(page, task_id):
    """A task's row in an inbox."""
    return page.locator(f'.attention-item[data-task="{task_id}"]')
