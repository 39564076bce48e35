"""A person makes random gestures while an agent writes. The page stays true throughout.

For a longer search: WALK_SEEDS=1-20 WALK_STEPS=200 pytest tests/browser/test_random_walk.py
"""

import os
import random
from contextlib import suppress

import pytest
from playwright.sync_api import TimeoutError as PageTimeout
from playwright.sync_api import expect

from graphstore import TaskError
from tests.support.drawing import drag, settle
from tests.support.page_messages import MessageChecker

FIRST_SEED, LAST_SEED = map(int, os.environ.get("WALK_SEEDS", "1-1").split("-"))
STEPS = int(os.environ.get("WALK_STEPS", "50"))
MOST_TASKS = 16  # The table then draws every row.

TASKS = ".graph-card:not([data-state=group]), .table-row[data-id], .card[data-id]"

# Keeps each message, and counts the requests that the page has not finished reading.
RECORDER = """
window.said = [];
window.waiting = 0;
for (const [owner, name] of [[window, "fetch"], [Response.prototype, "json"]]) {
  const original = owner[name];
  owner[name] = function (...args) {
    window.waiting++;
    return original.apply(this, args).finally(() => window.waiting--);
  };
}
new MutationObserver(() => {
  const notices = ".notice p, dialog .form-error, .graph-note[role=alert]";
  for (const notice of document.querySelectorAll(notices)) {
    if (notice.recorded !== notice.textContent) window.said.push(notice.textContent);
    notice.recorded = notice.textContent;
  }
}).observe(document, { subtree: true, childList: true, characterData: true });
"""
IS_QUIET = """() => {
  window.quietFrames = window.waiting ? 0 : (window.quietFrames ?? 0) + 1;
  return window.quietFrames > 2 && delete window.quietFrames;
}"""
MIDDLES = """(elements) => elements.flatMap((element) => {
  const { x, y, width, height } = element.getBoundingClientRect();
  const middle = [x + width / 2, y + height / 2];
  return element.contains(document.elementFromPoint(...middle)) ? [middle] : [];
})"""
# The graph keeps its cards while another view is open, and updates them when it is shown again.
DIFFERENCES = """([selector, tasks, counts]) => [
  ...Object.entries(counts).filter(([state, count]) =>
    document.querySelector(`[data-count=${state}] b`)?.textContent !== String(count)),
  ...[...document.querySelectorAll(selector)]
    .filter((one) => one.checkVisibility({ visibilityProperty: true }))
    .map(({ dataset, textContent }) => [dataset.id, dataset.state, textContent])
    .filter(([id, state, text]) => tasks[id]?.state !== state || !text.includes(tasks[id].subject)),
]"""


class Agent:
    """Writes just before a gesture lands, and while the page's own write is on its way."""

    def __init__(self, store, roll):
        self.store, self.roll = store, roll

    def maybe_write(self):
        store, roll = self.store.acting_as(self.roll.choice(["ada", "bob"])), self.roll
        ids = [task.id for task in store.get_graph().tasks]
        if len(ids) < MOST_TASKS / 2:
            store.create_task(f"Found {roll.randrange(1000)}", blocked_by=ids[-1:])
        elif roll.random() < 0.5:
            one, other = roll.sample(ids, 2)
            writes = [
                *[lambda: store.claim_task(one)] * 4,
                lambda: store.complete_task(one, claim_first=True),
                lambda: store.release_task(one),
                lambda: store.fail_task(one, "Broke"),
                lambda: store.update_task(one, priority=roll.randrange(5)),
                lambda: store.update_task(one, add_blocked_by=[other]),
                lambda: store.delete_task(one),
            ]
            with suppress(TaskError):
                roll.choice(writes)()


