"""The real server, sending to receivers that accept, fail and hang."""

import base64
import hmac
import os
import re
import secrets
import signal
import sqlite3
import time
from contextlib import ExitStack, closing

import pytest

import graphstore
from tests.support import postgres
from tests.support.admin import Admin
from tests.support.folders import own_store, write_claude_task
from tests.support.metrics import samples
from tests.support.notifications import (
    LOG,
    QUICK,
    SECRET,
    TARGETS,
    add_target,
    fail,
    receiver,
    target_page,
)
from tests.support.server import replica_env, serve, wait_for

KINDS = ("webhook", "apprise")


@pytest.fixture
def stack():
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def shop(tmp_path):
    with graphstore.open(own_store(tmp_path / "shop"), agent="bob") as store:
        yield store


def start(stack, *stores, **env):
    server = stack.enter_context(serve(*stores, env=QUICK | env))
    return server, Admin(server)


def targets(stack, admin, answer=200):
    """A receiver for each kind of target."""
    hooks = [stack.enter_context(receiver(answer)) for _ in KINDS]
    for kind, hook in zip(KINDS, hooks, strict=True):
        assert add_target(admin, f"{kind} {answer}", hook.url_for(kind)).status == 200
    return hooks


def told_once(hooks, store, *subjects):
    """A later failure that has arrived shows that no repeat is still to come."""
    fail(store, last := secrets.token_hex(8))
    for hook in hooks:
        hook.hears(last)
        assert [hook.text.count(subject) for subject in subjects] == [1] * len(subjects)


def test_a_signed_message_links_to_its_task_and_holds_only_what_was_chosen(stack, shop, tmp_path):
    blog = stack.enter_context(graphstore.open(own_store(tmp_path / "blog")))
    fail(shop, "Before the target")
    server, admin = start(stack, shop.location, blog.location)
    hook = stack.enter_context(receiver())
    added = add_target(admin, "Hook", f"{hook.url}?a=b", stores="sh*", events=["request"])
    fail(shop, "Not a chosen event")
    blog.ask_question(blog.claim_task(blog.create_task("Not a chosen store").id).id, "Why?")
    task = shop.ask_question(shop.claim_task(shop.create_task("Café").id).id, "Which port?")

    [message] = wait_for(lambda: hook.accepted)
    asked_at = task.request.asked_at
    assert message.path == f"/{SECRET}?a=b"
    assert message.json == {
        "type": "notices",
        "summary": "1 request",
        "left_out": 0,
        "notices": [
            {
                "id": f"shop:request:3:{asked_at}",
                "event": "request",
                "state": "question",
                "store": "shop",
                "task_id": "3",
                "subject": "Café",
                "text": "Which port?",
                "time": asked_at,
                "resolved": False,
                "url": f"{server.url}/s/shop/tasks/3",
            }
        ],
    }
    assert admin.get(message.json["notices"][0]["url"]).status == 200
    key = base64.b64decode(re.search(r"whsec_(\S+)", added.text)[1])
    signed = f"{message.headers['webhook-id']}.{message.headers['webhook-timestamp']}.".encode()
    signature = base64.b64encode(hmac.digest(key, signed + message.body, "sha256")).decode()
    assert message.headers["webhook-signature"] == f"v1,{signature}"


def test_a_burst_of_many_commits_is_one_message(stack, shop):
    _, admin = start(stack, shop.location, TASKWEB_NOTIFY_QUIET="3")
    webhook, apprise = targets(stack, admin)
    for number in range(25):
        fail(shop, f"Task {number}")
    wait_for(lambda: webhook.accepted and apprise.accepted)
    assert [len(one.json["notices"]) for one in webhook.accepted] == [25]
    [message] = [one.json for one in apprise.accepted]
    assert message["title"] == "Taskweb: 25 failures"
    assert (message["message"].count("/tasks/"), "And 15 more" in message["message"]) == (10, True)


