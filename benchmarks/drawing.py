"""Frames a second while panning and zooming large plans, in Chromium against the real server.

Run it with `python -m benchmarks.drawing`. The floor is the same page's frame rate at rest.
Headless Chromium paints without a GPU, so a desktop does at least as well.
"""

import argparse
import shutil
import tempfile
from pathlib import Path

from playwright.sync_api import Browser, Page, sync_playwright

from tests.support.drawing import fit, settle, write_forest
from tests.support.server import Server, serve

# One wheel event a frame, there and back again, as a trackpad sends them.
MOVE = """async ([kind, frames]) => {
  const surface = document.querySelector(".graph-surface");
  const frame = () => new Promise(requestAnimationFrame);
  const times = [await frame()];
  const views = new Set();
  for (let i = 0; i < frames; i++) {
    const way = i < frames / 2 ? 1 : -1;
    const wheel = {
      pan: { deltaX: 12 * way, deltaY: 6 * way },
      "zoom in": { deltaY: -2 * way, ctrlKey: true },
      "zoom out": { deltaY: 2 * way, ctrlKey: true },
    }[kind];
    const at = { clientX: 700, clientY: 450 };
    if (wheel) surface.dispatchEvent(new WheelEvent("wheel", { ...wheel, ...at }));
    times.push(await frame());
    views.add([...surface.children].map((layer) => layer.style.transform).join());
  }
  if (kind !== "rest" && views.size < frames / 4) throw new Error("the view did not follow");
  const gaps = times.slice(1).map((time, i) => time - times[i]);
  return [(1000 * frames) / (times.at(-1) - times[0]), Math.max(...gaps)];
}"""
FRAMES = 160


def open_graph(browser: Browser, server: Server, store: str) -> Page:
    server.call(store, "get_summary")  # The server's own start is not the page's.
    context = browser.new_context(viewport={"width": 1440, "height": 900})
    context.set_default_timeout(120_000)
    context.request.get(server.login_url, max_redirects=0)
    page = context.new_page()
    page.goto(f"{server.url}/s/{store}?finished=1")
    settle(page)
    return page


def report(page: Page, size: int) -> None:
    opened = page.evaluate("performance.getEntriesByName('graph-painted')[0].startTime")
    floor, _ = page.evaluate(MOVE, ["rest", FRAMES // 4])
    for view, kinds in ("near", ("pan", "zoom out")), ("whole plan", ("pan", "zoom in")):
        for kind in kinds:
            rate, longest = page.evaluate(MOVE, [kind, FRAMES])
            figures = f"{rate:>6.1f} {floor:>6.1f} {rate / floor:>6.2f} {60:>7} {longest:>11.0f} ms"
            print(f"{size:>8,}  {f'{view}: {kind}':<22}{figures}", flush=True)
            settle(page)
        fit(page)
    print(f"{size:>8,}  first drawn after {opened:,.0f} ms", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", type=int, default=[10_000, 100_000])
    parser.add_argument("--seed", type=int, default=7)
    arguments = parser.parse_args()
    print(f"{'tasks':>8}  {'frames a second':<22}  ours  floor  ratio  target  longest frame")
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as scratch:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for size in arguments.sizes:
            folder = Path(scratch, f"forest-{size}", ".tasks")
            folder.mkdir(parents=True)
            (folder / ".format").write_text("1\n")
            write_forest(folder, size, seed=arguments.seed)
            with serve(folder) as server, open_graph(browser, server, folder.parent.name) as page:
                report(page, size)


if __name__ == "__main__":
    main()
