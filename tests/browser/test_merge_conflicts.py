"""Choosing between the two values that a git merge left, on the page and in the admin."""

import subprocess

import pytest
from playwright.sync_api import expect

from tests.support.clones import Clone
from tests.support.pages import button
from tests.support.server import serve

CHOICES = {"Keep it as it is": "ours", "Take the other side": "theirs"}


@pytest.fixture
def clone(tmp_path):
    """Both sides have reworded both tasks, and the doctor has merged them."""
    origin = tmp_path / "origin"
    subprocess.run(["git", "init", "--quiet", "--bare", "-b", "main", origin], check=True)
    there = Clone(origin, tmp_path / "there", "taskweb")
    there.git("checkout", "-B", "main")
    ids = [there.add(subject).id for subject in ("schema", "api")]
    there.push()
    here = Clone(origin, tmp_path / "here", "taskweb")
    with here.store, there.store:
        for side, word in ((here, "ours"), (there, "theirs")):
            for task_id in ids:
                side.store.update_task(task_id, subject=f"{word} {task_id}")
            side.commit()
        there.git("push")
        here.pull()
        assert here.problems(fix=True) == ["conflict", "conflict"]
        yield here


@pytest.mark.parametrize("path", ["/s/here?side=attention", "/admin/stores/here/"])
def test_each_button_settles_its_own_task(clone, open_page, path):
    with serve(clone.path) as server:
        page = open_page(server, "/s/here")
        page.goto(path)
        for left, choice in zip((2, 1), CHOICES, strict=True):
            expect(button(page, choice)).to_have_count(left)
            button(page, choice).first.click()
        expect(button(page, choice)).to_have_count(0)
    tasks = clone.store.list_tasks().tasks
    assert [(t.subject, t.state) for t in tasks] == [("ours 1", "ready"), ("theirs 2", "ready")]
