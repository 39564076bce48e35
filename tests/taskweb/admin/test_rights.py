"""What each kind of user can do inside the admin. test_access.py has who gets in at all."""

import json

import pytest

import graphstore
from tests.support.admin import TASKS, Admin
from tests.support.folders import contents, own_store
from tests.support.server import serve

SECRET = "hush"
STORE_WRITES = ("snapshot/", "restore/1/", "restore-wiped/", "doctor/", "archive/", "undo/")
ARGUMENTS = {"fix": "yes", "days": 0, "position": 1}


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    root = tmp_path_factory.mktemp("stores")
    with graphstore.open(own_store(root / "vault"), agent=f"{SECRET}-agent") as store:
        store.create_task(f"{SECRET} plan", labels=[f"{SECRET}-label"], phase=f"{SECRET}-phase")
        store.claim_next()
        store.snapshot()
    own_store(root / "shop", tasks=2)
    return root


@pytest.fixture(scope="module")
def people(root):
    with serve(root / "vault", root / "shop") as server:
        tokens = server.add_users(
            ("limited", "administrator", "shop", None),
            ("mixed", "administrator", "shop", None),
            ("viewer", "viewer", "", None),
            ("editor", "editor", "", None),
            ("not-staff", "editor", "", None),
        )
        server.shell("""
from django.contrib.auth.models import Group, User
User.objects.filter(username__in=["viewer", "editor"]).update(is_staff=True)
Group.objects.get(name="viewer").user_set.add(User.objects.get(username="mixed"))
""")
        others = {name: Admin(server, token=token) for name, token in tokens.items()}
        yield {"owner": Admin(server), **others}
        assert "Traceback" not in server.output


@pytest.fixture(scope="module")
def key(people):
    return people["owner"].key("vault", 1)


def try_every_write(admin, key):
    """On the vault. Returns the pages."""
    task = {"subject": "x", "priority": 1, "version": 2, "store": "vault"}
    pages = [admin.post(f"{TASKS}{key}/change/", **task), admin.post(f"{TASKS}add/", **task)]
    pages.append(admin.post(f"{TASKS}{key}/delete/", force="on"))
    confirmed = {"action": "delete_selected", "confirmed": json.dumps({key: ""}), "force": "on"}
    pages += [admin.post(to, **confirmed) for to in (TASKS, f"{TASKS}{key}/delete/")]
    for action in ("complete", "release", "hold", "abandon", "delete_selected"):
        chosen = {"_selected_action": key, "post": "yes", "force": "on", "hold": "x"}
        pages.append(admin.post(TASKS, action=action, **chosen))
    return pages + [admin.post(f"/admin/stores/vault/{to}", **ARGUMENTS) for to in STORE_WRITES]


def test_a_limited_user_sees_nothing_of_another_store(people, key):
    paths = [TASKS, f"{TASKS}?store=vault", f"{TASKS}?q=plan", f"{TASKS}?state=in_progress"]
    paths += [f"{TASKS}{key}/{view}/" for view in ("change", "delete", "history")]
    paths += [f"{TASKS}suggest/?store=vault", "/admin/history/?store=vault"]
    paths += ["/admin/stores/vault/"]
    for path in paths:
        assert SECRET in people["owner"].get(path).html, path
        assert SECRET not in people["limited"].get(path).html, path
    for path in ("/admin/", "/admin/history/", TASKS, f"{TASKS}add/"):
        page = people["limited"].get(path)
        assert "shop" in page.html
        assert "vault" not in page.html, path


@pytest.mark.parametrize("who", ["limited", "mixed", "viewer", "not-staff"])
def test_nobody_changes_a_store_that_they_may_not_edit(root, people, key, who):
    before = contents(root)
    pages = try_every_write(people[who], key)
    assert contents(root) == before
    assert all(page.status < 500 for page in pages)
    assert who != "limited" or not any(SECRET in page.html for page in pages)


def test_a_viewer_sees_no_controls(people, key):
    viewer = people["viewer"]
    assert viewer.tasks(store="shop") == ["Task 1", "Task 2"]
    for path in (TASKS, f"{TASKS}{key}/change/", "/admin/stores/vault/", "/admin/history/"):
        page = viewer.get(path)
        assert page.status == 200
        for control in ('name="action"', 'name="_save"', "task/add/", "Undo", "Run the doctor"):
            assert control not in page.html, path


def test_an_editor_edits_but_does_not_administer(people):
    editor = people["editor"]
    assert "was changed" in editor.task("shop", 2).submit(priority=1).text
    assert "editor update_task" in editor.get("/admin/history/", store="shop").text
    assert "Archive selected" not in editor.get(TASKS).text
    for to in ("snapshot/", "restore/1/", "doctor/", "archive/"):
        assert editor.post(f"/admin/stores/shop/{to}", **ARGUMENTS).status == 403


@pytest.mark.parametrize("who", ["limited", "viewer", "editor"])
def test_accounts_are_for_administrators_of_every_store(people, who):
    for path in ("user/", "user/add/", "user/1/change/", "user/1/password/", "group/1/change/"):
        assert people[who].get(f"/admin/auth/{path}").status == 403, path
    query = {"app_label": "accounts", "model_name": "token", "field_name": "user"}
    assert people[who].get("/admin/autocomplete/", **query).status == 403


def test_a_user_who_is_not_staff_is_told_why(people):
    page = people["not-staff"].get("/admin/")
    assert page.status == 403
    assert "marked as staff" in page.text


def test_a_read_only_server_shows_everything_and_changes_nothing(root, key):
    with serve(root / "vault", args=["--read-only"]) as server:
        admin, before = Admin(server), contents(root)
        assert all(page.status < 500 for page in try_every_write(admin, key))
        assert "Recovery points" in admin.get("/admin/stores/vault/").text
        assert SECRET in admin.task("vault", 1).text
        assert contents(root) == before
