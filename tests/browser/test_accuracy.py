"""The page says only what is so: about the server, runners, failures, dates and searches."""

import json
import signal
from datetime import datetime

import pytest
from playwright.sync_api import expect

from tests.support.admin import Admin
from tests.support.cli import taskweb
from tests.support.pages import Plan, section, subjects
from tests.support.server import serve, wait_for


def moment(text):
    return int(datetime.fromisoformat(text).timestamp() * 1000)


def test_a_frozen_server_is_not_live(open_page, tmp_path):
    with Plan(tmp_path / "frozen") as plan, serve(plan.folder) as server:
        [name] = server.stores()
        pages = [open_page(server, path) for path in (f"/s/{name}", "/?all")]

        def expect_all(word):
            for page in pages:
                expect(page.locator(".connection")).to_have_text(word)

        expect_all("Live")
        server.process.send_signal(signal.SIGSTOP)
        try:
            expect_all("Reconnecting")
        finally:
            server.process.send_signal(signal.SIGCONT)
        expect_all("Live")
        for page in pages:
            page.close()


def test_only_a_ping_is_answered_with_a_pong(site, plan):
    site.stores()
    with site.socket(plan.name) as feed:
        feed.until()
        feed.connection.send("hello")
        feed.connection.send("ping")
        assert json.loads(feed.connection.recv(60))["error"]["code"] == "invalid_arguments"
        assert feed.connection.recv(60) == '{"type":"pong"}'


def test_a_runner_that_has_gone_silent_is_not_running(plan, visit):
    plan.chain("Build it")
    claim = plan.store.start_run(lease_seconds=2).task.claim
    page = visit("/tasks/1?view=timeline")
    attempts = section(page, "Attempts")
    wait_for(lambda: plan.store.heartbeat(1, claim) and "Running" in attempts.inner_text())

    expect(attempts).to_contain_text("Its runner has gone silent.")
    expect(attempts).not_to_contain_text("Running")
    expect(page.locator(".bar")).to_have_attribute("data-look", "stale")
    assert plan.store.get_summary().working == []
    assert not plan.store.read_log(1).running


def test_a_failure_leads_with_the_end_of_its_output(site, plan, visit):
    plan.chain("Build it")
    script = "seq -f 'compiling part %g' 900; echo 'error: no bricks'; exit 1"
    run = taskweb("run", "--", "sh", "-c", script, store=plan.folder)
    page, admin = visit("?view=timeline&side=attention"), Admin(site)
    expect(page.locator(".activity-entry").first).to_contain_text("failed")
    shown = [
        page.locator(".attention-item").inner_text(),
        page.locator(".activity-entry").first.inner_text(),
        run.stdout + run.stderr,
        taskweb("list", store=plan.folder).stdout,
        plan.store.list_tasks().tasks[0].reason,
        admin.task(plan.name, 1).html.partition("<details><summary>Show all")[0],
    ]
    page.goto(f"/s/{plan.name}/tasks/1")
    why = section(page, "Why it waits")
    expect(why).to_contain_text("Show all of it")
    shown += [why.inner_text(), page.locator(".run-reason").inner_text()]
    for text in shown:
        assert "error: no bricks" in text
        assert "part 899" not in text
    why.get_by_text("Show all of it").click()
    assert "part 899" in why.inner_text()

    plan.store.retry_task(1)
    assert plan.store.claim_task(1).failure.endswith("error: no bricks")


def test_a_claim_stays_in_the_lane_of_whoever_had_it(plan, visit):
    plan.write(1, owner="ada")
    plan.store.claim_task(1)
    plan.store.fail_task(1)
    plan.store.retry_task(1)
    plan.finish(1, agent="bob")
    page = visit("?view=timeline")
    for owner, look in {"ada": "failed", "bob": "completed"}.items():
        bar = page.get_by_role("group", name=owner, exact=True).locator(".bar")
        expect(bar).to_have_attribute("data-look", look)


@pytest.mark.parametrize(
    ("first", "last", "late", "day"),
    [
        ("2025-03-10T12:00+01:00", "2025-04-20T12:00+02:00", "2025-03-12T23:30+01:00", "Mar 12"),
        ("2025-10-01T12:00+02:00", "2025-11-10T12:00+01:00", "2025-10-03T00:30+02:00", "Oct 3"),
    ],
)
def test_days_are_the_local_ones_across_a_clock_change(plan, visit, first, last, late, day):
    times = {"createdAt": moment(first), "startedAt": moment(first), "owner": "ada"}
    plan.write(1, status="completed", completedAt=moment(late), **times)
    plan.write(2, status="completed", completedAt=moment(last), **times)
    page = visit("?view=insights", timezone_id="Europe/Berlin", locale="en-US")
    chart = section(page, "Throughput")
    expect(chart).to_contain_text("per day")
    bars = chart.locator(".chart-bars").bounding_box()
    page.mouse.move(bars["x"] + 4, bars["y"] + 10)
    expect(chart.locator(".row")).to_have_text(f"Throughput{day}Completed 1")

    hours = page.evaluate(
        """async ([first, last]) => {
          const main = document.querySelector("script[src*='main.js']").src;
          const root = main.replace(/(bundle.)?js.main.js/, "");
          const axis = await import(`${root}js/timeline/time-axis.js`);
          return axis.roundTimes(first, last, 12).times.map((time) => new Date(time).getHours());
        }""",
        [moment(first), moment(last)],
    )
    assert set(hours) == {0}


def test_the_forecast_and_bottlenecks_follow_the_filter_and_the_replay(plan, visit):
    plan.write(1, status="completed", startedAt=1_700_000_000_000, completedAt=1_700_000_600_000)
    plan.write(2, subject="Design", labels=["web"])
    plan.write(3, blockedBy=[2], labels=["web"])
    plan.write(4, subject="Wire", hold="Legal")
    plan.write(5, blockedBy=[4], labels=["api"])
    earlier = plan.store.send("update_task", {"task_id": 3, "priority": 1}).position
    plan.store.abandon_task(3)

    for address, scope, left, bottlenecks in [
        ("", "leaves out 2 tasks", "10 min", ["Wire"]),
        ("&label=api", "For the filtered tasks", "–", ["Wire"]),  # noqa: RUF001
        (f"&label=web&at={earlier}", "At the moment being replayed", "20 min", ["Design"]),
    ]:
        page = visit(f"?view=insights{address}")
        expect(section(page, "Forecast")).to_contain_text(scope)
        expect(section(page, "Forecast")).to_contain_text(f"Time left{left}")
        expect(page.locator(".bottleneck .clip")).to_have_text(bottlenecks)


def test_search_results_follow_each_edit(plan, visit):
    long = "filler " * 60
    plan.store.create_task("Design", description="needle")
    plan.store.create_task("Build")
    page = visit("?view=table&q=needle")
    expect(subjects(page)).to_have_text(["Design"])
    for task_id, edit, found in [
        (1, {"description": "thread"}, []),
        (1, {"description": f"{long} needle"}, ["Design"]),
        (2, {"note": "A needle"}, ["Design", "Build"]),
        (1, {"description": long}, ["Build"]),
        (1, {"subject": "Needle", "description": f"{long} needle"}, ["Needle", "Build"]),
        (1, {"subject": "Design"}, ["Design", "Build"]),
    ]:
        plan.store.update_task(task_id, **edit)
        expect(subjects(page)).to_have_text(found)


def test_an_unknown_host_is_told_about_the_public_url(site):
    assert "--public-url" in site.get("/", headers={"Host": "tasks.example"}).text
