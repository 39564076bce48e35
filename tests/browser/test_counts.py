"""Any two counts of one thing agree, wherever they are shown."""

import json
import re

from playwright.sync_api import expect

from tests.support.admin import Admin
from tests.support.cli import taskweb, taskweb_json
from tests.support.metrics import settled
from tests.support.pages import button, card, count, panel, section, subjects

COUNTS = {
    "in_progress": 2,
    "ready": 1,
    "blocked": 2,
    "held": 1,
    "question": 1,
    "review": 1,
    "failed": 1,
    "aborted": 1,
    "completed": 1,
    "abandoned": 1,
}
PARTS = {"stale": 1, "stuck": 1}


def one_of_everything(plan):
    store = plan.store
    store.create_tasks([{"subject": f"Task {number}"} for number in range(1, 12)])
    for task_id in (1, 2, 3, 4, 5):
        store.claim_task(task_id)
    store.ask_question(2, "Which?")
    store.fail_task(3)
    store.fail_task(4, aborted=True)
    store.complete_task(5)
    store.abandon_task(6)
    store.finish_run(7, 1, store.start_run(600, among=[7]).task.claim, "review")
    store.update_task(8, hold="Legal")
    store.update_task(9, add_blocked_by=[1])
    store.update_task(10, add_blocked_by=[3])
    plan.write(12, status="in_progress", owner="silent", updatedAt=1_000_000_000_000)


def words(look, number):
    return f"{number} {look.replace('_', ' ')}"


def test_every_interface_counts_each_task_once(site, plan, visit):
    one_of_everything(plan)
    page, every = visit("?view=table"), COUNTS | PARTS
    expect(subjects(page)).to_have_count(sum(COUNTS.values()))
    expect(page.locator("[data-count]:not([data-part-of])")).to_have_count(len(COUNTS))
    expect(page.get_by_role("progressbar")).to_have_attribute("aria-valuetext", "1 of 11 completed")

    admin = Admin(site)
    store_page = admin.get(f"/admin/stores/{plan.name}/").text
    board = taskweb("board", store=plan.folder).stdout
    for look, number in every.items():
        expect(count(page, look)).to_have_text(str(number))
        count(page, look).click()
        expect(subjects(page)).to_have_count(number)
        count(page, look).click()
        assert words(look, number) in store_page
        assert len(admin.tasks(store=plan.name, state=look)) == number
        assert words(look, number) in board or look == "completed"
    assert "1 of 11 done" in board
    assert re.search(rf"{plan.name} taskweb 1 of 11 2 1 2 ", admin.get("/admin/").text)

    states = {look: n for look, n in every.items() if look not in ("question", "review")}
    settled(site, plan.name, **{f"task_graph_tasks_{look}": n for look, n in states.items()})
    assert {look: plan.store.list_tasks(state=look).total for look in states} == states
    assert taskweb_json("list", "--state", "held", store=plan.folder)["total"] == 1

    page.get_by_role("link", name="Board").click()
    for column, heading in {
        "blocked": "Blocked2",
        "held": "Held1 + 1 question + 1 review",
        "ready": "Ready1",
        "in_progress": "In progress2",
        "failed": "Failed1 + 1 aborted",
        "completed": "Completed1 + 1 abandoned",
    }.items():
        expect(page.locator(f"[data-column={column}] h2")).to_have_text(heading)

    page.get_by_role("link", name="Insights").click()
    expect(section(page, "Store health")).to_contain_text("Working now1")
    expect(section(page, "Forecast")).to_contain_text("Tasks left10")

    page.goto("/?all")
    home = page.locator(f'a.store[href="/s/{plan.name}"]')
    expect(home).to_contain_text("12 tasks")
    for look, number in every.items():
        expect(home).to_contain_text(re.compile(words(look, number).replace(" ", " ?")))
    expect(home).not_to_contain_text("silent")


def test_every_count_is_in_view_and_the_work_list_agrees(plan, visit):
    one_of_everything(plan)
    page = visit(viewport={"width": 1280, "height": 800})
    for look in COUNTS | PARTS:
        expect(page.locator(f"[data-count={look}]")).to_be_in_viewport(ratio=1)
    work = page.get_by_role("navigation", name="Current work")
    expect(work.get_by_role("heading", name="Running")).to_have_text("Running 1 + 1 stale")
    # Nothing says when this one was started, so its time is named for what it is.
    expect(work.locator("[data-task='12']")).to_contain_text("updated")


def test_the_counts_keep_to_one_line(plan, visit):
    one_of_everything(plan)
    plan.file(13).write_text("{")
    page = visit()
    expect(page.locator(".count")).to_have_count(13)
    for width in (1280, 1440, 1600, 1920):
        page.set_viewport_size({"width": width, "height": 900})
        tops = page.locator(".count").evaluate_all("all => all.map((one) => one.offsetTop)")
        assert len(set(tops)) == 1, width
    page.set_viewport_size({"width": 1440, "height": 900})
    expect(page.locator("[data-count=question] .label")).to_be_visible()


def test_a_finished_list_stays_finished_until_the_next_plan_begins(site, open_page):
    folder = site.claude / "tasks" / "cleared"
    folder.mkdir(parents=True)
    (folder / ".lock").touch()

    def write(status, *numbers, blocked_by=()):
        for number in numbers:
            task = {"id": str(number), "subject": f"Step {number}", "description": ""}
            task |= {"status": status, "blocks": [], "blockedBy": list(blocked_by)}
            (folder / f"{number}.json").write_text(json.dumps(task))

    def finish_and_clear(*numbers):
        write("completed", *numbers)
        for number in numbers:
            expect(card(page, number)).to_have_attribute("data-state", "completed")
        for number in numbers:
            (folder / f"{number}.json").unlink()
        gauges = [f"task_graph_tasks_{name}" for name in ("total", "completed", "cleared")]
        settled(site, "cleared", **dict.fromkeys(gauges, len(numbers)))
        expect(count(page, "completed")).to_have_text(str(len(numbers)))
        expect(page.get_by_role("progressbar")).to_have_text("100%")
        expect(page.locator(".graph-card")).to_have_count(len(numbers))

    write("pending", 1, 2, 3)
    page = open_page(site, "/s/cleared?finished=1")
    finish_and_clear(1, 2, 3)
    assert "3 of 3 done" in taskweb("board", store=folder).stdout
    assert "claude 3 of 3" in Admin(site).get("/admin/").text
    assert "3 tasks whose files were cleared" in Admin(site).get("/admin/stores/cleared/").text

    write("pending", 4)
    write("pending", 5, blocked_by=["3"])
    expect(page.locator(".graph-card")).to_have_text([re.compile("Step [45]")] * 2)
    expect(page.get_by_role("progressbar")).to_have_text("0%")
    assert "0 of 2 done" in taskweb("board", store=folder).stdout
    card(page, 5).click()
    expect(section(panel(page), "Waits for")).to_contain_text("Step 3")
    button(page, "Close the panel").click()

    finish_and_clear(4, 5)
    page.goto("/?all")
    expect(page.locator('a.store[href="/s/cleared"]')).to_contain_text(re.compile(r"2 tasks.*100%"))


def test_the_work_list_keeps_its_times_current(plan, visit):
    plan.chain("Design")
    plan.store.claim_task(1)
    page = visit()
    page.clock.install()
    page.reload()
    row = page.locator(".work-row")
    expect(row).to_be_visible()
    page.locator("html[data-ready]").wait_for()
    page.clock.fast_forward("02:00:00")
    expect(row).to_contain_text("2 h")
