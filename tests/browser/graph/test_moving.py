"""Getting about the graph with a mouse, fingers and keys."""

import pytest
from playwright.sync_api import expect

from tests.support.drawing import box, drag, expect_cards, fit, middle, settle, viewport, zoom
from tests.support.pages import button, card, panel

PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}


def long_chain(plan):
    """Too long to be read in one window, so it runs down the page."""
    for number in range(1, 201):
        plan.write(number, blockedBy=[number - 1] if number > 1 else [])


def test_drag_pans_and_the_wheel_zooms_about_the_pointer(plan, visit):
    plan.chain("One", "Two")
    page = visit()
    x, y = middle(page, 1)
    drag(page, (300, 700), (380, 650))
    assert middle(page, 1) == (x + 80, y - 50)

    page.mouse.move(x + 80, y - 50)
    page.mouse.wheel(0, -200)
    expect(page.locator(".graph-zoom-level")).to_have_text("141%")
    assert middle(page, 1) == pytest.approx((x + 80, y - 50), abs=1)
    fit(page)
    assert middle(page, 1) == (x, y)


def test_the_minimap_goes_where_it_is_clicked(plan, visit):
    long_chain(plan)
    page = visit()
    expect(card(page, 1)).to_be_in_viewport()
    minimap = page.locator(".graph-minimap")
    minimap.click(position={"x": 20, "y": minimap.bounding_box()["height"] - 4})
    expect(card(page, 199)).to_be_in_viewport()
    fit(page)
    expect(minimap).to_be_hidden()


def test_several_cards_are_selected_by_click_and_by_sweep(plan, visit):
    plan.chain("One", "Two", "Three")
    page = visit()
    card(page, 1).click()
    card(page, 3).click(modifiers=["Shift"])
    expect_cards(page, 1, 3, where=".is-selected")
    card(page, 1).click(modifiers=["Shift"])
    expect_cards(page, 3, where=".is-selected")
    page.mouse.click(300, 750)
    expect_cards(page, where=".is-selected")

    (x1, y), (x2, _) = middle(page, 1), middle(page, 2)
    page.keyboard.down("Shift")
    drag(page, (x1, y - 100), (x2, y + 100))
    expect_cards(page, 1, 2, where=".is-selected")


def test_arrow_keys_follow_edges_and_keep_the_card_in_view(plan, visit):
    plan.chain(*(f"Step {number}" for number in range(12)))
    plan.store.create_task(subject="Aside")
    page = visit()
    settle(page)
    surface = page.get_by_role("listbox", name="Dependency graph")
    for _ in range(12):
        surface.press("ArrowRight")
    expect_cards(page, 12, where=".is-selected")
    settle(page)
    expect(card(page, 12)).to_be_in_viewport(ratio=1)
    expect(surface).to_have_attribute("aria-activedescendant", card(page, 12).get_attribute("id"))
    surface.press("Shift+ArrowLeft")
    expect_cards(page, 11, 12, where=".is-selected")
    surface.press("ArrowDown")
    expect_cards(page, 13, where=".is-selected")
    surface.press("Enter")
    expect(panel(page)).to_be_focused()


def test_space_folds_and_unfolds(plan, visit):
    plan.write(1)
    plan.write(2, parent=1)
    page = visit("/tasks/2")
    expect_cards(page, 1, 2)
    page.locator(".graph-surface").press("Space")
    expect_cards(page, 1)
    page.keyboard.press("Space")
    expect_cards(page, 1, 2)


def test_the_panel_does_not_cover_the_card_that_opened_it(plan, visit):
    plan.chain(*"ABCDE")
    page = visit()
    card(page, 5).click()
    expect(panel(page)).to_be_visible()
    found = box(page, 5)
    assert found["x"] + found["width"] <= panel(page).bounding_box()["x"]


@pytest.mark.parametrize("screen", [{}, PHONE], ids=["desktop", "phone"])
@pytest.mark.parametrize("path", ["/tasks/3", "?side=attention"])
def test_a_link_with_a_panel_opens_on_the_room_that_the_panel_leaves(plan, visit, path, screen):
    plan.chain(*"ABC")
    page = visit(path, **screen)
    expect(panel(page)).to_be_visible()
    opened = viewport(page)
    # With the panel's code and styles already there, nothing can arrive late.
    page.get_by_role("link", name="Table").click()
    page.reload()
    expect(panel(page)).to_be_visible()
    page.get_by_role("link", name="Graph").click()
    assert viewport(page) == opened


@pytest.mark.parametrize("task_id", [60, 100])
def test_a_link_to_a_card_out_of_view_opens_with_it_in_the_middle(plan, visit, task_id):
    long_chain(plan)
    page = visit(f"/tasks/{task_id}")
    _, y = middle(page, task_id)
    surface = page.locator(".graph-surface").bounding_box()
    assert y == pytest.approx(surface["y"] + surface["height"] / 2, abs=4)


def test_fingers_pan_pinch_and_tap(plan, visit):
    plan.chain("One", "Two", "Three", "Four")
    page = visit(**PHONE)
    session = page.context.new_cdp_session(page)

    def gesture(*frames):
        for kind, points in zip(
            ("touchStart", "touchMove", "touchEnd"), (*frames, []), strict=True
        ):
            fingers = [{"x": x, "y": y, "id": number} for number, (x, y) in enumerate(points)]
            session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})

    (x, y), before = middle(page, 1), zoom(page)
    gesture([(x, y)], [(x, y - 60)])
    assert middle(page, 1) == pytest.approx((x, y - 60), abs=1)
    gesture([(x - 40, y), (x + 40, y)], [(x - 60, y), (x + 60, y)])
    assert zoom(page) == pytest.approx(before * 1.5, abs=2)

    card(page, 1).tap()
    expect(panel(page)).to_be_visible()
    found = box(page, 1)
    assert found["y"] + found["height"] <= panel(page).bounding_box()["y"]


def test_with_reduced_motion_the_camera_jumps(plan, visit):
    plan.chain("One", "Two")
    page = visit(reduced_motion="reduce")
    settle(page)
    first_frame = button(page, "Zoom in").evaluate(
        """async (button) => {
          button.click();
          await new Promise(requestAnimationFrame);
          return document.querySelector(".graph-cards").style.transform;
        }"""
    )
    assert "scale(1.4)" in first_frame
    assert viewport(page) == first_frame
