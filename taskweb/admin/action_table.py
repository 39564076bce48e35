"""The actions that the task list and a task's own page offer."""

from django import forms

from graphstore.graph.explain import name_ids
from graphstore.operations.batch import BatchOutcome
from graphstore.operations.claims import RETRIABLE
from graphstore.results import TaskView
from taskweb.admin.actions import Action
from taskweb.admin.fields import ProseField


def _no_hold(task: TaskView) -> str | None:
    """The store would say nothing."""
    why = f" {task.why}" if task.state == "held" else ""
    return None if task.hold else f"Task {task.id} has no hold to lift.{why}"


def _nothing_to_retry(task: TaskView) -> str | None:
    """The store would refuse the whole selection."""
    status = task.status.replace("_", " ")
    return None if task.status in RETRIABLE else f"Task {task.id} is {status}, and needs no retry."


def _started_dependants(done: BatchOutcome) -> str | None:
    started = name_ids([task.id for task in done.started]) if done.started else None
    reopened = f"task {done.tasks[0].id}" if len(done.tasks) == 1 else "the reopened tasks"
    return started and f"These have already built on {reopened}: {started}."


ACTIONS = {
    action.name: action
    for action in (
        Action(
            "complete",
            "Complete",
            "Completed",
            "complete_tasks",
            {"claim_first": True},
        ),
        Action(
            "ask",
            "Ask",
            "Asked about",
            "ask_question",
            asks=("text", ProseField(rows=4, label="Question")),
            warning="You give up a task that you hold, until someone else has answered.",
            preposition="about",
        ),
        Action(
            "answer",
            "Answer",
            "Answered",
            "answer_request",
            asks=("text", ProseField(rows=4, label="Answer")),
            decides=True,
        ),
        Action(
            "approve",
            "Approve",
            "Approved",
            "approve_work",
            warning="A runner checks and merges the work. A task with none is completed at once.",
            decides=True,
        ),
        Action(
            "send_back",
            "Send back",
            "Sent back",
            "request_changes",
            asks=("text", ProseField(rows=4, label="What should change")),
            decides=True,
        ),
        Action("release", "Release", "Released", "release_task"),
        Action("retry", "Retry", "Retried", "retry_tasks", objection=_nothing_to_retry),
        Action(
            "reopen",
            "Reopen",
            "Reopened",
            "reopen_task",
            asks=("reason", ProseField(rows=4, required=False, label="What is still to do")),
            remark=_started_dependants,
        ),
        Action(
            "hold",
            "Hold",
            "Held",
            "hold_task",
            asks=("reason", forms.CharField()),
            warning="A task that is running, or has failed, is taken back and then held.",
        ),
        Action(
            "resume",
            "Resume",
            "Lifted the hold on",
            "update_task",
            {"hold": None},
            objection=_no_hold,
        ),
        Action(
            "abandon",
            "Abandon",
            "Abandoned",
            "abandon_task",
            asks=("reason", forms.CharField(required=False)),
            warning="Their dependants stay blocked until you retry these or remove the links.",
        ),
        Action("archive", "Archive", "Archived", "archive"),
        Action(
            "delete_selected",
            "Delete",
            "Deleted",
            "delete_task",
            warning="Their files and links are removed. The history can undo this.",
        ),
    )
}
