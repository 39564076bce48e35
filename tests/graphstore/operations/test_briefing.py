"""What a claim, and the prompt that is made from it, tell an agent."""

import msgspec
import pytest

from graphstore.runner import prompt

pytestmark = pytest.mark.parametrize("kind", ["taskweb"])


def test_a_child_is_told_what_it_is_a_part_of(store):
    epic = store.create_task("Checkout", description="Cards only, no invoices.")
    story = store.create_task("Payment", description="Use the sandbox.", parent=epic.id)
    store.create_task("Form", parent=story.id)
    task = store.claim_next().task
    assert [(a.subject, a.description) for a in task.ancestors] == [
        ("Checkout", "Cards only, no invoices."),
        ("Payment", "Use the sandbox."),
    ]
    assert (task.clipped, task.notice) == (False, None)
    text = prompt.render(None, task)
    assert text.index("Cards only") < text.index("Use the sandbox") < text.index("taskweb ask 3")


def test_a_claim_on_hundreds_of_long_results_is_bounded_and_says_what_is_cut(store):
    parent = store.create_task("Epic")
    drafts = [{"subject": f"Part {n}", "parent": parent.id} for n in range(300)]
    for number, child in enumerate(store.create_tasks(drafts).tasks):
        store.complete_task(child.id, "x" * 4000 if number else "short", claim_first=True)
    task = store.claim_next().task
    text = prompt.render(None, task)
    assert max(len(text), len(msgspec.json.encode(task))) < 70_000
    assert task.inputs[0].result == "short"
    assert task.inputs[1].result.endswith("more characters were cut]")
    assert "the results of 200 more" in text
    assert "taskweb show ID" in text
    assert "taskweb show ID" in prompt.render("{{inputs}}", task)


def test_the_newest_notes_are_kept(store):
    task = store.create_task("Long-lived")
    for number in range(60):
        store.update_task(task.id, note=f"{number} {'x' * 1000}")
    claimed = store.claim_task(task.id)
    assert claimed.notes[-1].text.startswith("59 ")
    assert f"its oldest {60 - len(claimed.notes)} of 60 notes" in claimed.notice
    assert len(store.get_task(task.id).notes) == 60


def test_an_answer_reaches_an_agent_whose_template_has_no_notes(store):
    task = store.create_task("Store the orders")
    store.update_task(task.id, note="An ordinary note")
    assert prompt.render("{{subject}}", store.claim_task(task.id)) == "Store the orders"
    store.ask_question(task.id, "Which database?")
    store.acting_as("bob").answer_request(task.id, "PostgreSQL")
    text = prompt.render("{{subject}}", store.claim_task(task.id))
    assert "Which database?\n\nAnswer: PostgreSQL" in text
    assert "ordinary" not in text
