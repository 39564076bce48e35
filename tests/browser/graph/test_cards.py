"""What a card shows: its priority, its owner, and whether it is a task or a folded group."""

import pytest
from playwright.sync_api import expect

from tests.support.drawing import pixels, zoom
from tests.support.exports import Picture
from tests.support.pages import card

# Whether any of an element's text is cut off, or lies outside its parent.
CLIPPED = """(element) => element.scrollWidth > element.clientWidth ||
  element.getBoundingClientRect().bottom > element.parentNode.getBoundingClientRect().bottom"""


def background(locator):
    return locator.evaluate("element => getComputedStyle(element).backgroundColor")


def zoom_out_below(page, percent):
    while (before := zoom(page)) >= percent:
        page.locator(".graph-surface").press("-")
        assert zoom(page) < before


def test_a_raised_priority_shows_until_the_task_is_finished(plan, visit):
    for priority in range(4):
        plan.store.create_task(subject=f"Task {priority}", priority=priority)
    page = visit()
    tags = page.locator(".graph-card-priority")
    expect(tags).to_have_text(["P0", "P1"])
    assert {"P0", "P1", "P2", "P3"} & set(Picture(page).texts) == {"P0", "P1"}
    zoom_out_below(page, 38)
    expect(tags.first).to_be_visible()
    plan.finish(1)
    expect(tags).to_have_text(["P1"])


@pytest.mark.parametrize(
    "owners",
    [
        {"root/run-82ef.1": "run-82ef.1", "root/run-82ef.2": "run-82ef.2"},
        {"annabel/worker-1": "anna…worker-1", "roberta/worker-1": "robe…worker-1"},
        {"team-agent-1-backend-eu": "…1-backend-e…", "team-agent-2-backend-eu": "…2-backend-e…"},
    ],
    ids=["end", "start", "middle"],
)
def test_cards_show_the_part_of_an_owners_name_that_differs(plan, visit, owners):
    plan.write(1001)
    plan.write(1002)
    page = visit()
    names = page.locator(".graph-card-owner")
    for number, owner in enumerate(owners):
        plan.store.acting_as(owner).claim_task(task_id=1001 + number)
        expect(names.nth(number)).to_have_attribute("title", owner)
    expect(names).to_have_text(list(owners.values()))
    assert not any(name.evaluate(CLIPPED) for name in names.all())
    assert set(owners.values()) <= {text.split(" · ")[0] for text in Picture(page).texts}


def test_a_folded_group_never_looks_like_a_ready_task(plan, visit):
    plan.write(1, subject="Epic")
    plan.write(2, parent=1)
    plan.write(3)
    page = visit("?folded=1")
    group, task = card(page, 1), card(page, 3)
    expect(group.locator(".graph-card-state")).to_have_text("1 ready")
    for percent in 101, 60, 38:
        zoom_out_below(page, percent)
        assert background(group) != background(task)
        expect(group.locator(".graph-card-fold")).to_have_text("0/1")
        expect(group.locator(".graph-card-fold")).to_be_visible()
        expect(group.locator(".state-icon")).to_have_count(0)


def test_a_folded_parent_that_needs_a_person_says_so(plan, visit):
    plan.write(1, subject="Epic")
    plan.write(2, parent=1)
    plan.store.claim_task(task_id=2)
    page = visit("?folded=1")
    expect(card(page, 1).locator(".graph-card-state")).to_have_text("1 running")
    plan.store.hold_task(task_id=1, reason="Budget")
    expect(card(page, 1).locator(".graph-card-state")).to_have_text("Held")


def test_on_the_canvas_folded_groups_are_not_filled_like_ready_tasks(plan, visit):
    for number in range(1, 321, 2):
        plan.write(number)
        plan.write(number + 1, parent=number)
    page = visit("?folded=1", viewport={"width": 1000, "height": 600})
    page.evaluate("""() => document.documentElement.style.cssText =
        "--ready-fill: #eaf2ee; --ready-block: #34875b; --quiet-block: #bbbdc2" """)
    zoom_out_below(page, 60)
    expect(page.locator(".graph-card")).to_have_count(0)
    assert pixels(page, "--surface") > 10 * pixels(page, "--ready-fill")
    zoom_out_below(page, 24)
    assert pixels(page, "--quiet-block") > pixels(page, "--ready-block") > 0