def test_an_outage_is_retried_and_survives_a_restart(stack, shop):
    server, admin = start(stack, shop.location)
    hooks = targets(stack, admin, 503)
    fail(shop, "During the outage")
    wait_for(lambda: all(len(hook.received) >= 4 for hook in hooks))
    assert len({one.headers["webhook-id"] for one in hooks[0].received}) == 1
    assert admin.get(TARGETS).text.count("Failing") == 2
    failures = [s.value for s in samples(server) if s.name == "taskweb_notification_failures"]
    assert min(failures) >= 3
    assert "503" in admin.get(LOG).text
    assert SECRET not in admin.get(LOG).html + server.output

    server.stop()
    fail(shop, "While the server was down")
    for hook in hooks:
        hook.answer = 200
    server.start()
    for hook in hooks:
        hook.hears("While the server was down")
        assert len(hook.accepted) == 1
    server.restart()
    told_once(hooks, shop, "During the outage", "While the server was down")
    wait_for(lambda: admin.get(TARGETS).text.count("Working") == 2)


def test_a_target_that_has_often_failed_is_left_alone_for_longer(stack, shop):
    server, admin = start(stack, shop.location)
    failing, working = targets(stack, admin, 503), targets(stack, admin)
    server.stop()
    with closing(sqlite3.connect(server.home / "taskweb/db.sqlite3")) as db, db:
        db.execute("UPDATE notifications_target SET failures = 20")
    server.start()

    fail(shop, "First one")
    wait_for(lambda: all(hook.received for hook in failing))
    told_once(working, shop, "First one")
    for subject in ("Second one", "Third one"):
        fail(shop, subject)
        for hook in working:
            hook.hears(subject)
    assert [len(hook.received) for hook in failing] == [1, 1]


def test_the_delay_doubles_up_to_a_quarter_of_an_hour(stack, shop):
    server, _ = start(stack, shop.location, TASKWEB_NOTIFY_QUIET="3")
    code = (
        "from taskweb.notifications.dispatcher import retry_seconds\n"
        "print([round(retry_seconds(n)) for n in (0, 1, 2, 7, 8, 5000)])"
    )
    assert "[6, 12, 24, 768, 900, 900]" in server.shell(code)


def test_a_new_url_is_tried_at_once_though_a_message_to_the_old_one_fails_later(stack, shop):
    server, admin = start(stack, shop.location)
    old, new = stack.enter_context(receiver("hang")), stack.enter_context(receiver())
    add_target(admin, "Team", old.url)
    with closing(sqlite3.connect(server.home / "taskweb/db.sqlite3")) as db, db:
        db.execute("UPDATE notifications_target SET failures = 20")
    fail(shop, "First one")
    wait_for(lambda: old.received)
    target_page(admin, "Team").submit(new_url=new.url)
    old.closing.set()
    new.hears("First one")


def test_a_hanging_receiver_delays_no_other_target_no_write_and_no_shutdown(stack, shop):
    server, admin = start(stack, shop.location, TASKWEB_NOTIFY_TIMEOUT="3600")
    hanging, working = targets(stack, admin, "hang"), targets(stack, admin)
    fail(shop, "First one")
    wait_for(lambda: all(hook.received for hook in hanging))
    server.call("shop", "create_task", subject="A write")
    told_once(working, shop, "First one")
    assert [len(hook.received) for hook in hanging] == [1, 1]

    assert server.stop() == 0
    for hook in hanging:
        hook.answer = 200
    server.start()
    told_once(hanging + working, shop, "First one")


@pytest.mark.parametrize("answer", ["hang", "trickle"])
def test_a_receiver_that_never_answers_is_given_up_on_and_tried_again(stack, shop, answer):
    _, admin = start(stack, shop.location, TASKWEB_NOTIFY_TIMEOUT="0.7")
    hooks = targets(stack, admin, answer)
    fail(shop, "Slow")
    wait_for(lambda: all(len(hook.received) >= 2 for hook in hooks))
    assert "did not answer" in admin.get(LOG).text
    for hook in hooks:
        hook.answer = 200
    for hook in hooks:
        hook.hears("Slow")


def test_a_server_that_is_killed_in_mid_message_loses_nothing(stack, shop):
    server, admin = start(stack, shop.location, TASKWEB_NOTIFY_TIMEOUT="1")
    hooks = targets(stack, admin, "hang")
    fail(shop, "In the air")
    wait_for(lambda: all(hook.received for hook in hooks))
    server.stop(signal.SIGKILL)
    for hook in hooks:
        hook.answer = 200
    server.start()
    for hook in hooks:
        hook.hears("In the air")


