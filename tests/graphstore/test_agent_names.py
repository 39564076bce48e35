"""Whose a claim is, and whose activity keeps it from turning stale."""

import getpass
import json

import pytest

import graphstore
from tests.support.cli import taskweb, taskweb_json
from tests.support.stores import LAYOUTS, plan, refused

FIRST = {"CLAUDE_CODE_SESSION_ID": "0199aaaa-0000-7000-8000-000000000001"}
SECOND = {"CLAUDE_CODE_SESSION_ID": "0199aaaa-0000-7000-8000-000000000002"}
CODEX = {"CODEX_THREAD_ID": "0199aaaa-0000-7000-8000-000000000003"}


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    folder = graphstore.init(tmp_path)
    with graphstore.open(folder, agent="planner") as store:
        plan(store, a="", b="")
    return folder


def error(*words, **options):
    return taskweb_json(*words, **options)["error"]["code"]


@pytest.mark.parametrize("rival", [SECOND, CODEX, FIRST | CODEX, {}])
def test_unnamed_agents_neither_finish_nor_undo_each_others_work(project, rival):
    assert taskweb_json("claim", 1, env=FIRST)["owner"].startswith(f"{getpass.getuser()}/claude-")
    assert error("done", 1, env=rival) == "task_owner_mismatch"
    assert taskweb("done", 2, env=rival).exit_code == 0
    assert taskweb("done", 1, env=FIRST).exit_code == 0
    assert taskweb("undo", env=rival).exit_code == 0
    assert [task["state"] for task in taskweb_json("list")["tasks"]] == ["completed", "ready"]


def test_a_given_name_stands_in_any_conversation(project):
    assert taskweb_json("claim", 1, env=FIRST | {"TASKWEB_AGENT": "ada"})["owner"] == "ada"
    assert taskweb("done", 1, agent="ada", env=SECOND).exit_code == 0


def test_an_agent_finishes_an_old_claim_under_the_login_name_but_not_a_persons_new_one(project):
    taskweb("claim", 1)
    assert error("done", 1, env=FIRST) == "task_owner_mismatch"
    file = project / "task_1.json"
    document = json.loads(file.read_bytes())
    del document["claim"]["exclusive"]  # as the first release wrote it
    file.write_text(json.dumps(document))
    assert error("done", 1, agent=f"{getpass.getuser()}/ada") == "task_owner_mismatch"
    assert taskweb("done", 1, env=FIRST).exit_code == 0


def test_the_longest_login_still_gives_a_name_that_a_server_takes(monkeypatch):
    monkeypatch.setenv("LOGNAME", "x" * 100)
    monkeypatch.setenv(*next(iter(FIRST.items())))
    assert len(f"{graphstore.default_agent()}/mcp-1a2b3c4d") <= 64


@pytest.mark.parametrize("lease", [None, 600])
def test_a_token_is_enough_for_the_same_user_and_for_no_other(opener, kind, request, lease):
    def client(user, name):
        if kind != "remote":
            return opener(f"{user}/{name}")
        return opener(name, token=tokens[user])

    ann, bob = f"ann{lease}", f"bob{lease}"
    if kind == "remote":
        server = request.getfixturevalue("shared_server")
        tokens = server.add_users(*((user, "editor", "*", None) for user in (ann, bob)))
    before, after = client(ann, "mcp-00000001"), client(ann, "mcp-00000002")
    (a,) = plan(before, a="")
    token = before.claim_task(a, lease_seconds=lease).claim
    with refused("task_owner_mismatch"):
        client(bob, "mcp-00000001").complete_task(a, claim=token)
    for wrong in (None, "guess"):
        with refused("task_owner_mismatch", "`claim` token"):
            after.complete_task(a, claim=wrong)
    after.heartbeat(a, claim=token)
    assert after.complete_task(a, claim=token).task.state == "completed"


@pytest.fixture
def silent(store, folder):
    """A task that another program started for carol, long ago."""
    (a,) = plan(store, a="")
    document = folder.read(a) | {"status": "in_progress", "owner": "carol"}
    document.pop("updatedAt", None)
    folder.write(document)
    folder.age(a)
    assert store.get_task(a).stale
    return a


@pytest.mark.parametrize("kind", LAYOUTS)
def test_what_others_do_leaves_a_stale_mark(store, opener, folder, silent):
    assert store.update_task(silent, note="Are you there?").stale
    assert store.update_task(silent, subject="Reworded", priority=0).stale
    store.undo()
    store.create_task("next", blocked_by=[silent])
    assert opener("bob").get_task(silent).stale
    folder.edit(silent, description="Changed in an editor")
    assert opener("bob").get_task(silent).stale


@pytest.mark.parametrize("kind", LAYOUTS)
@pytest.mark.parametrize("act", [("heartbeat", {}), ("update_task", {"note": "Still here"})])
def test_what_the_owner_does_clears_a_stale_mark(store, opener, silent, act):
    store.update_task(silent, note="Are you there?")
    opener("carol").call(act[0], {"task_id": silent, **act[1]})
    assert not store.get_task(silent).stale


@pytest.mark.parametrize("kind", ["claude"])
def test_claude_codes_own_progress_clears_a_stale_mark(store, folder, silent):
    store.update_task(silent, note="Are you there?")
    folder.edit(silent, activeForm="Running the tests")
    assert not store.get_task(silent).stale
