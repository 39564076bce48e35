"""The page's modules say what the core says, while random plans with parents are worked on."""

import json
import random
import subprocess
import uuid
from contextlib import suppress
from pathlib import Path
from typing import get_args

import pytest

import graphstore
from graphstore.display.allowed_actions import PRECONDITIONS, allows
from graphstore.display.states import STATES
from graphstore.task import Look, id_order
from taskweb.cli.rows import STATE_STYLES
from taskweb.live import messages
from tests.support.programs import require

ROOT = Path(__file__).parents[1]
USER = "ada"
SEARCHES = ["TASK 1", "#3", "ÉCLAIR", "legal", "bricks", "ada api", "which"]
ACTIONS = {
    "claim": lambda store, i: store.claim_task(i),
    "complete": lambda store, i: store.complete_task(i, claim_first=True),
    "release": lambda store, i: store.release_task(i),
    "fail": lambda store, i: store.fail_task(i, "No bricks"),
    "retry": lambda store, i: store.retry_task(i),
    "ask": lambda store, i: store.ask_question(i, "Which?"),
    "answer": lambda store, i: store.acting_as("bob").answer_request(i, "Which you like"),
    "reopen": lambda store, i: store.reopen_task(i),
    "hold": lambda store, i: store.hold_task(i, "Legal", force=True),
    "resume": lambda store, i: store.update_task(i, hold=""),
    "abandon": lambda store, i: store.abandon_task(i),
}


def write_plan(folder, dice):
    """Files may say what no operation would, such as a completed parent with open blockers."""
    for number in range(1, 15):
        earlier = range(1, number)
        task = {
            "id": number,
            "subject": f"Task {number}",
            "description": dice.choice(["", "An éclair"]),
            "labels": dice.choice([[], ["api"]]),
            "status": dice.choice(["pending"] * 4 + ["completed", "abandoned", "failed"]),
            "blockedBy": dice.sample(earlier, min(dice.randrange(3), len(earlier))),
        }
        if number > 5 and dice.random() < 0.7:
            task["parent"] = dice.randrange(number - 3, number)
        (folder / f"task_{number}.json").write_text(json.dumps(task))


def change_something(store, dice):
    tasks = store.list_tasks().tasks
    task, other = dice.sample(tasks, 2)
    if dice.random() < 0.6:
        offered = [action for action in ACTIONS if allows(task, action, USER)]
        ACTIONS[dice.choice(offered)](store, task.id)  # What is offered is not refused.
        return
    edits = [
        lambda: store.update_task(task.id, add_blocked_by=[other.id]),
        lambda: store.update_task(task.id, remove_blocked_by=task.blocked_by[:1]),
        lambda: store.update_task(task.id, parent=other.id),
        lambda: store.update_task(task.id, parent=""),
        lambda: store.delete_task(task.id),
    ]
    with suppress(graphstore.TaskError):  # It would make a cycle, say.
        dice.choice(edits)()


def answer_as_the_core(store):
    found = {text: {task.id for task in store.list_tasks(search=text).tasks} for text in SEARCHES}
    inbox = {item.task.id for item in store.get_status(limit=100).inbox.items}

    def describe(task):
        explanation = store.explain_task(task.id)
        return {
            "upstream": sorted(explanation.upstream),
            "downstream": sorted(explanation.downstream),
            "look": task.look,
            "in_inbox": task.id in inbox,
            "actions": [action for action in PRECONDITIONS if allows(task, action, USER)],
            "found_by": [text for text in SEARCHES if task.id in found[text]],
        }

    tasks = store.list_tasks().tasks
    blocked = sum(task.state == "blocked" for task in tasks)
    return {
        "tasks": {task.id: describe(task) for task in tasks},
        "blocked_percent": int(100 * blocked / len(tasks) + 0.5),
    }


def answer_as_the_page(sent):
    command = [require("node", "nodejs"), ROOT / "tests/js/answer-as-the-page.js"]
    given = json.dumps({"messages": sent, "user": USER, "searches": SEARCHES})
    return json.loads(subprocess.check_output(command, input=given, text=True))


@pytest.mark.parametrize("seed", range(12))
def test_the_page_agrees_on_waits_states_actions_and_search(tmp_path, seed):
    dice, folder = random.Random(seed), Path(graphstore.init(tmp_path))
    write_plan(folder, dice)
    with graphstore.open(folder, agent=USER) as store, store.follow() as follower:
        sent = [json.loads(part) for part in messages.snapshot(0, follower.snapshot())]
        expected = [answer_as_the_core(store)]
        for _ in range(25):
            change_something(store, dice)
            if update := follower.next(timeout=0):
                sent.append(json.loads(messages.change(0, update, [], ())))
                expected.append(answer_as_the_core(store))

    assert len(sent) > 10
    for page, core in zip(answer_as_the_page(sent), expected, strict=True):
        for task_id, task in page["tasks"].items():
            # The page lacks long text, and asks the store for the tasks that match only in that.
            found = set(core["tasks"][task_id]["found_by"])
            assert found - {"ÉCLAIR", "which"} <= set(task["found_by"]) <= found
            task["found_by"] = core["tasks"][task_id]["found_by"]
        assert page == core


def test_every_state_has_a_word_a_mark_and_a_colour():
    """`npm run typecheck` sees to its icon."""
    tokens = (ROOT / "static/css/tokens.css").read_text()
    assert set(get_args(Look)) == set(STATES) == set(STATE_STYLES)
    for look in STATES:
        assert f"--state-{look}:" in tokens
        assert f'[data-look="{look}"]' in tokens


def test_the_page_sorts_ids_as_the_core_does():
    dice = random.Random(0)
    ids = ["2", "10", "2.9", "2.10", "T9b", "T10", "task-7", "007"]
    ids += [str(uuid.UUID(int=dice.getrandbits(128))) for _ in range(40)]
    script = f"""
        import {{ idOrder }} from "./static/js/model/core-rules.js";
        console.log(JSON.stringify({json.dumps(ids)}.map(idOrder)));
    """
    command = [require("node", "nodejs"), "--input-type=module", "--eval", script]
    assert json.loads(subprocess.check_output(command, cwd=ROOT)) == list(map(id_order, ids))
