"""Retakes the manual's pictures in docs/images, with Chromium and pngquant.

    .venv/bin/python -m scripts.pictures [PROJECT]

The dashboard's pictures show the demo. PROJECT is a clone of the repository that
docs/images/LICENSE.txt names. Without it, the README's picture is left as it is.
"""

import argparse
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Browser, Page, sync_playwright

from tests.support import browsers
from tests.support.drawing import settle
from tests.support.server import Server, serve, wait_for

IMAGES = Path(__file__).parents[1] / "docs" / "images"
PACE = 10  # seconds for each of the demo's tasks


@contextmanager
def only_store(browser: Browser, server: Server) -> Iterator[Page]:
    """A logged-in page, whose addresses start from that of the server's one store."""
    [name] = server.stores()
    size = {"width": 1440, "height": 900}
    with browser.new_context(base_url=f"{server.url}/s/{name}", viewport=size) as context:
        context.request.get(server.login_url, max_redirects=0)
        yield context.new_page()


def take(page: Page, address: str, name: str) -> None:
    page.goto(address, wait_until="networkidle")
    page.locator("html[data-ready] main:not([aria-busy=true])").wait_for()
    if "view=" not in address:
        settle(page)
    picture = page.screenshot(animations="disabled")
    smaller = subprocess.check_output(["pngquant", "--nofs", "--strip", "128", "-"], input=picture)
    (IMAGES / f"{name}.png").write_bytes(smaller)


def take_plan(browser: Browser, project: Path) -> None:
    with serve(project.resolve()) as server, only_store(browser, server) as page:
        take(page, "", "plan")


def take_demo(browser: Browser) -> None:
    with (
        serve(command="demo", args=["--pace", str(PACE)]) as server,
        only_store(browser, server) as page,
    ):

        def tasks(state: str) -> list[dict[str, str]]:
            return server.call("demo", "list_tasks", state=state)["tasks"]

        # One task fails and is retried. The pictures come after that, once the agents have asked
        # a question, asked for a permission and left work for review.
        wait_for(lambda: tasks("failed"))
        wait_for(lambda: not tasks("failed") and len(tasks("requests")) == 3)
        take(page, "", "dashboard")
        take(page, f"/s/demo/tasks/{tasks('blocked')[-1]['id']}", "panel")
        take(page, "?view=board&side=attention", "attention")
        take(page, "?view=timeline", "timeline")
        take(page, "?view=insights", "insights")


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("project", nargs="?", type=Path)
    project = parser.parse_args().project
    with sync_playwright() as playwright:
        browser = browsers.chromium(playwright)
        take_demo(browser)
        if project:
            take_plan(browser, project)


if __name__ == "__main__":
    main()