class Person:
    """Aims at what was on screen a moment ago, and does not wait for it to hold still."""

    def __init__(self, page, agent, roll):
        self.page, self.agent, self.roll = page, agent, roll

    def aim(self, *selectors):
        """Returns a point on one element for each selector. The margin stands in for none."""
        found = [self.page.locator(selector).evaluate_all(MIDDLES) for selector in selectors]
        self.agent.maybe_write()
        return [self.roll.choice(points or [(1, 1)]) for points in found]

    def click(self, selector):
        self.page.mouse.click(*self.aim(selector)[0], click_count=self.roll.choice([1, 1, 2]))

    def select(self):
        self.page.mouse.click(*self.aim(TASKS)[0])

    def select_another(self):
        self.page.keyboard.down("Shift")
        self.select()
        self.page.keyboard.up("Shift")

    def press_a_button(self):
        self.click(".side-actions button")

    def remove_an_edge(self):
        self.click("[aria-label^='Remove the edge']")

    def press_a_key(self):
        self.agent.maybe_write()
        self.page.keyboard.press(self.roll.choice([*"tdurhpewb", "Delete", "ArrowDown"]))

    def create(self):
        if len(self.agent.store.get_graph().tasks) < MOST_TASKS - 1:
            self.page.keyboard.press("c")

    def add_a_note(self):
        if self.page.locator("#note").count():
            self.page.keyboard.press("n")
            self.page.keyboard.insert_text("Noted")
            self.page.keyboard.press("Control+Enter")
            self.page.keyboard.press("Escape")

    def drag(self):
        drag(self.page, *self.aim(TASKS, ".graph-card, .column h2"))

    def undo(self):
        self.agent.maybe_write()
        self.page.keyboard.press("Control+z")

    def accept_the_offer(self):
        self.click(".notice button:not([aria-label])")

    def change_view(self):
        self.page.keyboard.press(self.roll.choice("123"))

    def reload(self):
        self.page.reload()
        self.page.locator("html[data-ready] main:not([aria-busy=true])").wait_for()

    def answer(self):
        """Fills in the dialog that a gesture has opened, or picks its first choice."""
        if self.page.locator("dialog form input:focus").count():
            self.page.keyboard.press("Control+a")
            self.page.keyboard.insert_text(f"Typed {self.roll.randrange(10**6)}")
        for _ in range(self.roll.choice([1, 1, 2]) if self.page.locator(".editor").count() else 1):
            self.page.keyboard.press("Enter")


GESTURES = {
    Person.select: 5,
    Person.select_another: 3,
    Person.press_a_button: 7,
    Person.press_a_key: 6,
    Person.drag: 4,
    Person.undo: 3,
    Person.accept_the_offer: 2,
    Person.change_view: 2,
    Person.remove_an_edge: 1,
    Person.add_a_note: 1,
    Person.create: 1,
    Person.reload: 0.5,
}


def expect_the_store(page, store):
    graph = store.get_graph()
    tasks = {task.id: {"state": task.state, "subject": task.subject} for task in graph.tasks}
    states = ("in_progress", "ready", "blocked", "completed")
    counts = {
        state: sum(t.state == state and not t.request for t in graph.tasks) for state in states
    }
    wanted = [TASKS, tasks, counts]
    with suppress(PageTimeout):
        page.wait_for_function(f"(wanted) => !({DIFFERENCES})(wanted).length", arg=wanted)
    assert page.evaluate(DIFFERENCES, wanted) == [], tasks
    if page.locator(".graph-surface:visible").count():
        settle(page)


def finish(person):
    """Sees a gesture through its dialog, and returns what the page said."""
    page = person.page
    for leave_dialog in (person.answer, lambda: page.keyboard.press("Escape"), None):
        page.wait_for_function(IS_QUIET)
        if leave_dialog and page.locator("dialog").count():
            leave_dialog()
    return page.evaluate("window.said.splice(0)")


@pytest.mark.parametrize("seed", range(FIRST_SEED, LAST_SEED + 1))
def test_the_page_equals_the_store_and_each_message_is_true(plan, visit, seed):
    roll, store, sent = random.Random(seed), plan.store, {}
    for number in range(1, 11):
        store.create_task(f"Step {number}", blocked_by=[number - 3] if number > 5 else [])
    page = visit(f"?finished=1&view={roll.choice(['graph', 'board', 'table'])}")
    person = Person(page, Agent(store, roll), roll)
    checker = MessageChecker(store, page.evaluate("JSON.parse(boot.textContent).user"))

    def write_first(route):
        if "idempotency-key" in route.request.headers:
            sent.update(route.request.post_data_json)
            person.agent.maybe_write()
        route.continue_()

    page.route("**/ops/*", write_first)
    page.add_init_script(RECORDER)
    person.reload()
    for step, gesture in enumerate(roll.choices([*GESTURES], [*GESTURES.values()], k=STEPS)):
        sent.clear()
        since = store.get_summary().position
        gesture(person)
        messages = finish(person)
        print(step, gesture.__name__, sent, messages)  # A failure shows how it came about.
        checker.check(messages, sent, since)
        expect_the_store(page, store)

    assert len(checker.summaries) > STEPS / 10, "The walk hardly changed anything."
    page.get_by_role("link", name="Table").click()
    expect(page.locator(".table-row[data-id]")).to_have_count(store.get_summary().counts.total)
    expect_the_store(page, store)