def test_stale_work_is_told_once_across_a_restart(stack, shop):
    server, admin = start(stack, shop.location)
    [hook, _] = targets(stack, admin)
    shop.claim_task(shop.create_task("Silent").id, lease_seconds=1)
    hook.hears("Silent")
    assert [notice["event"] for notice in hook.notices] == ["stale"]
    server.restart()
    wait_for(lambda: server.call("shop", "get_summary")["counts"]["stale"])
    told_once([hook], shop, "Silent")


def test_what_happens_while_a_target_is_off_is_not_sent(stack, shop):
    _, admin = start(stack, shop.location)
    [hook, witness] = targets(stack, admin)
    form = target_page(admin, "webhook 200")
    form.submit(enabled=[])
    fail(shop, "While it was off")
    witness.hears("While it was off")
    form.submit(enabled="on")
    fail(shop, "Afterwards")
    hook.hears("Afterwards")
    assert "While it was off" not in hook.text


def test_a_list_that_ended_while_the_server_was_down_is_told_though_it_is_dormant(stack):
    server, admin = start(stack)
    [hook, _] = targets(stack, admin)
    folder = server.claude / "tasks" / "list"
    write_claude_task(folder, 1)
    positions = "from taskweb.notifications.models import *; print(StorePosition.objects.count())"
    wait_for(lambda: server.shell(positions) == "2")
    write_claude_task(folder, 1, status="in_progress")
    wait_for(lambda: server.call("list", "get_history")["changes"])
    server.stop()
    write_claude_task(folder, 1, status="completed")
    for path in [folder, *folder.rglob("*")]:
        os.utime(path, (1e9, 1e9))
    server.start()
    hook.hears("finished")
    assert hook.notices[0]["url"] == f"{server.url}/s/list"


def test_only_the_newest_few_dormant_lists_are_opened_in_one_round(stack):
    server, admin = start(stack)
    add_target(admin, "Team", stack.enter_context(receiver()).url)
    server.stop()
    for number in range(30):
        folder = write_claude_task(server.claude / "tasks" / f"list-{number}", 1).parent
        os.utime(folder, (time.time() - 700 - 10 * number,) * 2)  # No server follows these unasked.
    one_round = """
from taskweb.notifications.dispatcher import dispatcher
from taskweb.stores import registry
registry.configure(local_only=True)
registry.start()
dispatcher.run_round()
print(*sorted(served.name for served in registry.all() if served.feed))
registry.stop()
"""
    assert server.shell(one_round) == "list-0 list-1 list-2 list-3"


def test_replicas_send_each_notice_once_and_outlast_each_other_and_the_database(stack):
    database = stack.enter_context(postgres.Postgres())
    url = database.url()
    graphstore.init(f"{url}?store=shop")
    shop = stack.enter_context(graphstore.open(f"{url}?store=shop", agent="bob"))
    (one, admin), (two, _) = (start(stack, url, **replica_env(url)) for _ in range(2))
    hooks = targets(stack, admin)
    subjects = [f"Number {letter}" for letter in "abcdef"]
    for subject in subjects:
        fail(shop, subject)
        hooks[0].hears(subject)
    shop.claim_task(shop.create_task("Silent").id, lease_seconds=1)
    hooks[0].hears("Silent")
    told_once(hooks, shop, *subjects, "Silent")

    for hook in hooks:
        hook.answer = 500
    fail(shop, "Refused at first")
    wait_for(lambda: all(hook.received[-1].answer == 500 for hook in hooks))
    database.stop()
    wait_for(lambda: two.get("/healthz").status_code == 503)
    database.start()
    wait_for(lambda: all(each.get("/healthz").status_code == 200 for each in (one, two)))
    assert one.stop() == 0
    for hook in hooks:
        hook.answer = 200
    shop = stack.enter_context(graphstore.open(f"{url}?store=shop", agent="bob"))
    told_once(hooks, shop, *subjects, "Silent", "Refused at first")
    assert "Traceback" not in one.output + two.output
