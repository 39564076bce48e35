"""Changes to users and groups give nobody more access than the administrator meant."""

import re

import pytest

from tests.support import postgres
from tests.support.admin import Admin
from tests.support.server import replica_env, serve

USERS, GROUPS = "/admin/auth/user/", "/admin/auth/group/"
PASSWORD = "correct horse staple"
SUPERUSERS = """
from django.contrib.auth.models import User
print(*User.objects.filter(is_superuser=True))"""


@pytest.fixture(scope="module")
def admin(shared_server):
    return Admin(shared_server)


def user_page(admin, name):
    number = re.search(rf'{USERS}(\d+)/change/[^"]*">{name}<', admin.get(USERS, q=name).html)[1]
    return admin.get(f"{USERS}{number}/change/")


def name_of(server, **credential):
    return server.get("/api/v1/whoami", **credential).json().get("user")


@pytest.mark.parametrize("name", ["by-form", "in-bulk"])
def test_reactivating_a_user_revives_no_login_or_token(shared_server, admin, name):
    server, token = shared_server, shared_server.add_user(name, "editor", password=PASSWORD)
    browsers = [server.session(name, PASSWORD), server.session(token=token)]
    credentials = [{"token": token}, *({"token": None, "cookies": b.cookies} for b in browsers)]
    user_page(admin, name).submit(first_name="An edit ends nothing")
    assert [name_of(server, **credential) for credential in credentials] == [name] * 3

    if name == "by-form":
        user_page(admin, name).submit(is_active=[])
    else:
        server.shell(f"""
from django.contrib.auth.models import User
User.objects.filter(username={name!r}).update(is_active=False)""")
    assert "is not active" in server.run("token", "create", "later", "--user", name).stderr
    user_page(admin, name).submit(is_active="on")
    assert [name_of(server, **credential) for credential in credentials] == [None] * 3
    assert name_of(server, token=None, cookies=server.session(name, PASSWORD).cookies) == name


def test_a_renamed_owner_stays_the_owner_and_cannot_be_deleted():
    with serve() as server:
        admin, former = Admin(server), name_of(server)
        assert "changed successfully" in user_page(admin, former).submit(username="boss").text
        assert name_of(server) == "boss"
        server.add_user(former, "viewer")
        deletion = user_page(admin, "boss").url.replace("/change/", "/delete/")
        assert "Cannot delete user" in admin.post(deletion, post="yes").text
        server.restart()
        assert name_of(server) == server.shell(SUPERUSERS) == "boss"
        assert name_of(server, token=server.run("token", "create", "mine").stdout.strip()) == "boss"


@pytest.mark.parametrize("database", ["sqlite", "postgresql"])
def test_the_migration_finds_a_renamed_owner_and_ends_the_tokens_of_inactive_users(database):
    env = {}
    if database == "postgresql":
        env = replica_env(postgres.shared().url(postgres.shared().new_database()))
    with serve(env=env) as server:
        tokens = server.add_users(("kim", "viewer", "", None), ("sam", "viewer", "", None))
        server.stop()
        server.shell("""
from django.contrib.auth.models import User
from django.core.management import call_command
call_command("migrate", "accounts", "0001")
User.objects.filter(is_superuser=True).update(username="boss")
User.objects.filter(username="sam").update(is_active=False)""")
        server.start()
        assert name_of(server) == server.shell(SUPERUSERS) == "boss"
        assert name_of(server, token=tokens["kim"]) == "kim"
        assert "sam" not in server.run("token", "list").stdout


@pytest.mark.parametrize("stores", [",", " , ,"])
def test_stores_that_name_nothing_are_refused(shared_server, admin, stores):
    page = admin.get(f"{GROUPS}add/").submit(name="nameless", **{"access-0-stores": stores})
    assert "This names no store" in page.text
    assert "nameless" not in admin.get(GROUPS).text


@pytest.mark.parametrize("only", [",", ""])
def test_the_command_line_refuses_an_empty_store_name(shared_server, only):
    new_user = ["--user", "nameless", "--role", "viewer", "--only", only]
    done = shared_server.run("token", "create", "ci", *new_user)
    assert (done.returncode, done.stdout) == (1, "")
    assert "cannot be empty" in done.stderr


def test_a_stored_group_that_names_nothing_sees_nothing(served):
    served.call("create_task", subject="Private")
    token = served.server.add_user("comma", "viewer", stores="placeholder")
    served.server.shell("""
from taskweb.accounts.models import GroupAccess
GroupAccess.objects.filter(stores="placeholder").update(stores=",")""")
    assert served.server.get("/api/v1/stores", token=token).json()["stores"] == []
    assert served.server.get(f"{served.api}/tasks", token=token).status_code == 404


def test_a_name_that_matches_no_store_is_saved_with_a_warning(admin, served):
    served.call("create_task", subject="Design")
    stores = {"access-0-stores": f"store-*, {served.name.upper()}"}
    page = admin.get(f"{GROUPS}add/").submit(name="shouting", **stores).text
    assert "added successfully" in page
    assert page.count("matches no store") == 1
    assert f"“{served.name.upper()}” matches no store" in page
    assert f"Did you mean “{served.name}”?" in page
