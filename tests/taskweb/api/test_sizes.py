"""What the page fetches is sized by what it shows, however heavy the tasks and their history."""

import json

import graphstore
from benchmarks.sizes import heavy_tasks
from taskweb.api import activity, markdown

MB = 1_000_000


def fetch(served, path, **query):
    """The reply, and its size before compression."""
    reply = served.server.get(f"/s/{served.name}/{path}", params=query)
    assert reply.ok, reply.text
    return reply.json(), len(reply.content)


def load(served, tasks):
    served.call("import_tasks", content=json.dumps({"tasks": list(tasks)}), name="plan.json")


def test_the_panel_has_the_start_of_each_text_and_the_rest_on_request(served):
    notes = [{"text": f"{number} {'n' * 2000}", "author": "ada"} for number in range(300)]
    texts = {"description": "d" * 90_000, "result": "r" * 90_000, "notes": notes}
    load(served, [{"id": 1, "subject": "a", "metadata": {"log": "m" * 90_000, "pr": 7}, **texts}])

    detail, size = fetch(served, "tasks/1/detail")
    assert size < MB / 5
    assert detail["cut"].keys() == {"description", "result", "notes", "metadata"}
    assert (detail["cut"]["description"], detail["cut"]["notes"]) == (90_000, 300)
    assert detail["task"]["notes"][-1]["text"] == notes[-1]["text"]
    assert len(detail["html"]["notes"]) == len(detail["task"]["notes"])
    assert ("log" in detail["task"]["metadata"], detail["task"]["metadata"]["pr"]) == (False, 7)

    whole, _ = fetch(served, "tasks/1/detail", whole=list(detail["cut"]), known=detail["digest"])
    assert whole["cut"] == {}
    assert whole["task"]["description"] == texts["description"]
    assert len(whole["html"]["notes"]) == 300


def test_a_heartbeat_does_not_send_the_panel_again_but_a_note_does(served):
    served.call("create_task", subject="a", description="text")
    claim = served.call("claim_task", task_id=1, lease_seconds=600)["claim"]
    digest = fetch(served, "tasks/1/detail")[0]["digest"]
    served.call("heartbeat", task_id=1, claim=claim)
    assert fetch(served, "tasks/1/detail", known=digest)[0] == {"digest": digest}
    served.call("update_task", task_id=1, note="new")
    assert fetch(served, "tasks/1/detail", known=digest)[0]["html"]["notes"] == ["<p>new</p>\n"]


def test_the_panel_counts_the_root_causes_that_it_leaves_out(served):
    blockers = [{"id": number, "subject": f"b{number}"} for number in range(2, 122)]
    load(served, [{"id": 1, "subject": "a", "blockedBy": list(range(2, 122))}, *blockers])
    for whole, cut, listed in (([], {"root_causes": 120}, 100), (["root_causes"], {}, 120)):
        detail, _ = fetch(served, "tasks/1/detail", whole=whole)
        assert (detail["cut"], len(detail["explanation"]["root_causes"])) == (cut, listed)


def test_the_timeline_and_a_replay_carry_no_long_text(served):
    load(served, heavy_tasks(100, seed=1))
    history, size = fetch(served, "activity")
    assert len(history["entries"][0]["steps"]) == 100
    assert size < 100 * 200
    assert len(served.post("get_graph", {"position": history["position"]}).content) < 100 * 400


def test_a_great_event_keeps_only_the_steps_of_its_claims(tmp_path, monkeypatch):
    monkeypatch.setattr(activity, "MOST_BULK_STEPS", 5)
    with graphstore.open(graphstore.init(tmp_path)) as store:
        store.create_tasks([{"subject": f"task {number}"} for number in range(6)])
        store.claim_task("1")
        store.complete_tasks(list("123456"), claim_first=True)
        store.create_tasks([{"subject": "x" * 1000}, {"subject": "y"}])
        entries = activity._activity(store.get_history(brief=True))["entries"]
    assert [(e.count, e.steps_cut, [step.id for step in e.steps]) for e in entries] == [
        (6, True, []),
        (1, False, ["1"]),
        (6, True, ["1"]),
        (2, False, ["7", "8"]),
    ]
    assert len(entries[-1].subject) == activity.SUBJECT_LENGTH


def test_markdown_that_would_multiply_is_shown_as_typed():
    link = f"\n\n[link]: https://example.com/{'x' * 45_000}"
    table = "|a" * 200 + "\n" + "|-" * 200 + "\n" + "|b\n" * 200
    for text in ("[a][link] " * 4500 + link, "![][link] " * 4500 + link, table):
        assert markdown.to_html(text) == f"<pre>{text}</pre>"
    assert markdown.to_html("[a][link] " * 3 + link).count("<a href") == 3
