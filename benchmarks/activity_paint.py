"""The page's half of `benchmarks.activity`: each update until Chromium has painted it."""

import shutil
import statistics
import time

from playwright.sync_api import Page, sync_playwright

from benchmarks.drawing import FRAMES, MOVE
from benchmarks.store import report
from tests.support.drawing import settle
from tests.support.server import Server

# The clock stops in the first task after the frame that shows an update's stamp.
CLOCK = r"""(places) => {
  window.delays = Object.fromEntries(Object.keys(places).map((name) => [name, []]));
  const seen = new Set();
  const began = Date.now();
  new MutationObserver((records) => {
    const nodes = records.flatMap((one) => (one.addedNodes[0] ? [...one.addedNodes] : one.target));
    for (const [name, selector] of Object.entries(places)) {
      const within = nodes.filter((node) => node.parentElement?.closest(selector));
      for (const [, stamp] of within.flatMap((n) => [...n.textContent.matchAll(/@([\d.]+)@/g)])) {
        if (stamp * 1000 < began || seen.has(name + stamp)) continue;
        seen.add(name + stamp);
        requestAnimationFrame(() => setTimeout(() => delays[name].push(Date.now() - stamp * 1000)));
      }
    }
  }).observe(document, { childList: true, characterData: true, subtree: true });
}"""
PLACES = {"a card": ".graph-card", "the panel": "[role=log]"}


def _frame_rate(page: Page, seconds: float) -> float:
    rates, end = [], time.monotonic() + seconds
    while time.monotonic() < end:
        rates.append(page.evaluate(MOVE, ["pan", FRAMES // 4])[0])
    return statistics.harmonic_mean(rates)


def measure(server: Server, store: str, task_id: str, seconds: float, place: str) -> None:
    """Pan beside an open conversation. The floor is a replay, which draws no activity."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        context = browser.new_context(viewport={"width": 1440, "height": 900})
        context.request.get(server.login_url, max_redirects=0)
        page = context.new_page()
        position = server.call(store, "get_summary")["position"]
        page.goto(f"{server.url}/s/{store}?folded=0&at={position}")
        settle(page)
        floor = _frame_rate(page, min(seconds / 4, 5))

        page.goto(f"{server.url}/s/{store}/tasks/{task_id}?folded=0")
        settle(page)
        page.get_by_role("log").wait_for()
        cards = page.locator(".graph-card .doing:visible").count()
        page.evaluate(CLOCK, PLACES)
        rate = _frame_rate(page, seconds)
        for what, delays in page.evaluate("delays").items():
            p95 = statistics.quantiles(delays, n=20)[-1]
            report(f"{place}: painted on {what}, p95 of {len(delays):,}", p95, 200, "ms", "<=", 1)
        report(f"{place}: panning {cards} running cards", rate, floor, "fps", ">=", 0.95)
