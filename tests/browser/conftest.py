"""A browser against the real `taskweb serve`. Run these in a pytest call of their own."""

import itertools
import re
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support import browsers
from tests.support.pages import Plan
from tests.support.server import PATIENCE, serve

# The browser logs each refusal from the API, and each attempt to reach a stopped server.
EXPECTED = re.compile(
    r"status of 4\d\d|net::ERR_(CONNECTION|EMPTY)|WebSocket connection to|connection to .*ws://"
)
_numbers = itertools.count(1)


@pytest.fixture(scope="session")
def browser(pytestconfig):
    launch = browsers.firefox if pytestconfig.getoption("--firefox") else browsers.chromium
    expect.set_options(timeout=PATIENCE * 1000 / 3)
    with sync_playwright() as playwright:
        yield launch(playwright)


@pytest.fixture(scope="session")
def site(browser):
    with serve() as server:
        yield server


@pytest.fixture
def plan(site):
    """A new, empty store that the server has not seen yet."""
    with Plan(site.claude / "tasks" / f"plan-{next(_numbers)}") as plan:
        yield plan


@pytest.fixture
def open_page(browser):
    """Opens a logged-in page. A console error, a missing file or a request elsewhere fails."""
    faults = []

    def watch(page, server):
        def on_console(message):
            if message.type == "error" and not EXPECTED.search(message.text):
                faults.append(message.text)

        def on_error(error):
            # Firefox reports a socket that closes as an error of the page, and not on the console.
            if not re.search(r"connection to .*ws://", error.message):
                faults.append(error.stack or error.message)

        def on_request(request):
            if not request.url.startswith((f"{server.url}/", "blob:", "data:")):
                faults.append(f"a request left the server: {request.url}")

        def on_response(response):
            if response.status == 404 and response.url.startswith(f"{server.url}/static/"):
                faults.append(f"a file is missing: {response.url}")

        page.on("response", on_response)
        page.on("console", on_console)
        page.on("request", on_request)
        page.on("pageerror", on_error)

    def open_page(server, path, login_url=None, **options):
        options = {"viewport": {"width": 1440, "height": 900}, **options}
        context = contexts.enter_context(browser.new_context(base_url=server.url, **options))
        context.set_default_timeout(PATIENCE * 1000 / 3)
        context.request.get(login_url or server.login_url, max_redirects=0)
        page = context.new_page()
        watch(page, server)
        page.goto(path)
        page.locator("html[data-ready] main:not([aria-busy=true])").wait_for()
        return page

    with ExitStack() as contexts:
        yield open_page
    assert not faults


@pytest.fixture
def visit(open_page, site, plan):
    """Opens the plan's page. `path` is what follows the store's address."""
    return lambda path="", **options: open_page(site, f"/s/{plan.name}{path}", **options)
