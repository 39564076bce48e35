"""Conversations and costs, on every kind of store."""

import time

import pytest

import graphstore
from graphstore.records import conversations, usage
from graphstore.records.conversations import join
from graphstore.records.usage import Spend
from tests.support.attempts import Run, entry
from tests.support.stores import refused


def test_chunks_are_joined_and_a_tool_call_is_replaced(store):
    run = Run(store)
    position = store.get_graph().position
    run.add(entry("1", text="Hel"), entry("2", "tool", title="Edit", outcome="pending"))
    first = store.read_activity(run.id)
    done = entry("2", "tool", "ok", title="Edit a.py", outcome="completed")
    run.add(entry("1", text="lo é"), done)

    whole = store.read_activity(run.id)
    assert whole.entries == [entry("1", text="Hello é"), done]
    assert (whole.running, whole.offset) == (True, run.offset)
    rest = store.read_activity(run.id, offset=first.offset)
    assert join(first.entries + rest.entries) == whole.entries
    assert store.get_graph().position == position


def test_a_repeated_batch_adds_nothing_and_a_wrong_token_spoils_no_other(store):
    run = Run(store)
    batch = run.own | {"entries": [entry("1", text="once")]}
    offsets = store.append_activity([batch, batch | {"claim": "guess"}, batch]).offsets
    assert offsets == [offsets[0], None, offsets[0]]
    assert store.read_activity(run.id).entries == [entry("1", text="once")]


def test_a_long_conversation_keeps_both_ends(store):
    run, text = Run(store), "x" * 30_000
    for number in range(0, 100, 4):
        batch, offset = [entry(str(n), text=text) for n in range(number, number + 4)], run.offset
        run.add(*batch)
        run.add(*batch, offset=offset)
    pages = [store.read_activity(run.id)]
    while pages[-1].more:
        pages.append(store.read_activity(run.id, offset=pages[-1].offset))

    entries = [found for page in pages for found in page.entries]
    numbers = [int(found.id) for found in entries]
    assert {found.text for found in entries} == {text}
    assert numbers == sorted(set(numbers))
    assert (numbers[0], numbers[-1], pages[-1].offset) == (0, 99, run.offset)
    kept = run.offset - sum(page.omitted for page in pages)
    assert conversations.HEAD_BYTES < kept < conversations.HEAD_BYTES + 500_000


@pytest.mark.parametrize(
    ("batch", "cause"),
    [
        ({"task_id": "../x"}, "not a task id"),
        ({"entries": [{"id": "1", "kind": "shell", "time": 1}]}, "kind"),
        ({"entries": [entry("1", text="x" * 32_001)]}, "32000"),
        ({"entries": [entry("1", text="\ud800")]}, "surrogate"),
        ({"usage": {"cost_usd": -1}}, "cost_usd"),
        ({"usage": {"price": 1}}, "price"),
    ],
)
def test_a_bad_batch_is_refused_with_its_cause(store, batch, cause):
    run = Run(store)
    with refused("invalid_arguments", cause):
        store.append_activity([run.own | batch])


def test_an_attempt_keeps_its_cost_and_conversation_however_it_ends(store):
    run = Run(store)
    run.spend(cost_usd=0.5, tokens=100, agent_name="claude", conversation_id="c1")
    assert store.finish_run(**run.own, outcome="failed").cost_usd == 0.5
    run.spend(cost_usd=0.75, tokens=100, agent_name="claude", conversation_id="c1")
    run.start(retry=run.id)

    assert run.assignment.previous.conversation_id == "c1"
    first, second = store.list_attempts(run.id).attempts
    assert (first.outcome, first.cost_usd, first.tokens) == ("failed", 0.75, 100)
    assert (second.cost_usd, second.tokens) == (None, None)


def test_totals_count_each_attempt_once_and_never_take_unknown_for_zero(store):
    assert store.get_costs().total == Spend(None, None, 0, 0)
    plain = Run(store)
    plain.spend()
    assert store.get_costs().total == Spend(None, None, 1, 1)
    cheap, dear = Run(store), Run(store)
    cheap.spend(cost_usd=0.1, tokens=10, agent_name="codex")
    dear.spend(cost_usd=1, tokens=100, agent_name="claude")
    time.sleep(0.02)
    since = store.create_task("The store's clock").created_at
    time.sleep(0.02)
    dear.spend(cost_usd=3, tokens=150, agent_name="claude")

    costs = store.get_costs(limit=2)
    assert costs.total == Spend(3.1, 160, 3, 1)
    by_agent = [(row.agent_name, row.cost_usd) for row in costs.by_agent]
    assert by_agent == [("claude", 3), ("codex", 0.1), (None, None)]
    assert ([row.task_id for row in costs.by_task], costs.tasks) == ([dear.id, cheap.id], 3)
    assert store.get_costs(since).total == Spend(2, 50, 1, 0)


@pytest.mark.parametrize("kind", ["taskweb", "postgresql"])
def test_totals_read_only_what_is_new_and_notice_a_replaced_blob(store, other, monkeypatch):
    run, blobs, sizes = Run(store), other.engine.backend.blobs, []
    old = usage.UsageLine(3 * usage.DAY, "9", None, 1, usage.Usage(5))
    usage.record(blobs, old)
    for cents in range(1, 101):
        run.spend(cost_usd=cents / 100)
    assert other.get_costs().total.cost_usd == 6
    run.spend(cost_usd=2)
    read = blobs.read
    with monkeypatch.context() as patch:
        patch.setattr(blobs, "read", lambda *at: sizes.append(len(read(*at) or b"")) or read(*at))
        assert other.get_costs().total.cost_usd == 7
    assert 0 < sum(sizes) < 500

    blobs.delete(blobs.names(usage.FOLDER)[-1])
    run.spend(cost_usd=3)
    assert other.get_costs().total.cost_usd == 8


@pytest.mark.parametrize("kind", ["taskweb"])
def test_a_copy_of_the_store_has_its_conversations_and_costs(store, tmp_path):
    run = Run(store)
    run.add(entry("1", text="Kept"), usage={"cost_usd": 0.5})
    store.finish_run(**run.own, outcome="completed")
    with graphstore.open(graphstore.init(tmp_path / "copy")) as copy:
        copy.import_tasks(store.export_tasks(history=True).content)
        assert copy.read_activity(run.id).entries == [entry("1", text="Kept")]
        assert copy.list_attempts(run.id).attempts[0].cost_usd == 0.5
        assert copy.get_costs() == store.get_costs()
