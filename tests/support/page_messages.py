"""Checks what the page tells a person against what the store's history says."""

import re
from itertools import pairwise

from graphstore.display.states import STATES

# What must be so of each task, once the page has said this of it.
OUTCOMES = {
    "Claimed": lambda task, user: (task.state, task.owner) == ("in_progress", user),
    "Completed": lambda task, _: task.state == "completed",
    "Released": lambda task, _: task.status == "pending" and not task.owner,
    "Failed": lambda task, _: task.state == "failed",
    "Reopened": lambda task, _: task.status == "pending",
    "Asked about": lambda task, user: task.request.asked_by == user,
    "Held": lambda task, _: task.hold and task.status == "pending",
    "Lifted the hold on": lambda task, _: not task.hold,
    "Abandoned": lambda task, _: task.state == "abandoned",
    "Deleted": lambda task, _: task is None,
    "Set the priority of": lambda task, _: task.priority == 0,
    "Moved": lambda task, _: task.status == "pending",
    "Saved": lambda task, _: task.subject.startswith("Typed"),
}

NAMED = r"#(\d+)(?: “[^”]*”)?"

# What must have been so of the named task, at some moment of the gesture that was refused.
REASONS = {
    rf"{NAMED} cannot start yet": lambda task: task.state in ("blocked", "held"),
    rf"{NAMED} is in progress, with (\S+)\.": lambda task, owner: task.owner == owner,
    rf"{NAMED}(?:, #\d+)* belongs? to (\S+)\.": lambda task, owner: task.owner == owner,
    rf"apply to {NAMED}, which is ([\w ]+)\.": lambda task, word: (
        STATES[task.state].word.lower() == word
    ),
    r"^Task (\d+) is (\w+)\.": lambda task, said: task.status == said,
    rf"To block {NAMED}, make it wait": lambda task: task.state != "blocked",
    rf"^It waits for {NAMED}": lambda task: task.state != "completed",
}
NAMING_NO_TASK = ("does not apply to this selection", "Nothing to undo", "Your draft is kept")


class MessageChecker:
    """Takes one gesture at a time, with the messages that it brought."""

    def __init__(self, store, user):
        self.store, self.user = store, user
        self.summaries = {}  # By position, what the page called each of its changes.

    def check(self, messages, sent, since):
        """`sent` is the last write's arguments, and `since` the position before the gesture."""
        history = self.store.get_history(since=since, actor=self.user)
        assert len(history.changes) <= 1, "One gesture made several changes."
        if history.changes:
            (message,) = (message for message in messages if not message.endswith("…"))
            self._check_change(message, sent, *history.changes)
            return
        for message in messages:
            self._check_refusal(message, sent, range(since, history.position + 1))

    def _task(self, task_id, position):
        tasks = self.store.get_graph(position=position).tasks
        return next((task for task in tasks if task.id == task_id), None)

    def _check_change(self, message, sent, event):
        summary = self.summaries[event.position] = message.partition(".")[0]
        if undone := summary.partition("Undone: ")[2]:
            assert [self.summaries[position] for position in event.undoes] == [undone]
        elif summary == "Created a task":
            assert self._task(event.changes[0].id, event.position - 1) is None
            assert event.changes[0].subject == sent["subject"]
        elif summary == f"Added a note to #{sent.get('task_id')}":
            assert event.changes[0].after["notes"][-1]["text"] == sent["note"]
        elif edge := re.fullmatch(r"#(\d+) (now|no longer) waits for #(\d+)", summary):
            waits = edge[3] in self._task(edge[1], event.position).blocked_by
            assert waits == (edge[2] == "now")
        else:
            verb, named = re.fullmatch(r"(.+?) (#\d+|\d+ tasks)", summary).groups()
            ids = [step["task_id"] for step in sent.get("steps", [sent])]
            assert named == (f"{len(ids)} tasks" if ids[1:] else f"#{ids[0]}")
            for task_id in ids:
                assert OUTCOMES[verb](self._task(task_id, event.position), self.user), task_id

    def _check_refusal(self, message, sent, positions):
        if message.startswith(("Nothing changed", "This would be a cycle")):
            assert sent
            return
        if message.startswith("That cannot be undone"):
            task_id = re.search(r"task (\d+)", message)[1]
            assert self.store.get_history(task_id, since=sent["position"]).changes
            return
        if gone := re.match(r"#(\d+) no longer exists", message):
            assert self._task(gone[1], positions[-1]) is None
            return
        if message.startswith("That would close a cycle"):
            _, *chain = re.findall(r"#(\d+)", message)
            for one, blocker in pairwise(chain):
                assert blocker in self._task(one, positions[-1]).blocked_by
            return
        found = [(re.search(pattern, message), holds) for pattern, holds in REASONS.items()]
        claims = [(match.groups(), holds) for match, holds in found if match]
        assert claims or any(words in message for words in NAMING_NO_TASK), (
            "No change or reason fits."
        )
        for (task_id, *said), holds in claims:
            tasks = [self._task(task_id, position) for position in positions]
            assert any(holds(task, *said) for task in tasks if task)
