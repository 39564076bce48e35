"""Keyboard-only use, axe-core in both themes, phone width, and text that stays text."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.support.pages import button, card, panel, row, section
from tests.support.requests import ask, ask_permission, item, submit_for_review
from tests.support.server import wait_for

AXE = Path(__file__).parents[2] / "node_modules/axe-core/axe.min.js"
# Preloading copies imported style sheets into inline ones, which the page's policy forbids.
VIOLATIONS = """async () => (await axe.run({ preload: false })).violations
  .filter(({ impact }) => impact === "serious" || impact === "critical")
  .flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`))"""
MARKUP = '<img src=x onerror="window.ran=1"><script>window.ran=1</script>'
# What shows that each view has finished drawing.
VIEWS = {
    "1": ".graph-card",
    "2": ".card",
    "3": ".table-row",
    "4": ".activity-entry",
    "5": ".bottleneck",
}


@pytest.fixture
def every_state(plan):
    plan.chain("Design", "Build", "Test", "Ship")
    plan.finish(1, result="Done")
    plan.store.claim_task(task_id=2)
    plan.store.update_task(task_id=3, description="# Plan\n\n`make`", labels=["qa"], note="Soon")
    plan.write(5, status="failed")
    plan.write(6, blockedBy=[5])
    plan.write(7, hold="Needs review")
    plan.write(8)
    for task_id in (10, 11, 12):
        plan.write(task_id)
    plan.store.get_graph()
    ask(plan.store, 10, "Which?", choices=["This " * 30, "That"])
    ask_permission(plan.store, 11, "x" * 200)
    submit_for_review(plan.store, 12)
    plan.file(9).write_text("{")
    return plan


def tour(page):
    """Stops at every view and panel."""
    for key, drawn in VIEWS.items():
        page.keyboard.press(key)
        expect(page.locator(drawn).first).to_be_visible()
        yield key
    page.keyboard.press("a")
    expect(panel(page)).to_contain_text("Needs attention")
    page.locator(".recap summary").click()
    yield "attention"
    item(page, 12).get_by_role("link", name="Review the changes").click()
    button(page, "Comment on line 1").click()
    yield "review"


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_axe_finds_no_serious_violation(every_state, visit, theme):
    if not AXE.exists():
        pytest.skip("needs axe-core: run `npm install`")
    page = visit("/tasks/3", color_scheme=theme, reduced_motion="reduce")
    expect(section(page, "History")).to_be_visible()
    page.evaluate(AXE.read_text() + ";0")
    found = {stop: page.evaluate(VIOLATIONS) for stop in tour(page)}
    page.keyboard.press("Escape")
    for key in ["c", "Control+k", "f", "?"]:
        page.keyboard.press(key)
        expect(page.get_by_role("dialog")).to_be_visible()
        found[key] = page.evaluate(VIOLATIONS)
        page.keyboard.press("Escape")
    page.goto("/?all")
    expect(page.locator("a.store").first).to_be_visible()
    page.evaluate(AXE.read_text() + ";0")
    found["home"] = page.evaluate(VIOLATIONS)

    assert {stop: violations for stop, violations in found.items() if violations} == {}


def test_nothing_spills_over_the_side_of_a_phone(every_state, visit):
    page = visit("/tasks/3", viewport={"width": 390, "height": 844})
    widest = "Math.max(...[...document.querySelectorAll(s)].map((one) => one.scrollWidth))"
    for stop in tour(page):
        parts = "#app, .header, .side-body, .view:not(.board)"
        assert page.evaluate(f"(s) => {widest}", parts) <= 390, stop
        expect(page.get_by_role("link", name="Insights")).to_be_in_viewport()


def test_a_plan_can_be_steered_from_the_keyboard_alone(plan, visit):
    plan.chain("Design")
    page = visit()
    press, write = page.keyboard.press, page.keyboard.type

    press("c")
    write("Build\n")
    expect(panel(page)).to_contain_text("Build")
    press("w")
    write("design\n")
    expect(card(page, 2)).to_have_attribute("data-state", "blocked")

    press("Control+k")
    write("board\n")
    expect(page.get_by_role("listbox", name="Blocked")).to_be_focused()
    press("ArrowRight")
    expect(row(page, 1)).to_have_attribute("aria-selected", "true")
    press("t")
    expect(row(page, 1)).to_have_attribute("data-state", "in_progress")
    press("d")
    expect(row(page, 2)).to_have_attribute("data-state", "ready")

    press("3")
    expect(page.get_by_role("grid")).to_be_focused()
    press("ArrowUp")
    press("Enter")
    expect(panel(page)).to_be_focused()
    press("e")
    expect(page.get_by_label("Subject")).to_be_focused()
    press("End")
    write(" it\n")
    expect(row(page, 2)).to_contain_text("Build it")
    expect(page.get_by_role("dialog")).to_have_count(0)

    press("Escape")
    expect(panel(page)).to_have_count(0)
    press("/")
    write("design")
    expect(row(page, 2)).to_have_count(0)
    press("Escape")
    press("?")
    expect(page.get_by_role("dialog")).to_contain_text("Command palette")


def test_the_palette_finds_a_task(plan, visit):
    plan.chain("Design", "Build")
    page = visit()
    page.keyboard.press("Control+k")
    page.keyboard.type("#2\n")
    expect(panel(page).get_by_role("heading", name="Build")).to_be_visible()


def test_markup_in_every_field_stays_text(plan, visit):
    markdown = f"{MARKUP}\n\n[link](javascript:window.ran=1) ![image](/healthz)"
    fields = {"subject": MARKUP, "labels": [MARKUP], "phase": MARKUP, "description": markdown}
    plan.store.create_task(**fields, metadata={MARKUP: MARKUP})
    plan.store.create_task(**fields, hold=MARKUP, blocked_by=[1])
    plan.store.create_task(**fields, blocked_by=[2])
    plan.store.update_task(task_id=1, note=markdown)
    plan.finish(1, result=markdown)
    plan.write(4, subject=MARKUP, status="failed", owner=MARKUP, reason=MARKUP)
    plan.write(5, status=MARKUP)
    for task_id in (10, 11, 12):
        plan.write(task_id, subject=MARKUP)
    plan.store.get_graph()
    ask(plan.store, 10, MARKUP, choices=[MARKUP])
    ask_permission(plan.store, 11, MARKUP)
    submit_for_review(plan.store, 12)
    page = visit("/tasks/1")
    for name in ["Description", "Result", "Notes", "Metadata"]:
        expect(section(page, name)).to_contain_text(MARKUP)
    expect(page.locator(".markdown")).to_have_count(3)
    injected = page.locator("body :is(img, script, [onerror], [href^=javascript])")

    for stop in tour(page):
        expect(page.locator(".workspace")).to_contain_text(MARKUP)
        assert injected.count() == 0, stop
    button(page, "Filter").click()
    expect(page.get_by_role("option", name=MARKUP)).to_have_count(3)
    assert injected.count() == 0
    assert page.evaluate("window.ran") is None


def test_the_first_frame_is_already_dark(plan, visit):
    page = visit(color_scheme="dark")
    page.add_init_script(
        "requestAnimationFrame(() => window.first = document.documentElement.dataset.theme ?? '')"
    )
    held = []
    page.route("**/js/main.js", lambda route: held.append(route))
    page.reload(wait_until="commit")
    page.wait_for_timeout(300)  # A browser that does not wait would draw by now.
    wait_for(lambda: page.evaluate("1") and held)
    held[0].continue_()
    page.locator("html[data-ready]").wait_for()
    assert page.evaluate("first") == "dark"


def test_opening_the_graph_does_not_wait_for_the_locale(plan, visit):
    """Intl takes tens of milliseconds to start."""
    plan.chain("One", "Two")
    plan.finish(1)
    page = visit()
    page.add_init_script("Number.prototype.toLocaleString = () => { throw new Error('Intl') }")
    page.reload()
    expect(page.get_by_role("button", name="Finished 1")).to_be_visible()
