"""The page follows the folder, whoever changes it and whatever happens to the server."""

import shutil

from playwright.sync_api import expect

from tests.support.pages import Plan, button, card, count, panel, row, subjects
from tests.support.server import serve


def test_another_process_claims_and_completes(plan, visit):
    plan.chain("Design", "Build")
    page = visit()
    page.evaluate("window.sameDocument = true")
    expect(card(page, 2)).to_have_attribute("data-state", "blocked")

    plan.call_from_another_process("claim_task", task_id=1)
    expect(card(page, 1)).to_have_attribute("data-state", "in_progress")
    expect(card(page, 1)).to_contain_text("bob")

    plan.call_from_another_process("complete_task", task_id=1)
    expect(card(page, 1)).to_have_attribute("data-state", "completed")
    expect(card(page, 2)).to_have_attribute("data-state", "ready")
    expect(count(page, "completed")).to_have_text("1")
    expect(page.get_by_role("progressbar")).to_have_text("50%")
    assert page.evaluate("window.sameDocument")


def test_a_file_is_edited_in_place_then_damaged_and_repaired(plan, visit):
    plan.write(1, subject="Design")
    plan.write(2, subject="Build", blockedBy=[1])
    page = visit()

    plan.write(1, subject="Sketch", status="completed")
    expect(card(page, 1)).to_contain_text("Sketch")
    expect(card(page, 2)).to_have_attribute("data-state", "ready")

    plan.file(2).write_text('{"id": 2, "subj')
    expect(card(page, 2)).to_have_attribute("data-state", "invalid")
    expect(page.locator("[data-banner=problems]")).to_contain_text("task_2.json cannot be read: ")

    plan.write(2, subject="Build again", blockedBy=[1])
    expect(card(page, 2)).to_have_attribute("data-state", "ready")
    expect(card(page, 2)).to_contain_text("Build again")
    expect(page.locator(".banner")).to_have_count(0)


def test_the_page_ends_equal_to_a_folder_that_was_deleted_and_recreated(plan, visit):
    plan.write(1, subject="Old")
    page = visit("?view=table")
    expect(subjects(page)).to_have_text(["Old"])

    shutil.rmtree(plan.folder)
    expect(page.locator(".banner")).to_contain_text("has been moved or deleted")

    with Plan(plan.folder) as again:
        again.write(7, subject="New")
    expect(subjects(page)).to_have_text(["New"])


def test_a_finished_task_that_another_program_removed_can_be_reviewed(plan, visit):
    plan.chain("Design", "Build")
    plan.finish(1)
    page = visit("/tasks/1")

    plan.file(1).unlink()

    expect(panel(page)).to_contain_text("Another program removed")
    expect(card(page, 2)).to_have_attribute("data-state", "ready")
    # It has left the plan and its counts, so it is not drawn. Its dependant still leads to it.
    expect(card(page, 1)).to_have_count(0)
    card(page, 2).click()
    panel(page).get_by_role("link", name="Design").click()
    expect(panel(page)).to_contain_text("Another program removed")


def test_the_page_catches_up_after_a_restart_and_keeps_typed_text(tmp_path, open_page):
    with Plan(tmp_path / "shop") as plan, serve(plan.folder) as server:
        plan.chain("Design", "Build")
        page = open_page(server, "/s/shop/tasks/2")
        page.get_by_label("New note").fill("Half a thought")

        server.stop()
        expect(page.locator(".connection")).to_have_text("Reconnecting")
        expect(page.locator(".banner")).to_contain_text("The server is not answering")
        button(page, "Add note").click()
        expect(page.locator(".refusal")).to_contain_text("cannot be reached")
        page.get_by_role("link", name="Table").click()
        plan.finish(1)

        server.start()
        expect(page.locator(".connection")).to_have_text("Live")
        expect(row(page, 2)).to_have_attribute("data-state", "ready")
        expect(page.get_by_label("New note")).to_have_value("Half a thought")
        expect(page.locator(".banner")).to_have_count(0)


def test_two_browsers_see_each_others_edits(plan, visit):
    plan.chain("Design", "Build")
    first, second = visit("/tasks/1"), visit("/tasks/2")

    button(panel(first), "Complete").click()
    expect(card(second, 2)).to_have_attribute("data-state", "ready")

    button(panel(second), "Claim").click()
    expect(card(first, 2)).to_have_attribute("data-state", "in_progress")


FLOOD = """async ([from, to, tasks]) => {
  const states = ["ready", "in_progress", "completed", "failed"];
  for (let seq = from; seq < to; seq++) {
    const before = tasks[seq % tasks.length];
    const state = states[Math.floor(seq / tasks.length) % 4];
    const status = state === "ready" ? "pending" : state;
    const task = { ...before, state, status, subject: `Change ${seq}`, owner: `agent-${seq % 9}` };
    window.position = 1e6 + seq;
    const totals = { seq, position, counts: { total: tasks.length } };
    const change = { type: "change", tasks: [task], removed: [], events: [], ...totals };
    window.feed.dispatchEvent(new MessageEvent("message", { data: JSON.stringify(change) }));
    if (seq % 2500 === 0) await new Promise(requestAnimationFrame);
  }
}"""
KEEP_SOCKET = """window.WebSocket = class extends WebSocket {
  constructor(url) { super(url); window.feed = this; }
}"""
FLOODED_ACTIVITY = """const realFetch = fetch;
window.fetch = async (url, init) => {
  if (!url.includes("/activity") || !window.position) return realFetch(url, init);
  const query = new URL(url, location).searchParams;
  const length = Math.min(query.get("limit"), position - query.get("since"));
  const entries = Array.from({ length }, (_, index) => {
    const at = position - length + index + 1;
    const task = { id: `${1 + (at % 100)}`, subject: `Change ${at - 1e6}` };
    const steps = [{ ...task, status: at % 2 ? "in_progress" : "completed", owner: "a" }];
    return { ...task, position: at, time: Date.now(), actor: "a", verb: "x", detail: "", steps };
  });
  return Response.json({ entries, begins: 0, position, more: true });
}"""


def test_memory_stays_flat_through_100_000_changes(site, plan, visit):
    """The changes are made up inside the page: a store would take minutes to commit them."""
    plan.store.create_tasks(tasks=[{"subject": f"Task {n}"} for n in range(100)])
    tasks = site.call(plan.name, "get_graph")["tasks"]
    page = visit()
    page.add_init_script(KEEP_SOCKET)
    page.add_init_script(FLOODED_ACTIVITY)
    page.reload()
    expect(card(page, 1)).to_be_visible()
    devtools = page.context.new_cdp_session(page)

    def heap_in_use():
        devtools.send("HeapProfiler.collectGarbage")
        return devtools.send("Runtime.getHeapUsage")["usedSize"]

    def heap_after(start, end):
        for view, first in [("Graph", start), ("Timeline", (start + end) // 2)]:
            page.get_by_role("link", name=view, exact=True).click()
            page.evaluate(FLOOD, [first, first + (end - start) // 2, tasks])
        expect(page.locator(".activity-entry").first).to_contain_text(f"Change {end - 1}")
        # The timeline redraws each second, which may fall between a collection and its reading.
        return min(heap_in_use() for _ in range(5))

    heap_after(0, 10_000)
    early = heap_after(10_000, 20_000)
    late = heap_after(20_000, 120_000)

    # Keeping as little as 20 bytes of each change would pass this mark.
    assert late - early < 2_000_000
