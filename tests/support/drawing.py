"""Ways to look at the graph in a browser, and plans large enough to strain it."""

import json
import random
import re

from playwright.sync_api import expect

from tests.support.pages import button, card

# Asked once a frame: painted, and for three frames in a row nothing has moved.
SETTLED = """() => {
  const busy =
    !performance.getEntriesByName("graph-painted").length ||
    document.querySelector(".graph-surface.is-moving") ||
    document.querySelector(".graph-surface").getAnimations({ subtree: true }).length;
  window.stillFrames = busy ? 0 : (window.stillFrames ?? 0) + 1;
  return window.stillFrames > 3 && delete window.stillFrames;
}"""

COUNT_PIXELS = """(token) => {
  const hex = getComputedStyle(document.documentElement).getPropertyValue(token).trim();
  const wanted = [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16));
  const canvas = document.querySelector(".graph-backdrop");
  const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
  copy.drawImage(canvas, 0, 0);
  const { data } = copy.getImageData(0, 0, canvas.width, canvas.height);
  let count = 0;
  for (let at = 0; at < data.length; at += 4) {
    const same = wanted.every((value, i) => Math.abs(data[at + i] - value) < 6);
    if (same && data[at + 3] > 100) count++;
  }
  return count;
}"""


def settle(page):
    page.wait_for_function(SETTLED)


def pixels(page, token):
    """How much of the canvas has the colour of a CSS token."""
    settle(page)
    return page.evaluate(COUNT_PIXELS, token)


def box(page, task_id):
    expect(card(page, task_id)).to_be_attached()
    settle(page)
    return {side: round(size) for side, size in card(page, task_id).bounding_box().items()}


def middle(page, task_id):
    found = box(page, task_id)
    return found["x"] + found["width"] / 2, found["y"] + found["height"] / 2


def viewport(page):
    settle(page)
    return page.locator(".graph-cards").evaluate("layer => layer.style.transform")


def zoom(page):
    settle(page)
    return int(page.locator(".graph-zoom-level").inner_text().strip("<%"))


def drag(page, start, end):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=4)
    page.mouse.up()


def tool(page, name):
    return page.get_by_role("group", name="Graph", exact=True).get_by_role("button", name=name)


def from_menu(page, name):
    page.get_by_label("More graph options").click()
    page.locator(".graph-menu").get_by_role("button", name=re.compile(f"^{name}")).click()


def fit(page):
    button(page, "Fit to window").click()
    settle(page)


def expect_cards(page, *ids, where=""):
    """Exactly these cards are in view, or match the selector `where`."""
    page.wait_for_function(
        """([selector, ids]) => ids === [...document.querySelectorAll(selector)]
             .map((card) => card.dataset.id).sort().join()""",
        arg=[f".graph-card{where}", ",".join(sorted(map(str, ids)))],
    )


def write_forest(folder, size, group=0, seed=1):
    """Small components with 1.5 edges a task, 30% completed. With `group`, so many to a parent."""
    roll = random.Random(seed)
    first = end = 1
    for number in range(1, size + 1):
        if number == end:
            first, end = number, number + (group or roll.randint(3, 30))
        earlier = range(first + bool(group), number)
        task = {
            "id": number,
            "subject": f"{'Milestone' if group and number == first else 'Task'} {number}",
            "status": "completed"
            if bool(group) <= number - first < (end - first) * 0.3
            else "pending",
            "blockedBy": roll.sample(earlier, min(len(earlier), roll.randint(1, 2))),
            **({"parent": first} if group and number != first else {}),
        }
        (folder / f"task_{number}.json").write_text(json.dumps(task))
