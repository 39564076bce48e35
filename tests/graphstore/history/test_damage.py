"""Damage to the journal is reported, and nothing that it may concern is handed out."""

import shutil
import subprocess

import pytest

import graphstore
from tests.support.server import serve, wait_for
from tests.support.stores import LAYOUTS, ids, picture, plan, states

claude = pytest.mark.parametrize("kind", ["claude"])


def overwrite(path, offset, data=b"XXXX"):
    with path.open("r+b") as file:
        file.seek(offset)
        file.write(data)


def damage(path, text, data=b"XXXX"):
    overwrite(path, path.read_bytes().rindex(text), data)


def kinds(diagnosis):
    return [problem.kind for problem in diagnosis.problems]


def seal(store, task_id, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("graphstore.history.retention.SEGMENT_BYTES", 1)
        store.update_task(task_id, description="Long enough to fill a segment. " * 30)


@claude
@pytest.mark.parametrize("sealed", [False, True])
def test_no_four_bytes_lift_a_hold_unseen(store, opener, folder, monkeypatch, sealed):
    a, b = plan(store, a="", b="")
    store.update_task(a, hold="Wait for the audit")
    if sealed:
        seal(store, b, monkeypatch)
    store.update_task(b, hold="Wait for the release")
    sound = folder.journal.read_bytes()
    for offset in range(len(sound) - 3):
        for data in (b"7777", b"\n\0\xff\n") if offset % 16 == 0 else (b"7777",):
            folder.journal.write_bytes(sound[:offset] + data + sound[offset + 4 :])
            if folder.journal.read_bytes() != sound:
                page = opener(read_only=True).list_tasks()
                opener.close()
                assert kinds(page) == ["damaged_history"], offset
                assert [task.state for task in page.tasks] == ["held", "held"], offset


@claude
def test_only_the_task_of_a_damaged_line_waits_for_a_person(store, opener, folder):
    a, b, c = plan(store, a="", b="", c="")
    store.update_task(a, hold="Wait for the audit")
    store.update_task(a, note="This one is intact")
    store.update_task(c, hold="Wait for the release")
    damage(folder.journal, b'hold":"Wait for the audit')
    bytes_found = folder.journal.read_bytes()

    agent = opener("agent")
    (problem,) = agent.get_summary().problems
    assert (problem.kind, problem.related) == ("damaged_history", (a,))
    assert agent.claim_next().task.id == b
    assert agent.claim_next().task is None
    for client in (store, agent, opener()):
        (problem,) = client.doctor().problems
        assert (folder.path / problem.file).read_bytes() == bytes_found
        assert "History is damaged" in client.get_task(a).hold
        assert client.get_task(a).notes[0].text == "This one is intact"
        assert client.get_task(c).hold == "Wait for the release"

    assert opener().doctor(fix=True).problems == opener().doctor().problems == []
    assert agent.claim_next().task is None
    store.update_task(a, hold=None)
    assert agent.claim_next().task.id == a


@claude
def test_a_parent_waits_too_when_the_line_that_gave_it_a_child_is_damaged(store, opener, folder):
    parent, other = plan(store, parent="", other="")
    child = store.create_task("The child", parent=parent).id
    store.update_task(child, labels=["kept"])
    damage(folder.journal, b"created_at")
    assert states(opener(), parent, child, other) == ["held", "held", "ready"]
    assert opener().get_task(child).labels == ("kept",)


@claude
@pytest.mark.parametrize("loss", ["an id", "a whole line", "all but a part of the header", "all"])
def test_damage_that_could_concern_any_task_holds_them_all(store, opener, folder, loss):
    a, b, c = plan(store, a="", b="", c="")
    store.update_task(a, hold="Wait")
    store.complete_task(c, claim_first=True)
    *start, holding, last = folder.journal.read_bytes().splitlines(keepends=True)
    left = {
        "an id": [*start, holding.replace(b'"id":"1"', b'"id":"2"'), last],
        "a whole line": [*start, last],
        "all but a part of the header": [start[0][:30]],
        "all": [],
    }
    folder.journal.write_bytes(b"".join(left[loss]))
    assert opener().claim_next().task is None
    assert states(opener(), a, b, c) == ["held", "held", "completed"]
    assert kinds(opener().doctor()) == ["damaged_history"]


@pytest.mark.parametrize("kind", LAYOUTS)
@pytest.mark.parametrize("part", [b"journal", b"Wait for the audit"], ids=["header", "baseline"])
def test_a_header_or_a_baseline_is_rebuilt(store, opener, folder, monkeypatch, part):
    a, b = plan(store, a="", b="")
    store.update_task(a, hold="Wait for the audit")
    seal(store, b, monkeypatch)
    store.update_task(b, note="After the baseline")
    tasks, history = picture(store), store.get_history().position
    damage(folder.journal, part)
    assert picture(opener()) == tasks
    assert kinds(opener().list_tasks()) == ["damaged_history"]
    assert opener().doctor(fix=True).problems == opener().doctor().problems == []
    assert picture(opener()) == picture(store) == tasks
    assert len(opener().get_history().changes) == history
    assert opener().task_at(a, history - 1).hold == "Wait for the audit"


@pytest.mark.parametrize("kind", ["taskweb"])
def test_our_own_files_make_up_for_a_damaged_line(store, opener, folder):
    a, b = plan(store, a="", b="")
    for number in range(4):
        store.update_task(a, note=f"Note {number}. " * 50)
    store.update_task(a, hold="Wait")
    damage(folder.journal, b"Note 2")
    assert opener().claim_next().task.id == b
    task = opener().get_task(a)
    assert (task.hold, [note.text[5] for note in task.notes]) == ("Wait", [*"0123"])
    assert kinds(opener().list_tasks()) == ["damaged_history"]


@claude
def test_a_process_that_had_read_the_line_puts_it_right(store, opener, folder):
    (a,) = plan(store, a="")
    store.update_task(a, hold="Wait for the audit")
    store.update_task(a, priority=1)
    damage(folder.journal, b'hold":"Wait')
    assert kinds(store.doctor()) == ["damaged_history"]
    assert store.doctor(fix=True).problems == opener().doctor().problems == []
    assert opener().get_task(a).hold == "Wait for the audit"


@claude
def test_the_doctor_finds_damage_in_a_sealed_segment(store, opener, folder, monkeypatch):
    a, b = plan(store, a="", b="")
    store.update_task(a, subject="Renamed")
    seal(store, b, monkeypatch)
    damage(folder.journal.with_name("000000000000.jsonl"), b"Renamed")
    assert kinds(opener().doctor()) == ["damaged_history"]
    assert [event.position for event in opener().get_history().changes] == [1, 3]
    assert opener().doctor(fix=True).problems == opener().doctor().problems == []
    assert [task.subject for task in opener().list_tasks().tasks] == ["Renamed", "b"]
    assert [b"XXXX" in path.read_bytes() for path in folder.side.glob("damaged/*")] == [True]


@claude
def test_a_torn_tail_is_no_damage(store, opener, folder):
    a, b = plan(store, a="", b="")
    store.update_task(a, priority=1)
    sound = folder.journal.read_bytes()
    start = sound.rindex(b"\n", 0, -1) + 1
    for torn in [sound[:end] for end in range(start, len(sound))] + [sound[:start] + b"\0" * 99]:
        folder.journal.write_bytes(torn)
        page = opener(read_only=True).list_tasks(state="ready")
        opener.close()
        assert (ids(page.tasks), page.problems) == ([a, b], [])
    assert opener().claim_next().task.id == a
    assert opener().doctor().problems == []


@pytest.mark.parametrize("part", [b"journal", b"checkpoint", b"priority"])
def test_damage_in_a_repository_is_not_taken_for_a_wipe(tmp_path, part):
    subprocess.run(["git", "init", "-q", tmp_path], check=True)
    folder = graphstore.init(tmp_path)
    with graphstore.open(folder) as store:
        store.update_task(store.create_task("a").id, priority=1)
    damage(folder / ".taskweb/journal/current.jsonl", part)
    with graphstore.open(folder) as store:
        store.create_task("b")
    with graphstore.open(folder) as store:
        assert kinds(store.doctor()) == ["damaged_history"]
        assert store.doctor(fix=True).problems == []
    shutil.rmtree(folder)
    with graphstore.open(folder, must_exist=False) as store:
        store.restore("latest")
        assert [(t.subject, t.priority) for t in store.list_tasks().tasks] == [("a", 1), ("b", 2)]


@claude
def test_a_server_reports_damage_until_it_is_dismissed(store, folder):
    (a,) = plan(store, a="")
    store.update_task(a, hold="Wait for the audit")
    damage(folder.journal, b"audit")
    with serve(folder.path) as server:
        (name,) = server.stores()

        def gauge_is(value):
            return (
                f'taskweb_history_damaged{{store="{name}"}} {value}' in server.get("/metrics").text
            )

        assert server.call(name, "claim_next")["task"] is None
        wait_for(lambda: gauge_is(1))
        assert server.call(name, "doctor", fix=True)["problems"] == []
        wait_for(lambda: gauge_is(0))
