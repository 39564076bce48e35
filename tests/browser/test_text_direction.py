"""A right-to-left subject keeps its order wherever the page shows it."""

from playwright.sync_api import expect

from tests.support.exports import Picture
from tests.support.pages import card

# Set from left to right, the Latin word would lead and the exclamation mark would trail.
SUBJECT = "תקן API עכשיו!"

# For each place that shows the subject: whether its end lies left of its beginning.
ORDERS = """(root, subject) => {
  const orders = [];
  const texts = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  for (let text; (text = texts.nextNode()); ) {
    const start = text.data.indexOf(subject);
    if (start < 0) continue;
    const [first, word, last] = [0, subject.indexOf("API"), subject.length - 1].map((at) => {
      const range = new Range();
      range.setStart(text, start + at);
      range.setEnd(text, start + at + 1);
      return range.getBoundingClientRect();
    });
    if (first.width) orders.push(last.x < word.x && word.x < first.x);
  }
  return orders;
}"""


def expect_in_order(scope):
    expect(scope.get_by_text(SUBJECT).locator("visible=true").first).to_be_visible()
    orders = scope.evaluate(ORDERS, SUBJECT)
    assert set(orders) == {True}


def test_every_view_keeps_a_right_to_left_subject_in_order(plan, visit):
    plan.chain(SUBJECT, "Next")
    plan.store.claim_task(task_id=1)
    page = visit()
    expect_in_order(card(page, 1))
    for view in "Graph", "Board", "Table", "Timeline", "Insights":
        page.get_by_role("link", name=view, exact=True).click()
        expect_in_order(page.locator("main"))
    page.keyboard.press("Control+k")
    page.get_by_role("combobox").fill("API")
    expect_in_order(page.get_by_role("dialog"))
    for task in 1, 2:
        expect_in_order(visit(f"/tasks/{task}").get_by_role("complementary"))


def test_an_export_keeps_each_line_in_the_order_of_its_subject(plan, visit):
    plan.write(1, subject=f"{'ש' * 20} login {SUBJECT}")
    page = visit()
    picture = Picture(page)
    [line] = [text for text in picture.texts if SUBJECT in text]
    assert line.startswith("\u2067login")
    viewer = page.context.new_page()
    viewer.set_content(picture.source)
    expect_in_order(viewer.locator("svg"))
