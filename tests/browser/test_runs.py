"""A runner's attempts and logs in the task panel."""

import pytest
from playwright.sync_api import expect

import graphstore
from tests.support.pages import button, section
from tests.support.running import Project, ids


@pytest.fixture
def project(tmp_path, monkeypatch):
    with Project(tmp_path, monkeypatch) as project:
        yield project


def test_the_log_streams_and_an_editor_stops_the_run(project, plan, visit):
    plan.chain("Build it")
    page = visit("/tasks/1")
    text = r"""
    [ $TASKWEB_ATTEMPT = 2 ] || { echo first try; exit 1; }
    printf '\033[1m<b>one</b>\033[0m\n'; await more; echo two
    trap 'echo last words; exit' TERM; await never
    """
    store = graphstore.open(plan.folder, agent="runner")
    with project.running(text, store=store, retries=1) as (_, report):
        attempts = section(page, "Attempts")
        log = attempts.get_by_role("log")
        expect(log).to_have_text("<b>one</b>")
        project.mark("more")
        expect(log).to_have_text("<b>one</b> two")
        button(attempts, "Stop").click()
        assert ids(report().aborted) == ["1"]
    expect(log).to_contain_text("last words")
    expect(attempts).to_contain_text("Stopped by")
    expect(button(attempts, "Stop")).to_have_count(0)
    attempts.get_by_role("button", name="Attempt 1 Failed").click()
    expect(log).to_have_text("first try")


def test_a_viewer_sees_the_log_and_no_stop_button(plan, site, open_page):
    plan.chain("Build it")
    started = plan.store.start_run(lease_seconds=600)
    plan.store.append_log(1, 1, started.task.claim, text="working")
    token = site.add_user("run-watcher", "viewer")
    page = open_page(site, f"/s/{plan.name}/tasks/1", f"{site.url}/login?token={token}")
    expect(section(page, "Attempts").get_by_role("log")).to_have_text("working")
    expect(button(page, "Stop")).to_have_count(0)


def test_each_attempt_is_a_bar_in_the_timeline(project, plan, visit):
    plan.chain("Build it")
    store = graphstore.open(plan.folder, agent="runner")
    assert project.run("[ $TASKWEB_ATTEMPT = 2 ]", store=store, retries=1).ok
    lane = visit("?view=timeline").get_by_role("group", name="runner", exact=True)
    for look in ("failed", "completed"):
        expect(lane.locator(f'.bar[data-look="{look}"]')).to_have_count(1)


def test_the_start_of_a_log_is_reached_past_a_long_progress_bar(plan, visit):
    plan.chain("Build it")
    claim = plan.store.start_run(lease_seconds=600).task.claim
    text = "began\n" * 50 + "".join(f"\rstep {number}" for number in range(3000))
    plan.store.append_log(1, 1, claim, text=text)
    log = visit("/tasks/1").get_by_role("log")
    expect(log.locator("pre")).to_have_text("step 2999")
    button(log, "Show earlier").click()
    plan.store.append_log(1, 1, claim, len(text), "\ndone")
    expect(log).to_have_text("began " * 50 + "step 2999 done")
