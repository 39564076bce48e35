"""What a person sees without a click, on small plans shaped like real ones."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.drawing import box, drag, expect_cards, middle, settle, tool, viewport
from tests.support.pages import button, card, panel
from tests.support.server import wait_for

SCREENS = {"1440": {"width": 1440, "height": 900}, "1280": {"width": 1280, "height": 800}}
PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}

# Each match, with its smallest text in screen pixels and whether all of it can be seen.
MEASURE = """(elements, within) => elements.map((element) => {
  const [rect, frame] = [element, element.closest(within)].map((it) => it.getBoundingClientRect());
  const texts = element.querySelectorAll(".graph-card-subject, .work-subject, .work-facts");
  const sizes = [...texts].map((text) => parseFloat(getComputedStyle(text).fontSize));
  const bars = [...document.querySelectorAll(".graph-bar, .graph-minimap:not([hidden])")];
  const covered = bars.map((bar) => bar.getBoundingClientRect()).some((bar) =>
    bar.left < rect.right && rect.left < bar.right
    && bar.top < Math.min(rect.bottom, frame.bottom) && Math.max(rect.top, frame.top) < bar.bottom);
  return {
    id: element.dataset.id ?? element.dataset.task,
    size: (Math.min(...sizes) * rect.width) / element.offsetWidth,
    covered,
    whole: rect.left >= frame.left && rect.right <= frame.right
      && rect.top >= frame.top && rect.bottom <= frame.bottom,
  };
})"""


def cards(page):
    settle(page)
    return page.locator(".graph-card").evaluate_all(MEASURE, ".graph-surface")


def work(page, part):
    listing = page.get_by_role("navigation", name="Current work")
    return listing.get_by_role("group", name=part)


def named(page, part):
    """The tasks that a part of the list shows whole, in 11 px or more."""
    rows = work(page, part).locator(".work-row").evaluate_all(MEASURE, ".work-list")
    return [row["id"] for row in rows if row["whole"] and row["size"] > 10.9]


def steps(plan, phases, length, done=0):
    """One chain of small steps under headings, as spec-kit and OpenSpec have."""
    for number in range(1, phases * length + 1):
        plan.write(
            number,
            phase=f"Phase {(number - 1) // length + 1}",
            blockedBy=[number - 1] if number > 1 else [],
            status="completed" if number <= done else "pending",
        )


def layers(plan):
    """An agent's own list: eight layers that are two or three tasks deep."""
    first, before = 1, []
    for size in (3, 1, 2, 1, 3, 3, 3, 2):
        layer = list(range(first, first + size))
        for number in layer:
            plan.write(number, blockedBy=before[:2])
        first, before = first + size, layer


def epics(plan):
    """A tracker late in a project: most is finished, and the rest is in a few long epics."""
    for number in range(1, 71):
        plan.write(number, status="completed")
    for epic in (100, 200, 300, 400):
        plan.write(epic, subject=f"Epic {epic}")
        for number in range(epic + 1, epic + 19):
            plan.write(number, parent=epic, blockedBy=[number - 2] if number > epic + 2 else [])


def backlog(plan):
    """A tracker with no edges at all."""
    for number in range(1, 121):
        plan.write(number, priority=3 - number % 4, labels=[("bug", "docs", "api")[number % 3]])


def fan(plan):
    """Many tasks that can run side by side, between two others."""
    plan.write(1)
    for number in range(2, 26):
        plan.write(number, blockedBy=[1])
    plan.write(26, blockedBy=list(range(2, 26)))


SHAPES = {
    "phases": lambda plan: steps(plan, 8, 9, done=30),
    "rounds": lambda plan: steps(plan, 25, 3),
    "chain": lambda plan: steps(plan, 1, 30),
    "layers": layers,
    "epics": epics,
    "backlog": backlog,
    "fan": fan,
}


