"""Adding and removing edges in the graph."""

from playwright.sync_api import expect

from tests.support.drawing import box, drag, expect_cards, middle, pixels
from tests.support.pages import Plan, button, card
from tests.support.server import serve


def click_edge_into(page, task_id):
    found = box(page, task_id)
    page.mouse.click(found["x"] - 20, found["y"] + found["height"] / 2)


def test_dragging_from_card_to_card_adds_an_edge(plan, visit):
    plan.write(1)
    plan.write(2)
    page = visit()
    drag(page, middle(page, 2), middle(page, 1))
    expect(card(page, 1)).to_have_attribute("data-state", "blocked")
    assert plan.read(1)["blockedBy"] == [2]
    assert box(page, 2)["x"] < box(page, 1)["x"]
    page.keyboard.press("Control+z")
    expect(card(page, 1)).to_have_attribute("data-state", "ready")


def test_the_view_follows_a_group_that_a_new_edge_pushes_away(plan, visit):
    plan.chain(*"ABCDE")
    plan.write(6, subject="Epic")
    plan.write(7, parent=6)
    page = visit()
    drag(page, middle(page, 5), middle(page, 7))
    expect(card(page, 7)).to_have_attribute("data-state", "blocked")
    assert box(page, 5)["x"] < box(page, 7)["x"]
    expect(card(page, 7)).to_be_in_viewport(ratio=1)


def test_escape_abandons_a_drag(plan, visit):
    plan.write(1)
    plan.write(2)
    page = visit()
    start, end = middle(page, 1), middle(page, 2)
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=3)
    expect(page.get_by_text("#2 will wait for #1")).to_be_visible()
    page.keyboard.press("Escape")
    page.mouse.up()
    # The opposite edge would be refused if the first had been added.
    drag(page, end, start)
    expect(card(page, 1)).to_have_attribute("data-state", "blocked")
    expect(card(page, 2)).to_have_attribute("data-state", "ready")


def test_a_cycle_is_refused_and_drawn(plan, visit):
    plan.chain("One", "Two", "Three")
    plan.store.create_task(subject="Aside")
    page = visit()
    drag(page, middle(page, 3), middle(page, 1))
    expect(page.locator(".graph").get_by_role("alert")).to_contain_text("cycle")
    expect_cards(page, 1, 2, 3, where="[data-tone=cycle]")
    assert pixels(page, "--state-trouble") > 500
    assert plan.read(1)["blockedBy"] == []
    page.keyboard.press("Escape")
    assert pixels(page, "--state-trouble") == 0


def test_the_keyboard_adds_an_edge(plan, visit):
    plan.write(1)
    plan.write(2)
    page = visit("/tasks/1")
    box(page, 2)
    for key in ("l", "ArrowRight", "Enter"):
        page.locator(".graph-surface").press(key)
    expect(card(page, 2)).to_have_attribute("data-state", "blocked")


def test_an_edge_is_selected_and_removed(plan, visit):
    plan.chain("One", "Two", "Three")
    page = visit()
    click_edge_into(page, 3)
    expect(page.get_by_text("#3 waits for #2")).to_be_visible()
    button(page, "Remove edge").click()
    expect(card(page, 3)).to_have_attribute("data-state", "ready")
    click_edge_into(page, 2)
    page.keyboard.press("Delete")
    expect(card(page, 2)).to_have_attribute("data-state", "ready")


def test_on_a_read_only_server_a_drag_only_pans(tmp_path, open_page):
    with Plan(tmp_path / "shop" / ".tasks") as plan:
        plan.chain("One", "Two")
    with serve(plan.folder, args=["--read-only"]) as server:
        page = open_page(server, "/s/shop")
        start, end = middle(page, 1), middle(page, 2)
        drag(page, start, end)
        assert middle(page, 1) == end
        click_edge_into(page, 2)
        expect(page.get_by_text("#2 waits for #1")).to_be_visible()
        expect(button(page, "Remove edge")).to_have_count(0)
