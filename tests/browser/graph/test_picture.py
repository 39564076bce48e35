"""What the graph shows."""

from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

from tests.support.drawing import box, drag, expect_cards, from_menu, pixels, tool, viewport
from tests.support.exports import download
from tests.support.pages import button, card


def diamond(plan):
    """1 → 2 → 3 → 5 and 1 → 4 → 5, with 6 unlinked."""
    for number, blockers in enumerate([[], [1], [2], [1], [3, 4], []], 1):
        plan.write(number, blockedBy=blockers)


def test_cards_run_left_to_right_with_state_and_owner(plan, visit):
    plan.chain("Design", "Build")
    plan.store.create_task(subject="Aside")
    plan.store.claim_task(task_id=1)
    page = visit()
    expect(card(page, 1).locator(".graph-card-state")).to_have_text("In progress")
    expect(card(page, 1).locator(".graph-card-owner")).to_have_text("ada")
    expect(card(page, 2).locator(".graph-card-state")).to_have_text("Blocked")
    design, build, aside = (box(page, number) for number in (1, 2, 3))
    assert design["x"] + design["width"] < build["x"]
    assert aside["y"] > design["y"] + 1.5 * design["height"]
    assert pixels(page, "--edge") > 0


def test_selection_lights_upstream_and_downstream(plan, visit):
    diamond(plan)
    page = visit()
    card(page, 2).click()
    expect_cards(page, 1, 2, 3, 5, where="[data-tone=lit]")
    expect_cards(page, 4, 6, where="[data-tone=dim]")


def test_cards_keep_their_places_until_tidy(plan, visit):
    plan.chain("One", "Two", "Three")
    page = visit()
    before = [box(page, number) for number in (1, 2, 3)]
    plan.finish(1)
    plan.store.create_task(subject="Four", blocked_by=[1])
    expect(card(page, 4)).to_be_visible()
    plan.store.update_task(task_id=3, remove_blocked_by=[2], add_blocked_by=[1])
    expect(card(page, 3)).to_have_attribute("data-state", "ready")
    assert [box(page, number) for number in (1, 2, 3)] == before

    tool(page, "Tidy").click()
    assert box(page, 3)["x"] == box(page, 2)["x"]


def test_a_large_plan_opens_on_unfinished_work(plan, visit):
    for number in range(1, 71):
        plan.write(number, status="completed" if number > 2 else "pending")
    page = visit()
    expect_cards(page, 1, 2)
    tool(page, "Finished").click()
    expect(card(page, 3)).to_be_visible()
    page.go_back()
    expect_cards(page, 1, 2)


def test_showing_finished_work_keeps_the_place(plan, visit):
    for number in range(1, 81):
        status = "completed" if number <= 40 else "pending"
        plan.write(number, status=status, blockedBy=[number - 1] if number > 1 else [])
    page = visit()
    before = box(page, 41)
    drag(page, (500, 750), (900, 750))
    tool(page, "Finished").click()
    expect(card(page, 40)).to_be_in_viewport()
    assert box(page, 41) == {**before, "x": before["x"] + 400}


def test_a_link_to_a_hidden_task_in_a_folded_group_shows_it(plan, visit):
    for number in range(1, 71):
        plan.write(
            number,
            status="completed" if number > 1 else "pending",
            parent=2 if number > 2 else None,
        )
    page = visit("/tasks/40?finished=1")
    expect(card(page, 40)).to_be_in_viewport()
    expect_cards(page, 40, where=".is-selected")


def test_nothing_to_show_says_why(plan, visit):
    plan.write(1, status="completed")
    page = visit("?finished=0")
    expect(page.get_by_text("Everything is finished")).to_be_visible()
    button(page, "Show finished tasks").click()
    expect_cards(page, 1)
    expect(visit("?q=nothing").get_by_text("No task matches")).to_be_visible()


def test_redundant_edges_are_hidden_until_asked_for(plan, visit):
    plan.chain("One", "Two", "Three")
    page = visit()
    bare = pixels(page, "--edge")
    plan.store.update_task(task_id=3, add_blocked_by=[1], subject="Last")
    expect(card(page, 3)).to_contain_text("Last")
    assert pixels(page, "--edge") == bare
    from_menu(page, "Show redundant edges")
    assert pixels(page, "--edge") > bare


