"""Targets in the admin, and what their messages look like to a service."""

import re
import sqlite3
from contextlib import closing

import pytest
from markdown_it import MarkdownIt

import graphstore
from tests.support.admin import Admin
from tests.support.folders import own_store
from tests.support.notifications import (
    LOG,
    QUICK,
    SECRET,
    TARGETS,
    add_target,
    fail,
    press_test,
    receiver,
    target_page,
)
from tests.support.server import serve, wait_for

HOSTILE = "@channel <!here> <@U1> *b* [x](http://127.0.0.1:1/) <img src=x>\n# Head\x1b[31m"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return own_store(tmp_path_factory.mktemp("stores") / "shop")


@pytest.fixture(scope="module")
def server(folder):
    with serve(folder, env=QUICK) as server:
        yield server
        assert "Traceback" not in server.output
        assert SECRET not in server.output


@pytest.fixture
def admin(server):
    yield (admin := Admin(server))
    for path in re.findall(rf'href="({TARGETS}\d+/)change/"', admin.get(TARGETS).html):
        assert "deleted successfully" in admin.get(f"{path}delete/").submit().text


@pytest.fixture
def hook(admin):
    with receiver() as hook:
        yield hook


@pytest.mark.parametrize("kind", ["webhook", "apprise"])
def test_the_test_button_reports_each_outcome_and_follows_no_redirect(admin, hook, kind):
    add_target(admin, "Chat", hook.url_for(kind))
    assert "“Chat” was delivered" in press_test(admin, "Chat").text
    for hook.answer in (500, 307):
        assert re.search(rf"“Chat” failed\. .*{hook.answer}", press_test(admin, "Chat").text)
    assert [one.path for one in hook.received] == [f"/{SECRET}"] * 3
    log = admin.get(LOG).text
    assert (log.count("Test message Failed"), log.count("Test message Delivered")) == (2, 1)


def test_a_secret_is_shown_nowhere_again(admin, server, hook):
    signing = re.search(r"whsec_\S+", add_target(admin, "Hook", hook.url).text)[0]
    add_target(admin, "Chat", f"json://ada:{SECRET}@{hook.host}/{SECRET}")
    hook.answer = 403
    pages = [add_target(admin, "Hook", hook.url)]
    assert "already exists" in pages[0].text
    for name, kind in (("Hook", "webhook"), ("Chat", "apprise")):
        pages += [press_test(admin, name), form := target_page(admin, name)]
        pages += [form.submit(new_url=hook.url_for(kind)), form.submit(stores=",")]
        pages += [admin.get(form.url.replace("change", view)) for view in ("history", "delete")]
    pages += [admin.get(TARGETS), admin.get(LOG), admin.get(TARGETS, url__startswith="h")]
    assert [page.status for page in pages] == [200] * (len(pages) - 1) + [400]
    with closing(sqlite3.connect(server.home / "taskweb/db.sqlite3")) as database:
        rows = [row for row in database.iterdump() if '"notifications_target"' not in row]
    everything = "".join([*(page.html for page in pages), *rows, server.get("/metrics").text])
    assert SECRET not in everything
    assert signing not in everything

    renewed = target_page(admin, "Hook").submit(new_secret="on")
    assert re.search(r"whsec_\S+", renewed.text)[0] != signing
    hook.answer = 200
    assert "was delivered" in press_test(admin, "Hook").text


def test_only_an_administrator_of_every_store_sees_or_sets_a_target(admin, server, hook):
    add_target(admin, "Hook", hook.url)
    form = target_page(admin, "Hook")
    server.add_user("ada", "administrator", "shop", password="a long password")
    ada = Admin(server, username="ada", password="a long password")
    assert "Targets" not in ada.get("/admin/").text
    refused = [ada.get(path) for path in (TARGETS, LOG, form.url, f"{TARGETS}add/")]
    refused += [ada.post(form.url.replace("change", view)) for view in ("test", "delete")]
    refused.append(ada.post(f"{TARGETS}add/", name="Mine", kind="webhook", new_url=hook.url))
    assert {page.status for page in refused} == {403}
    assert admin.get(form.url.replace("change", "test")).status == 405
    assert hook.received == []


