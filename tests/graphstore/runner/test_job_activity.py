"""What a job's reports become, before they reach the store."""

from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from graphstore.operations.activity import append_activity
from graphstore.records.conversations import join
from graphstore.runner.job_activity import UNSENT_LENGTH, JobActivity

SECRET = "sk-é-0123456789"


def working():
    activity = JobActivity(SimpleNamespace(id="1", claim="token"), 1, [SECRET], lambda: None)
    activity.begin("working")
    activity.open_conversation("claude")
    return activity


def sent(activity):
    """Every entry that waits, from batches that the store would accept."""
    entries = []
    while batch := activity.next_batch(50_000, final=True):
        append_activity.check({"batches": [batch]})
        entries += batch.entries
        activity.sent(1)
    return entries


@given(st.lists(st.integers(0, 60)), st.booleans())
def test_a_secret_is_hidden_wherever_the_chunks_are_cut(cuts, interleaved):
    text, activity = f"Use {SECRET} at postgres://me:pass@db, sk", working()
    activity.tool_call("a", "Test")
    ends, entries, shown = sorted(cuts), [], []
    for start, end in zip([0, *ends], [*ends, None], strict=True):
        activity.say("message", text[start:end])
        shown.append(activity.record.doing)
        if interleaved:
            activity.say("thought", "Hm. ")
            activity.tool_call("a", outcome="running")
        entries += sent(activity)
    activity.end_turn()
    [message] = [entry for entry in join(entries + sent(activity)) if entry.kind == "message"]
    assert message.text == "Use [hidden] at postgres://me:[hidden]@db, sk"
    assert not [line for line in shown if "sk-" in line or "pas" in line]


def test_a_tool_call_keeps_what_an_update_leaves_out_and_shows_no_part_of_a_secret():
    activity = working()
    activity.tool_call("a", f"curl\n-H {SECRET}", "execute")
    activity.tool_call("a", outcome="running", output=f"sent {SECRET[:9]}")
    assert [entry.text for entry in sent(activity)] == ["sent "]
    activity.tool_call("a", output=f"sent {SECRET}\ud800{'x' * 9_000} the end:")
    activity.tool_call("a", outcome="completed")
    [entry] = sent(activity)
    assert (entry.title, entry.tool, entry.outcome) == ("curl\n-H [hidden]", "execute", "completed")
    assert entry.text.startswith("sent [hidden]?x")
    assert entry.text.endswith("x the end:")
    assert activity.record.doing == "curl -H [hidden]"


def test_a_flood_is_coalesced():
    activity = working()
    activity.say("message", "First.")
    for number in range(20_000):
        activity.tool_call("a", output=str(number))
        activity.say("message", "word ")
    activity.end_turn()
    entries = sent(activity)
    assert len(entries) < 10
    assert [entry.text for entry in join(entries)] == ["First.", "19999", "word " * 20_000]


def test_what_cannot_be_stored_takes_bounded_memory_and_leaves_a_remark():
    activity = working()
    for number in range(1_000):
        activity.tool_call(str(number), str(number), output="x" * 4_000, outcome="completed")
    entries = sent(activity)
    assert sum(len(entry.text) for entry in entries) < UNSENT_LENGTH
    assert entries[0].text.startswith(f"{1_001 - len(entries)} entries came faster")
    assert entries[-1].title == "999"


def test_a_batch_whose_reply_was_lost_comes_again_unchanged():
    activity = working()
    activity.say("message", "One.")
    first = activity.next_batch(1_000, final=False)
    activity.say("message", "Two.")
    assert activity.next_batch(1_000, final=False) == first
    activity.sent(50)
    batch = activity.next_batch(1_000, final=False)
    assert (batch.offset, [entry.text for entry in batch.entries]) == (50, ["Two."])


def test_a_new_cost_is_sent_at_once_but_not_each_count_of_tokens(monkeypatch):
    monkeypatch.setattr("graphstore.runner.job_activity._now", lambda: 1)
    activity = working()
    activity.spend(tokens=1)
    sent(activity)
    activity.spend(tokens=2)
    assert activity.next_batch(1, final=False) is None
    activity.spend(0.1)
    assert activity.next_batch(1, final=False).usage.tokens == 2


@pytest.mark.parametrize("amount", [-1, float("nan"), float("inf"), 10**30])
def test_an_impossible_cost_stays_unknown(amount):
    activity = working()
    activity.spend(amount, amount)
    assert (activity.usage.cost_usd, activity.usage.tokens) == (None, None)
