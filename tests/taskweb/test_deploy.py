"""The server behind a real TLS proxy."""

import ssl
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace

import pytest
import requests
from websockets.sync.client import connect

import graphstore
from tests.support import postgres
from tests.support.proxy import free_port, nginx
from tests.support.server import PATIENCE, FeedCopy, csrf_token, replica_env, serve

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def site():
    database = postgres.shared()
    url, port = database.url(database.new_database()), free_port()
    graphstore.init(f"{url}?store=shop")
    public = f"https://127.0.0.1:{port}"
    env = {**replica_env(url), "TASKWEB_STORE": url}
    with (
        serve(env={**env, "TASKWEB_PUBLIC_URL": public}) as one,
        serve(env=env, args=["--public-url", f"{public}/"]) as two,
        nginx(port, one.port, two.port) as folder,
    ):
        certificate = str(folder / "fullchain.pem")
        yield SimpleNamespace(url=public, one=one, two=two, folder=folder, certificate=certificate)


@pytest.fixture
def browser(site):
    with requests.Session() as session:
        session.trust_env, session.verify = False, site.certificate
        yield session


def test_the_printed_link_logs_in_with_secure_cookies_and_is_not_logged(site, browser):
    link = f"{site.url}/login?token={site.one.token}"
    assert link in site.two.output
    page = browser.get(link)
    assert (page.status_code, page.url) == (200, f"{site.url}/s/shop")
    assert "max-age" in page.headers["Strict-Transport-Security"]
    assert [cookie.secure for cookie in browser.cookies] == [True, True]
    assert "/login" in (log := (site.folder / "taskweb.log").read_text())
    assert site.one.token not in log


def test_a_page_writes_and_listens_through_the_proxy(site, browser):
    browser.get(f"{site.url}/login?token={site.one.token}")
    options = {
        "additional_headers": {"Cookie": "; ".join(f"{c.name}={c.value}" for c in browser.cookies)},
        "ssl": ssl.create_default_context(cafile=site.certificate),
        "origin": site.url,
        "proxy": None,
    }
    with connect(f"wss{site.url.removeprefix('https')}/ws/v1/stores/shop", **options) as socket:
        feed = FeedCopy(socket).until()
        made = browser.post(
            f"{site.url}/api/v1/stores/shop/ops/create_task",
            json={"subject": "over TLS", "hold": "not for the worker"},
            headers={"X-CSRFToken": csrf_token(browser), "Origin": site.url},
        )
        assert feed.until(lambda: feed.tasks[made.json()["id"]]).counts["held"] == 1


def test_the_proxy_refuses_a_large_request_as_the_server_does(site, browser):
    response = browser.post(f"{site.url}/api/v1/stores/shop/ops/undo", data=b" " * (2**24 + 1))
    assert (response.status_code, response.json()["error"]["code"]) == (413, "request_too_large")


def test_metrics_need_a_token_and_come_from_each_replica_directly(site, browser):
    assert site.one.get("/metrics", token=None).status_code == 401
    assert site.one.get("/metrics").status_code == site.one.get("/healthz").status_code == 200
    assert browser.get(f"{site.url}/metrics").status_code == 404


def test_failed_logins_count_against_the_address_that_the_proxy_saw(site):
    secret = "a" * 32
    site.one.post(
        "/login",
        data={"username": "nobody", "password": "wrong", "csrfmiddlewaretoken": secret},
        cookies={
            site.one.shell(
                "from django.conf import settings as s; print(s.CSRF_COOKIE_NAME)"
            ): secret
        },
        headers={
            "X-Forwarded-For": "made-up, 192.0.2.7",
            "X-Forwarded-Proto": "https",
            "Origin": site.url,
        },
    )
    code = "from taskweb.accounts.models import LoginFailure; print(LoginFailure.objects.get())"
    assert site.two.shell(code) == "nobody from 192.0.2.7"


def test_djangos_deployment_check_passes(site):
    command = [sys.executable, ROOT / "manage.py", "check", "--deploy", "--fail-level", "WARNING"]
    done = subprocess.run(command, env=site.one.env, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_a_remote_agent_waits_and_works_while_a_replica_is_down(site, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", site.certificate)
    store = graphstore.open(f"{site.url}/s/shop", agent="far", token=site.one.token)
    with store, ThreadPoolExecutor() as pool:
        waiting = pool.submit(store.claim_next, wait_seconds=PATIENCE, stay=True)
        site.one.stop()
        made = site.two.call("shop", "create_task", subject="work")
        task = waiting.result().task
        assert (task.id, task.owner) == (made["id"], "owner/far")
        assert store.complete_task(task.id).task.status == "completed"
    site.one.start()