@pytest.mark.parametrize(
    ("kind", "url", "cause"),
    [
        ("webhook", "ftp://{host}/{secret}", "is like https://"),
        ("webhook", "http://ada:{secret}@{host}/", "takes no login"),
        ("webhook", "http://{host}x/{secret}", "is like https://"),
        ("apprise", "nothing://{host}/{secret}", "cannot use this URL"),
        ("apprise", "json://{host}/{secret}?method={secret}", "cannot use this URL"),
        ("apprise", "json://{host}/{secret} json://{host}/", "one URL"),
        ("apprise", "json://{host}/{secret}?redirect=yes", "never followed"),
        ("apprise", "CUPS://{host}/{secret}", "on the server itself"),
        ("apprise", "workflow://{host}/{secret}/{secret}?template={file}", "a file"),
        ("apprise", "mailto://{host}?to=a@example.com&pgppub={file}", "a file"),
    ],
)
def test_a_url_that_cannot_be_a_targets_is_refused(admin, hook, tmp_path, kind, url, cause):
    (file := tmp_path / "own.json").write_text("{}")
    url = url.format(host=hook.host, secret=SECRET, file=file)
    page = add_target(admin, "Bad", url, kind=kind, stores="elsewhere")
    assert cause in page.text
    assert SECRET not in page.html.casefold()
    assert "0 targets" in admin.get(TARGETS).text


def test_every_service_that_runs_a_program_or_uses_a_local_socket_is_refused(server):
    """This reads Apprise's source, so a release that adds such a service is noticed."""
    code = r"""
import inspect, re
from apprise.manager_plugins import NotificationManager
from taskweb.notifications.sending import LOCAL_SCHEMES
local = re.compile(r"^\s*(import|from) (subprocess|dbus|gi|syslog|win32api|hid)\b|AF_UNIX", re.M)
services = NotificationManager()
sources = {s: inspect.getsource(inspect.getmodule(services[s])) for s in services.schemas()}
found = {scheme for scheme, source in sources.items() if local.search(source)}
print(len(found) > 8, sorted(found - LOCAL_SCHEMES))
"""
    assert server.shell(code) == "True []"


def test_a_subject_mentions_nobody_and_stays_text(admin, server, folder, hook):
    urls = {
        "text": f"json://{hook.host}/text",
        "html": f"json://{hook.host}/html?format=html",
        "markdown": f"mmost://{hook.host}/markdown",
    }
    for name, url in urls.items():
        add_target(admin, name, url)
    with graphstore.open(folder) as store:
        task = store.create_task(HOSTILE.partition("\n")[0])
        store.claim_task(task.id)
        store.fail_task(task.id, HOSTILE.partition("\n")[2])
    wait_for(lambda: len(hook.accepted) == 3)
    sent = {one.path.rpartition("/")[2]: one.json for one in hook.accepted}
    link = f"{server.url}/s/shop/tasks/{task.id}"
    bodies = {name: fields.get("message") or fields["text"] for name, fields in sent.items()}
    for body in bodies.values():
        assert not re.search(r"@\w|<[!@]|<img|\x1b|\]\(http://127.0.0.1:1/", body)
    headline = f"Failed in shop: task {task.id}, {task.subject}"
    assert bodies["text"].replace("\u200b", "") == f"{headline}\n# Head[31m\n{link}"

    for rendered in (bodies["html"], MarkdownIt().render(bodies["markdown"])):
        assert set(re.findall(r"<(\w+)", rendered)) <= {"a", "br", "p", "h1"}
        assert re.findall(r'href="([^"]*)"', rendered) == [link]
        assert "*b*" in rendered
        assert "# Head" in rendered


def test_ntfy_gets_a_title_and_the_link(admin, server, folder, hook):
    add_target(admin, "Phone", f"ntfy://{hook.host}/alerts?mode=private")
    with graphstore.open(folder) as store:
        task_id = fail(store, "Deploy")
    message = wait_for(lambda: hook.accepted)[0].json
    assert (message["topic"], message["title"]) == ("alerts", "Taskweb: 1 failure")
    assert message["message"].endswith(f"It broke.\n{server.url}/s/shop/tasks/{task_id}")


def test_the_log_keeps_the_latest_of_each_target(admin, server, hook):
    for name in ("Quiet", "Busy"):
        add_target(admin, name, hook.url)
    code = """
from taskweb.notifications.models import Target
quiet, busy = Target.objects.order_by("pk")
quiet.log("only", None)
for number in range(205):
    busy.log(str(number), None)
print(quiet.deliveries.count(), busy.deliveries.count(), busy.deliveries.last().summary)
"""
    assert server.shell(code) == "1 200 5"


def test_apprise_is_imported_only_on_use(server):
    assert server.shell("import sys, taskweb.urls; print('apprise' in sys.modules)") == "False"
