"""The timeline, the replay and the insights."""

import json
import time

from playwright.sync_api import expect

from tests.support.pages import button, card, count, panel, section, subjects

HOUR = 3_600_000


def lane(page, owner):
    return page.get_by_role("group", name=owner, exact=True).locator(".bar")


def test_each_agent_has_a_lane_and_the_feed_is_live(plan, visit):
    plan.chain("Design", "Build")
    plan.finish(1)
    page = visit("?view=timeline")
    expect(lane(page, "ada")).to_have_attribute("data-look", "completed")

    bob = plan.store.acting_as("bob")
    bob.claim_task(task_id=2)
    expect(lane(page, "bob")).to_have_attribute("data-look", "in_progress")
    bob.fail_task(task_id=2, reason="No bricks")
    expect(lane(page, "bob")).to_have_attribute("data-look", "failed")
    newest = page.locator(".activity-entry").first
    for words in ["bob", "failed", "Build", "No bricks"]:
        expect(newest).to_contain_text(words)

    button(newest, "Undo this change").click()
    expect(count(page, "in_progress")).to_have_text("1")
    lane(page, "ada").click()
    expect(panel(page).get_by_role("heading", name="Design")).to_be_visible()


def test_a_change_too_large_for_one_message_reaches_the_activity(plan, visit):
    plan.chain("Design")
    page = visit("?view=timeline")
    expect(page.locator(".activity-entry")).to_have_count(1)
    plan.store.create_tasks([{"subject": f"{number} {'x' * 900}"} for number in range(400)])
    expect(page.locator(".activity-entry").first).to_contain_text("399 more tasks")


def test_dragging_along_the_axis_zooms_in(plan, visit):
    for number, hour in enumerate([1, 5, 9], 1):
        times = {"startedAt": hour * HOUR, "completedAt": (hour + 1) * HOUR}
        plan.write(number, status="completed", owner="ada", **times)
    page = visit("?view=timeline")
    expect(lane(page, "ada")).to_have_count(3)

    axis = page.get_by_title("Drag to zoom in")
    width = axis.bounding_box()["width"]
    ends = [{"x": width * share, "y": 10} for share in (0.3, 0.7)]
    axis.drag_to(axis, source_position=ends[0], target_position=ends[1])
    expect(lane(page, "ada")).to_have_text(["Task 2"])

    page.go_back()
    expect(lane(page, "ada")).to_have_count(3)


def test_the_slider_shows_the_past_while_the_present_moves_on(plan, visit):
    plan.chain("Design", "Build")
    plan.finish(1)
    page = visit("/tasks/1")
    button(page, "Menu").click()
    page.get_by_role("option", name="Replay history").click()
    slider = page.get_by_role("slider")
    expect(section(page, "Replay")).to_contain_text("ada completed #1 Design")

    slider.press("ArrowLeft")
    expect(card(page, 1)).to_have_attribute("data-state", "in_progress")
    expect(button(panel(page), "Release")).to_have_count(0)
    plan.finish(2)
    slider.press("ArrowLeft")
    expect(card(page, 1)).to_have_attribute("data-state", "ready")
    expect(card(page, 2)).to_have_attribute("data-state", "blocked")

    button(page, "Play").click()
    expect(card(page, 1)).to_have_attribute("data-state", "completed")
    button(page, "Back to live").click()
    expect(count(page, "completed")).to_have_text("2")


def test_the_past_has_the_description_and_notes_of_its_moment(plan, visit):
    plan.store.create_task(subject="Design", description="The **first** idea")
    plan.store.update_task(task_id=1, description="The second idea", note="Changed my mind")
    page = visit(f"/tasks/1?at={plan.store.get_graph().position}")
    expect(section(page, "Replay")).to_contain_text("#1 Design")
    expect(section(page, "Notes")).to_contain_text("Changed my mind")

    page.get_by_role("slider").press("ArrowLeft")
    expect(section(page, "Description").locator("strong")).to_have_text("first")
    expect(section(page, "Notes")).to_have_count(0)


def test_a_list_that_claude_code_wiped_can_be_replayed(site, open_page):
    folder = site.claude / "tasks" / "wiped"
    folder.mkdir(parents=True)

    def write(number, status):
        task = {"id": str(number), "subject": f"Step {number}", "description": "", "status": status}
        (folder / f"{number}.json").write_text(json.dumps(task | {"blocks": [], "blockedBy": []}))

    write(1, "pending")
    page = open_page(site, "/s/wiped?view=timeline")
    write(1, "in_progress")
    expect(page.locator(".activity-entry").first).to_contain_text("claimed")
    (folder / "1.json").unlink()
    expect(page.locator(".activity-entry").first).to_contain_text("removed")

    page.locator(".activity-entry", has_text="claimed").get_by_label("Replay from here").click()

    expect(card(page, 1)).to_have_attribute("data-state", "in_progress")
    page.goto(page.url + "&view=table")
    expect(subjects(page)).to_have_text(["Step 1"])


def test_insights_reckon_from_the_tasks_times(plan, visit):
    start = int(time.time() * 1000) - 10 * HOUR
    plan.write(1, status="completed", createdAt=start, completedAt=start + 4 * HOUR)
    for number, blocker in [(2, 1), (3, 2), (4, 3)]:
        plan.write(number, blockedBy=[blocker], createdAt=start)
    page = visit("?view=insights")

    def chart(title):
        return section(page, title).get_by_role("img")

    expect(chart("Burn-up")).to_have_accessible_name(
        "Planned from 0 to 4, at most 4; Completed from 0 to 1, at most 1"
    )
    expect(chart("Throughput")).to_have_accessible_name("Completed from 0 to 1, at most 1")
    expect(chart("Blocked ratio")).to_have_accessible_name("Blocked from 0% to 50%, at most 75%")
    expect(page.locator(".bottleneck").first).to_contain_text("Task 2")
    expect(page.locator(".bottleneck b").first).to_have_text("2")


def test_the_forecast_follows_the_number_of_agents_and_health_is_shown(plan, visit):
    plan.write(1, status="completed", startedAt=HOUR, completedAt=2 * HOUR)
    for number in range(2, 10):
        plan.write(number)
    page = visit("?view=insights")
    time_left = section(page, "Forecast").get_by_role("definition").first
    expect(time_left).to_have_text("2 h")

    page.get_by_label("Agents").press("Control+a")
    page.keyboard.type("1")
    expect(time_left).to_have_text("8 h")

    plan.store.claim_task(task_id=2)
    expect(section(page, "Store health").get_by_role("definition").last).to_have_text("1")
