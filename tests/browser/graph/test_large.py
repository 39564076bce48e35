"""Plans that strain a drawing. The benchmarks say how fast; these say that it works."""

import random

from playwright.sync_api import expect

from benchmarks import graphs
from tests.support.drawing import fit, from_menu, middle, settle, write_forest, zoom
from tests.support.pages import card, count, panel
from tests.support.server import wait_for

READ_CANVAS = """() => {
  const canvas = document.querySelector(".graph-backdrop");
  const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
  copy.fillRect(0, 0, canvas.width, canvas.height);
  copy.drawImage(canvas, 0, 0);
  (window.pictures ??= []).push(copy.getImageData(0, 0, canvas.width, canvas.height).data);
}"""
REPAINT = "document.documentElement.dataset.theme += ''"
SHOWN = "(count) => performance.getEntriesByName('graph-painted')[0].detail.shown === count"
DIFFERENCE = """([a, b]) =>
  pictures[a].filter((value, at) => Math.abs(value - pictures[b][at]) > 16).length"""


def assert_patched_like_a_full_paint(page, changed, tolerated):
    """The canvas has been read once before the changes. The numbers count colour values."""
    settle(page)
    page.evaluate(READ_CANVAS)
    page.evaluate(REPAINT)
    settle(page)
    page.evaluate(READ_CANVAS)
    assert page.evaluate(DIFFERENCE, [0, 1]) > changed
    assert page.evaluate(DIFFERENCE, [1, 2]) < tolerated


def test_200_densely_linked_tasks(plan, visit):
    roll = random.Random(1)
    for number in range(1, 201):
        plan.write(number, blockedBy=[n for n in range(1, number) if roll.random() < 0.3])
    page = visit()
    settle(page)
    from_menu(page, "Show redundant edges")
    page.locator(".graph-card[data-state=ready]").first.click()
    expect(panel(page)).to_be_visible()
    fit(page)
    assert zoom(page) < 20


def test_a_chain_of_5000(plan, visit):
    for number in range(1, 5001):
        plan.write(number, blockedBy=[number - 1] if number > 1 else [])
    page = visit("/tasks/5000")
    expect(card(page, 5000)).to_be_in_viewport()
    expect(card(page, 4999)).to_have_attribute("data-tone", "lit")
    assert page.locator(".graph-card").count() < 100
    x, y = middle(page, 5000)
    page.mouse.move(x, y)
    page.mouse.wheel(100, 0)
    wait_for(lambda: middle(page, 5000) == (x - 100, y))


def test_a_linked_task_comes_into_view_when_it_arrives(plan, visit):
    plan.chain(*(f"Task {number}" for number in range(1, 200)))
    page = visit("/tasks/200")
    expect(card(page, 1)).to_be_in_viewport()
    plan.store.create_task("Late", blocked_by=[199])
    expect(card(page, 200)).to_be_in_viewport()


def test_a_crowded_plan_opens_as_its_groups(plan, visit):
    write_forest(plan.folder, 2000, group=100)
    page = visit()
    expect(page.locator(".graph-card.is-folded")).to_have_count(20)
    expect(card(page, 1901)).to_be_in_viewport()
    expect(card(page, 1)).to_contain_text("29/99")
    page.mouse.dblclick(*middle(page, 1))
    expect(page.locator(".graph-card.is-group")).to_have_count(1)


def test_patching_far_cards_gives_the_picture_that_a_full_paint_would(plan, visit):
    write_forest(plan.folder, 300, group=30)
    page = visit("?finished=1&folded=0")
    settle(page)
    fit(page)
    expect(page.locator(".graph-card")).to_have_count(0)
    page.evaluate(READ_CANVAS)
    for _ in range(5):
        plan.store.complete_task(task_id=plan.store.claim_next().task.id)
    expect(count(page, "completed")).to_have_text("85")
    assert_patched_like_a_full_paint(page, changed=500, tolerated=50)


def test_patching_near_edges_gives_the_picture_that_a_full_paint_would(plan, visit):
    plan.store.create_tasks(graphs.drafts(graphs.generate(400)))
    page = visit("?finished=1")
    settle(page)
    page.evaluate(REPAINT)  # The first paint is of a smaller canvas.
    settle(page)
    page.evaluate(READ_CANVAS)
    ready = page.eval_on_selector_all(
        ".graph-card[data-state=ready]", "cards => cards.map((card) => card.dataset.id)"
    )
    for task_id in ready:
        plan.store.claim_task(task_id)
        plan.store.complete_task(task_id)
    expect(count(page, "completed")).to_have_text(str(len(ready)))
    assert_patched_like_a_full_paint(page, changed=100, tolerated=20)


def test_patching_in_new_tasks_gives_the_picture_that_a_full_paint_would(plan, visit):
    plan.store.create_tasks(graphs.drafts(graphs.generate(400, "forest")))
    page = visit("/tasks/1")  # With a selection, the view stays where it is.
    settle(page)
    page.evaluate(REPAINT)
    settle(page)
    page.evaluate(READ_CANVAS)
    for number, blockers in enumerate([[1], [2], [2, 3], [2, 3], [1, 2], [401]], start=401):
        plan.store.create_task("Late", blocked_by=blockers)
        page.wait_for_function(SHOWN, arg=number)
    assert_patched_like_a_full_paint(page, changed=100, tolerated=20)
