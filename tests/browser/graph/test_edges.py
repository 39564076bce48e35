"""How edges are drawn and chosen: implied order, junctions, and a selected task's blockers."""

import pytest
from playwright.sync_api import expect

from tests.support.drawing import box, drag, expect_cards, middle, settle
from tests.support.exports import Picture
from tests.support.in_place import PlanFile
from tests.support.pages import button, card, panel
from tests.support.server import serve

STEPS = """\
# Tasks: Shop

## Phase 1: Setup

- [ ] T001 [P] A
- [ ] T002 [P] B

## Phase 2: Core

- [ ] T003 [P] C
- [ ] T004 [P] D
- [ ] T005 E
- [ ] T006 F
"""

# The share of a level stretch of the screen that has ink on the canvas.
INKED = """([left, right, y]) => {
  const canvas = document.querySelector(".graph-backdrop");
  const at = canvas.getBoundingClientRect();
  const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
  copy.drawImage(canvas, 0, 0);
  let inked = 0;
  for (let x = left; x < right; x++) {
    const { data } = copy.getImageData(x - at.x, y - at.y - 2, 1, 5);
    inked += [0, 4, 8, 12, 16].some((i) => data[i] < 225 && data[i + 3] > 60);
  }
  return inked / (right - left);
}"""


def inked_between(page, blocker, task):
    left, right = box(page, blocker), box(page, task)
    stretch = [left["x"] + left["width"] + 2, right["x"] - 8, middle(page, task)[1]]
    return page.evaluate(INKED, stretch)


def legend(page):
    return page.get_by_role("list", name="Legend").get_by_role("listitem")


def write(plan, **blockers):
    """Tasks 1, 2, 3 and so on, named by letters, each waiting for the letters given."""
    for letter, letters in blockers.items():
        ids = [ord(each) - ord("@") for each in letter + letters]
        plan.write(ids[0], subject=letter, blockedBy=ids[1:])


def test_implied_order_is_dashed_until_the_plan_states_it(open_page, tmp_path):
    plan = PlanFile(tmp_path, "specs/001-shop/tasks.md", STEPS)
    with serve(cwd=plan.project) as server:
        page = open_page(server, server.login_url)
        expect(legend(page)).to_have_text(["Implied by order", "Each waits for all"])
        assert 0.4 < inked_between(page, "T005", "T006") < 0.85
        picture = Picture(page)
        implied = ["A dot", "B dot", "dot C", "dot D", "C E", "D E", "E F"]
        assert picture.lines() == dict.fromkeys(implied, "dashed")
        assert {"Implied by order", "Each waits for all"} <= set(picture.texts)

        plan.write(STEPS + "\n## Dependencies\n\n- T006 depends on T005\n- T003 depends on T001\n")
        expect(legend(page).first).to_have_text("Stated")
        assert inked_between(page, "T005", "T006") == 1
        stated = dict.fromkeys(["A C", "E F"], "solid")
        assert Picture(page).lines() == dict.fromkeys(implied, "dashed") | stated


def test_a_junction_holds_only_tasks_that_wait_for_all_its_blockers(plan, visit):
    write(plan, A="", B="", C="", D="", E="ABC", F="ABC", G="ABCD", H="AB")
    page = visit()
    legs = {"A dot", "B dot", "C dot", "dot E", "dot F", "dot G"}
    assert set(Picture(page).lines()) == legs | {"D G", "A H", "B H"}

    write(plan, E="A", F="B", H="C")
    expect(legend(page)).to_have_count(0)
    assert set(Picture(page).lines()) == {"A E", "B F", "C H", "A G", "B G", "C G", "D G"}


def test_a_selected_task_shows_an_arrow_from_each_blocker(plan, visit):
    write(plan, A="", B="A", C="A", D="ABC", E="BC")
    page = visit()
    assert "A D" not in Picture(page).lines()
    card(page, 4).click()
    expect_cards(page, 1, 2, 3, where=".is-blocker")
    expect(legend(page).last).to_have_text("Redundant")
    picture = Picture(page)
    assert picture.lines()["A D"] == "dotted"
    # These are its own arrow, both legs into the junction, and the one leg out of it.
    assert len(picture.root.findall("{*}path[@stroke='#1a1b1f']")) == 4


def test_a_redundant_edge_that_a_person_adds_is_drawn(plan, visit):
    write(plan, A="", B="A", C="B")
    page = visit()
    drag(page, middle(page, 1), middle(page, 3))
    expect(legend(page)).to_have_text(["Redundant"])
    assert Picture(page).lines() == {"A B": "solid", "B C": "solid", "A C": "dotted"}


def test_each_click_on_a_leg_selects_the_next_edge_through_it(plan, visit):
    write(plan, A="", B="", C="AB", D="AB")
    page = visit()
    arrow = box(page, 3)["x"] - 8, middle(page, 3)[1]
    for blocker in 1, 2:
        page.mouse.click(*arrow)
        expect(page.get_by_text(f"#3 waits for #{blocker}")).to_be_visible()
    button(page, "Remove edge").click()
    expect(legend(page)).to_have_count(0)
    assert set(Picture(page).lines()) == {"A C", "A D", "B D"}


def test_a_key_steps_through_a_tasks_edges(plan, visit):
    write(plan, A="", B="A", C="AB", D="C")
    page = visit("/tasks/3")
    settle(page)
    for key, task, blocker in ("x", 3, 1), ("x", 3, 2), ("x", 4, 3), ("x", 3, 1), ("Shift+X", 4, 3):
        page.locator(".graph-surface").press(key)
        expect(page.get_by_text(f"#{task} waits for #{blocker}")).to_be_visible()


@pytest.mark.parametrize(
    ("focus", "key"),
    [(".graph-surface", "Delete"), (".side", "Delete"), (".graph-surface", "Meta+Backspace")],
)
def test_delete_removes_the_selected_edge_and_never_the_task(plan, visit, focus, key):
    write(plan, A="", B="A")
    page = visit("/tasks/2")
    settle(page)
    page.locator(".graph-surface").press("x")
    page.locator(focus).press(key)
    expect(card(page, 2)).to_have_attribute("data-state", "ready")
    page.keyboard.press(key)
    # Had the second press deleted the task or asked about it, this would not bring the edge back.
    page.keyboard.press("Control+z")
    expect(card(page, 2)).to_have_attribute("data-state", "blocked")
    expect(panel(page)).to_contain_text("Waits for")
