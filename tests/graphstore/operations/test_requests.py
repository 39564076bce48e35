"""Waiting for a person: questions, reviews, unmerged work, and reopening."""

import pytest

from tests.support.stores import LAYOUTS, Folder, finish, ids, plan, refused, states


@pytest.fixture
def person(opener):
    return opener("bob")


def ask(store, task_id, text="Which database?", **arguments):
    store.claim_task(task_id)
    return store.ask_question(task_id, text, **arguments)


def test_a_question_holds_its_task_until_someone_else_answers(store, person, opener):
    a, b = plan(store, a="", b="a")
    asked = ask(store, a, choices=["SQLite", "PostgreSQL"])
    assert (asked.status, asked.state, asked.owner) == ("pending", "held", None)

    restarted = opener("carol")
    request = restarted.get_task(a).request
    assert (request.kind, request.text) == ("question", "Which database?")
    assert (request.asked_by, request.choices) == (store.agent, ("SQLite", "PostgreSQL"))
    assert restarted.claim_next().reason == "stuck"
    assert restarted.get_summary().counts.questions == 1
    assert ids(restarted.list_tasks("requests").tasks) == [a]
    assert [cause.kind for cause in restarted.explain_task(b).root_causes] == ["request"]
    with refused("task_blocked", "Waits for an answer"):
        restarted.claim_task(a, force=True)
    with refused("task_invalid_state", "open question"):
        restarted.complete_task(a, claim_first=True, force=True)
    with refused("task_owner_mismatch", "own request"):
        store.answer_request(a, "SQLite")

    person.answer_request(a, "PostgreSQL")
    with refused("task_invalid_state", "no open question"):
        person.answer_request(a, "PostgreSQL")
    (note,) = restarted.claim_next().task.notes
    assert note.text == f"Question from {store.agent}: Which database?\n\nAnswer: PostgreSQL"
    assert restarted.get_summary().counts.questions == 0


def test_only_the_holder_asks(store, person):
    (a,) = plan(store, a="")
    with refused("task_invalid_state", "Claim it first"):
        store.ask_question(a, "Why?")
    store.claim_task(a)
    with refused("task_owner_mismatch"):
        person.ask_question(a, "Why?")
    with refused("invalid_arguments"):
        store.ask_question(a, "  ")


def test_an_answer_is_undone_as_one(store, person):
    (a,) = plan(store, a="")
    request = ask(store, a).request
    person.answer_request(a, "SQLite")
    person.undo()
    task = store.get_task(a)
    assert (task.request, task.notes, task.state) == (request, (), "held")


def test_a_decision_does_not_land_on_a_later_request(store, person):
    (a,) = plan(store, a="")
    seen = ask(store, a).version
    person.answer_request(a, "SQLite", version=seen)
    ask(store, a, "May I drop the old tables?")
    with refused("task_conflict"):
        person.answer_request(a, "SQLite", version=seen)
    with refused("task_conflict"):
        person.approve_work(a, version=seen)


def test_a_runners_task_with_a_question_is_neither_stale_nor_taken(store, person):
    (a,) = plan(store, a="")
    token = store.start_run(lease_seconds=0.001).task.claim
    store.ask_question(a, "Which database?", claim=token)
    task = person.get_task(a)
    assert (task.status, task.stale) == ("in_progress", False)
    assert person.claim_next().task is None


def test_abandoning_a_task_ends_its_request(store, person):
    (a,) = plan(store, a="")
    ask(store, a)
    assert person.abandon_task(a).request is None
    assert person.retry_task(a).state == "ready"


@pytest.mark.parametrize("kind", LAYOUTS[1:])
def test_other_programs_are_kept_off_a_task_that_waits_and_their_word_wins(kind, store):
    (a,) = plan(store, a="")
    ask(store, a)
    folder = Folder(store.location, kind)
    assert folder.read(a)["status"] == "in_progress"
    folder.edit(a, status="completed")
    task = store.get_task(a)
    assert (task.state, task.request) == ("completed", None)


def test_a_retry_keeps_why_the_task_failed_until_it_is_completed(store):
    a, b, c = plan(store, a="", b="", c="")
    for task_id in (a, b):
        store.claim_task(task_id)
        store.fail_task(task_id, "The build broke")
    with refused("task_invalid_state"):
        store.retry_tasks([a, c])
    assert states(store, a, b) == ["failed", "failed"]
    assert ids(store.retry_tasks().tasks) == sorted([a, b], key=lambda i: (len(i), i))
    assert store.claim_task(a).failure == "The build broke"
    assert store.complete_task(a).task.failure is None


def test_reopening_blocks_what_has_not_started_and_names_what_has(store):
    a, b, c = plan(store, a="", b="a", c="a")
    finish(store, a)
    store.claim_task(b)
    reopened = store.reopen_task(a, "The index is missing")
    assert ids(reopened.started) == [b]
    assert states(store, a, b, c) == ["ready", "in_progress", "blocked"]
    assert reopened.task.completed_at is None
    assert reopened.task.notes[0].text == "Reopened: The index is missing"
    with refused("task_invalid_state", "not completed"):
        store.reopen_task(a)