def test_cycles_and_missing_blockers_are_drawn_as_trouble(plan, visit):
    plan.write(1, blockedBy=[2])
    plan.write(2, blockedBy=[1])
    plan.write(3, blockedBy=[9])
    page = visit()
    expect(card(page, 1)).to_contain_text("In a cycle")
    expect(card(page, 9)).to_contain_text("Missing")
    assert pixels(page, "--state-trouble") > 500

    plan.write(1)
    plan.write(9, subject="Found")
    expect(card(page, 9)).to_contain_text("Found")
    expect(card(page, 2).locator(".graph-card-state")).to_have_text("Blocked")
    assert pixels(page, "--state-trouble") == 0


def test_the_critical_path_follows_the_plan(plan, visit):
    diamond(plan)
    page = visit()
    tool(page, "Critical path").click()
    expect_cards(page, 1, 2, 3, 5, where="[data-tone=lit]")
    assert pixels(page, "--accent") > 0
    for number in (1, 2, 3):
        plan.finish(number)
    expect_cards(page, 4, 5, where="[data-tone=lit]")


def test_waves_are_columns(plan, visit):
    diamond(plan)
    page = visit()
    plan.finish(1)
    tool(page, "Waves").click()
    expect_cards(page, 2, 3, 4, 5, 6)
    x = {number: box(page, number)["x"] for number in range(2, 7)}
    assert x[2] == x[4] == x[6] < x[3] < x[5]


def test_focus_shows_a_neighbourhood(plan, visit):
    plan.chain(*"ABCDEFG")
    page = visit("/tasks/4")
    tool(page, "Focus").click()
    expect_cards(page, 2, 3, 4, 5, 6)
    button(page, "Fewer steps").click()
    expect_cards(page, 3, 4, 5)
    button(page, "Show the whole graph").click()
    expect(card(page, 2)).to_be_attached()


def test_a_folded_group_shows_its_progress(plan, visit):
    plan.write(1, subject="Epic")
    plan.write(2, parent=1)
    plan.write(3, parent=1)
    page = visit()
    card(page, 1).locator(".graph-card-fold").click()
    expect_cards(page, 1)
    expect(card(page, 1)).to_contain_text("0/2")
    plan.finish(2)
    expect(card(page, 1)).to_contain_text("1/2")
    from_menu(page, "Unfold all groups")
    expect_cards(page, 1, 2, 3)


def test_folding_a_group_closes_its_space_and_leaves_it_under_the_pointer(plan, visit):
    plan.write(1, subject="Epic")
    for number in 2, 3, 4:
        plan.write(number, parent=1, blockedBy=[number - 1] if number > 2 else [])
    plan.write(5, blockedBy=[1])
    page = visit()
    before = box(page, 1)
    card(page, 1).locator(".graph-card-fold").click()
    expect_cards(page, 1, 5)
    folded = box(page, 1)
    assert (folded["x"], folded["y"]) == pytest.approx((before["x"], before["y"]), abs=1)
    assert box(page, 5)["x"] - folded["x"] < 2 * folded["width"]


def test_a_group_expands_while_a_task_completes(plan, visit):
    plan.chain("Design", "Build")
    plan.write(3, subject="Epic", blockedBy=[1])
    plan.write(4, parent=3)
    plan.write(5, parent=3, blockedBy=[4])
    page = visit("/tasks/2", viewport={"width": 1920, "height": 1080})
    from_menu(page, "Fold all groups")
    expect_cards(page, 1, 2, 3)
    before = viewport(page), box(page, 2)

    plan.store.claim_task(task_id=1)
    card(page, 3).locator(".graph-card-fold").click()
    plan.store.complete_task(task_id=1)
    expect(card(page, 4)).to_have_attribute("data-state", "ready")
    assert (viewport(page), box(page, 2)) == before
    expect_cards(page, 2, where=".is-selected")


def test_exports_hold_the_whole_graph_and_keep_text_as_text(plan, visit):
    family = "👨‍👩‍👧‍👦"
    subjects = ["<script>&amp;", "bell\x07", family * 40, *(f"Step {n}" for n in range(20))]
    for number, subject in enumerate(subjects, 1):
        plan.write(number, subject=subject, blockedBy=[number - 1] if number > 1 else [])
    page = visit()
    name, content = download(page, "Export as SVG")
    texts = [text.text for text in ElementTree.fromstring(content).findall("{*}text")]
    assert name == f"{plan.name}.svg"
    assert {"<script>&amp;", "bell\ufffd", "Step 19"} <= set(texts)
    assert {text.replace(family, "") for text in texts if "👨" in text} == {"", "…"}

    name, content = download(page, "Export as PNG")
    assert (name, content[:4]) == (f"{plan.name}.png", b"\x89PNG")
    assert int.from_bytes(content[16:20]) > 4 * 280
