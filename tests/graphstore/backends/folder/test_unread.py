"""Files that look like tasks are read or reported, and other files are left in peace."""

import json
import os

import pytest

from tests.support.stores import LAYOUTS, plan

pytestmark = pytest.mark.parametrize("kind", LAYOUTS)

COPIES = [
    "{stem}.JSON",
    "{stem} (copy).json",
    "{stem}.json.orig",
    "{stem}.json~",
    "{stem}.json.txt",
    "{stem} (Ann's conflicted copy 2027-01-02).json",
    "{stem}.sync-conflict-20270102-093000-ABCDEFG.json",
    "Task-{stem}.json",
    "{stem}",
    "caf\udce9.json.bak",
]


def reported(store):
    return {problem.file for problem in store.doctor().problems}


def put(folder, name, data):
    path = folder.path / name
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(data)
    os.utime(path, (1e9, 1e9))
    return path


def test_a_task_under_any_other_name_is_a_problem_until_it_is_removed(store, opener, folder):
    (a,) = plan(store, a="")
    names = [copy.format(stem=folder.file(a).stem) for copy in COPIES]
    paths = [put(folder, name, folder.file(a).read_bytes()) for name in names]
    expected = {name.replace("\udce9", "\ufffd") for name in names}
    assert reported(store) == expected
    assert {problem.file for problem in opener().doctor(fix=True).problems} == expected
    for path in paths:
        path.unlink()
    assert reported(store) == set()


def test_what_is_named_like_a_task_is_a_problem_even_if_it_is_not_json(store, folder):
    (a,) = plan(store, a="")
    name = folder.file(a).name
    put(folder, f"{name}.orig", b"<<<<<<< HEAD\n{}\n=======\n{}\n>>>>>>> theirs\n")
    put(folder, f".{name}.icloud", b"bplist00")
    put(folder, f"done/{name}", b"{}")
    put(folder, "plan.txt", b'[{"id": 1, "subject": "s"}]')
    found = {problem.file for problem in store.list_tasks().problems}
    assert found == {f"{name}.orig", f".{name}.icloud", "done", "plan.txt"}


def test_a_file_with_a_tasks_name_and_other_keys_is_a_problem(store, folder):
    put(folder, folder.file("7").name, b'{"title": "Ship", "status": "pending"}')
    assert reported(store) == {folder.file("7").name}


def test_files_that_are_plainly_not_tasks_raise_no_alarm(store, folder, kind):
    (a,) = plan(store, a="")
    name = folder.file(a).name
    others = {"README.md": b"# Tasks", ".DS_Store": b"\0\0", "notes/today.txt": b"", "7.log": b""}
    others |= {f".{name}.swp": b"b0VIM", f"{name}.lock": b""}
    if kind != "tutorial":  # Its own program takes every `.json` file for a task.
        others[f"._{name}"] = b"\0\5"
        others["current_todos.json"] = b'[{"content": "Ship", "status": "pending"}]'
        others["config.json"] = b'{"id": "team", "status": "active"}'
    for other, data in others.items():
        put(folder, other, data)
    os.mkfifo(folder.path / "events")
    assert reported(store) == set()


def test_a_follower_hears_of_a_copy_and_of_its_removal(store, folder):
    (a,) = plan(store, a="")
    with store.follow() as follower:
        copy = put(folder, "copy.txt", folder.file(a).read_bytes())
        while not follower.next(30).problems:
            pass
        copy.unlink()
        while follower.next(30).problems:
            pass


def test_a_temporary_file_is_a_problem_only_once_its_writer_has_left_it(store, folder):
    (a,) = plan(store, a="")
    temporary = folder.path / f"{folder.file(a).name}.tmp.4242"
    temporary.write_bytes(folder.file(a).read_bytes())
    assert reported(store) == set()
    os.utime(temporary, (1e9, 1e9))
    assert reported(store) == {temporary.name}


@pytest.mark.parametrize(
    ("written", "read"),
    [
        (r"Ship \ud83d", "Ship \ufffd"),
        (r"\uDE80 \ud83d\ude80 \ud83d\ud83d\ude80", "\ufffd 🚀 \ufffd🚀"),
        (r"\\ud83d \\\ud83d", "\\ud83d \\\ufffd"),
    ],
)
def test_half_an_emoji_leaves_a_task_usable(store, folder, written, read):
    (a,) = plan(store, a="")
    text = json.dumps(folder.read(a) | {"subject": "SUBJECT"})
    folder.file(a).write_text(text.replace("SUBJECT", written))
    assert store.complete_task(a, claim_first=True).task.subject == read
    assert (folder.read(a)["subject"], reported(store)) == (read, set())