@pytest.mark.parametrize("shape", SHAPES)
def test_the_first_look_names_the_work_and_shows_the_whole_plan(plan, visit, shape):
    SHAPES[shape](plan)
    running = plan.store.acting_as("bob").claim_next().task.id
    asking = plan.store.create_task(subject="Choose a name").id
    plan.store.claim_task(asking)
    plan.store.ask_question(asking, "Which one?")
    plan.store.create_task(subject="Aside")
    upcoming = [task.id for task in plan.store.list_ready().tasks]
    for screen in SCREENS.values():
        page = visit(viewport=screen)
        expect(work(page, "Up next").locator(".work-row").first).to_have_attribute(
            "data-task", upcoming[0]
        )
        assert named(page, "Running") == [running]
        assert named(page, "Needs you") == [asking]
        expect(work(page, "Running")).to_contain_text(re.compile(r"bob\s*(just now|\d+ min)"))
        expect(work(page, "Needs you")).to_contain_text(re.compile(r"ada\s*(just now|\d+ min)"))
        drawn = cards(page)
        assert running in {each["id"] for each in drawn}
        assert [each for each in drawn if not each["whole"] or each["covered"]] == []
        assert min(each["size"] for each in drawn) > 10.9
        expect(page.locator(".graph-minimap")).to_be_hidden()


def test_work_that_does_not_fit_the_list_is_counted(plan, visit):
    for number in range(1, 31):
        plan.write(number, status="in_progress", owner=f"agent-{number}")
        plan.write(30 + number, hold="Later")
        plan.write(60 + number)
    page = visit(viewport=SCREENS["1280"])
    settle(page)
    for part in ("Needs you", "Running", "Up next"):
        shown = len(named(page, part))
        assert shown >= 2
        rest = work(page, part).get_by_role("link", name=f"{30 - shown} more")
        expect(rest).to_be_in_viewport(ratio=1)


def test_a_row_of_the_list_opens_its_task_inside_a_fold(plan, visit):
    backlog(plan)
    page = visit("?folded=1")
    work(page, "Up next").locator('[data-task="3"]').click()
    expect(panel(page)).to_contain_text("Task 3")
    expect(card(page, 3)).to_be_in_viewport(ratio=1)


def test_finished_phases_fold_and_the_current_one_is_open(plan, visit):
    steps(plan, 8, 9, done=30)
    page = visit()
    expect(card(page, "phase:Phase 1")).to_contain_text("9/9")
    expect(card(page, 31)).to_be_visible()
    expect(card(page, 1)).not_to_be_attached()
    plan.finish(31)
    expect(card(page, "phase:Phase 4")).to_contain_text("4/9")


def test_a_finished_plan_has_the_whole_window(plan, visit):
    steps(plan, 8, 9, done=72)
    page = visit()
    assert all(each["whole"] for each in cards(page))
    expect(card(page, "phase:Phase 8")).to_contain_text("9/9")
    expect(page.get_by_role("navigation", name="Current work")).to_be_hidden()


def test_unlinked_tasks_are_gathered_with_the_urgent_first(plan, visit):
    backlog(plan)
    page = visit("?folded=1")
    found = [box(page, f"priority:{priority}") for priority in range(4)]
    assert found == sorted(found, key=lambda each: (each["y"], each["x"]))
    card(page, "priority:0").click()
    expect(card(page, "priority:0/label:bug")).to_contain_text("0/10")


def test_zooming_in_opens_a_group_and_zooming_out_folds_it(plan, visit):
    steps(plan, 8, 9, done=30)
    page = visit()
    before = box(page, 31)
    page.mouse.move(*middle(page, "phase:Phase 2"))
    page.mouse.wheel(0, -200)
    expect(card(page, 10)).to_be_in_viewport()
    page.mouse.wheel(0, 200)
    expect(card(page, 10)).not_to_be_attached()
    assert all(each["whole"] for each in cards(page))
    assert box(page, 31) == pytest.approx(before, abs=40)


