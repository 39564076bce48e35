"""The link that `serve` and `demo` hand to the browser."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.server import Server, wait_for


@pytest.fixture
def launch(tmp_path):
    """Starts a server whose browser writes its argument down. Returns it, and the link's path."""
    browser, opened, servers = tmp_path / "browser", tmp_path / "opened", []
    browser.write_text(f'#!/bin/sh\necho "$1" > {opened}\n')
    browser.chmod(0o700)
    opened.touch()

    def launch(command="serve"):
        servers.append(
            server := Server([], tmp_path, env={"BROWSER": str(browser)}, command=command)
        )
        server.arguments.remove("--no-open")
        server.start()
        return server, wait_for(opened.read_text).strip().removeprefix(server.url)

    yield launch
    for server in servers:
        server.stop()


@pytest.mark.parametrize("command", ["serve", "demo"])
def test_the_browser_gets_no_token_and_its_link_works_once(launch, command):
    server, link = launch(command)
    assert server.token not in link
    assert server.get("/api/v1/stores", token=link.partition("=")[2]).status_code == 401
    with ThreadPoolExecutor() as threads:
        tries = threads.map(lambda _: server.get(link, token=None), range(4))
    first, *late = sorted(tries, key=lambda response: response.status_code)
    assert server.get("/admin/", token=None, cookies=first.cookies).status_code == 200
    assert {(r.status_code, "works only once" in r.text) for r in late} == {(401, True)}

    server.arguments.append("--no-open")
    server.env["TASKWEB_TOKEN"] = "a-new-token-after-a-leak"
    server.restart()
    assert server.get("/api/v1/stores", token=None, cookies=first.cookies).status_code == 401


def test_an_unused_link_expires(launch):
    server, link = launch()
    server.shell("""
from django.db.models import F
from taskweb.accounts.models import LINK_LIFETIME, OneTimeLink
OneTimeLink.objects.update(expires_at=F("expires_at") - LINK_LIFETIME)""")
    assert server.get(link, token=None).status_code == 401