def test_a_double_click_opens_a_phase_within_the_width_of_the_window(plan, visit):
    steps(plan, 8, 9, done=30)
    page = visit()
    page.mouse.dblclick(*middle(page, "phase:Phase 3"))
    settle(page)
    for number in range(19, 28):
        expect(card(page, number)).to_be_in_viewport(ratio=1)


def test_new_tasks_come_into_view_until_the_view_is_moved(plan, visit):
    plan.write(1)
    page = visit()
    for number in range(2, 11):
        plan.write(number, blockedBy=[number - 1])
        expect(card(page, number)).to_be_in_viewport(ratio=1)
    drag(page, (600, 850), (560, 820))
    moved = viewport(page)
    plan.write(11, blockedBy=[10], status="in_progress")
    expect(work(page, "Running")).to_contain_text("Task 11")
    assert viewport(page) == moved


def test_an_untouched_picture_follows_the_size_of_the_window(plan, visit):
    steps(plan, 1, 20)
    page = visit()
    assert box(page, 4)["y"] == box(page, 1)["y"]
    page.set_viewport_size({"width": 800, "height": 1200})
    wait_for(lambda: box(page, 4)["y"] > box(page, 1)["y"])
    assert all(each["whole"] for each in cards(page))


def test_follow_opens_the_phase_that_the_work_moves_into(plan, visit):
    steps(plan, 8, 9)
    page = visit()
    tool(page, "Follow").click()
    expect(page).to_have_url(re.compile("follow=1"))
    expect(card(page, 64)).not_to_be_attached()
    steps(plan, 8, 9, done=63)
    expect(card(page, 64)).to_be_in_viewport(ratio=1)


def test_follow_scrolls_down_a_long_plan(plan, visit):
    steps(plan, 1, 200)
    page = visit("?follow=1")
    expect(card(page, 1)).to_be_in_viewport()
    plan.write(190, blockedBy=[189], status="in_progress", phase="Phase 1")
    expect(card(page, 190)).to_be_in_viewport(ratio=1)


@pytest.mark.parametrize("hidden_by", ["", "?fold=phase:Phase 8", "?folded=1", "?focus=2"])
def test_a_search_shows_its_match(plan, visit, hidden_by):
    steps(plan, 8, 9)
    plan.store.update_task(task_id=70, subject="Needle")
    page = visit(hidden_by)
    settle(page)
    expect(card(page, 70)).not_to_be_attached()
    page.get_by_role("searchbox").fill("needle")
    expect(card(page, 70)).to_be_in_viewport(ratio=1)


def test_folds_and_the_focus_depth_survive_a_reload(plan, visit):
    steps(plan, 2, 3)
    page = visit()
    card(page, "phase:Phase 1").locator(".graph-card-fold").click()
    expect_cards(page, "phase:Phase 1", "phase:Phase 2", 4, 5, 6)
    page.reload()
    expect_cards(page, "phase:Phase 1", "phase:Phase 2", 4, 5, 6)

    page = visit("?focus=5")
    button(page, "Fewer steps").click()
    expect_cards(page, "phase:Phase 2", 4, 5, 6)
    page.reload()
    expect_cards(page, "phase:Phase 2", 4, 5, 6)


def test_the_keyboard_reaches_and_opens_a_folded_phase(plan, visit):
    steps(plan, 2, 3)
    page = visit("/tasks/3?fold=phase:Phase 2")
    settle(page)
    page.locator(".graph-surface").press("ArrowRight")
    expect_cards(page, "phase:Phase 2", where=".is-selected")
    page.keyboard.press("Space")
    expect_cards(page, 4, where=".is-selected")


@pytest.mark.parametrize("path", ["", "?focus=40&steps=30"])
def test_on_a_phone_no_bar_covers_a_card(plan, visit, path):
    steps(plan, 1, 80)
    page = visit(path, **PHONE)
    drawn = cards(page)
    assert drawn
    assert not any(each["covered"] for each in drawn)
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    expect(button(page, "Fit to window")).to_be_in_viewport(ratio=1)
    expect(work(page, "Up next")).to_be_in_viewport()
