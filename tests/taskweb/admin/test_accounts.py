import re

import pytest
from websockets.exceptions import ConnectionClosed

from tests.support.admin import Admin

TOKENS = "/admin/accounts/token/"
PASSWORD = "correct horse staple"


def add_member(admin, username, role, stores):
    """Through the admin's own forms. Returns the user's page."""
    access = {"access-0-role": role, "access-0-stores": stores}
    group = admin.get("/admin/auth/group/add/").submit(name=username, _continue=1, **access)
    passwords = {"password1": PASSWORD, "password2": PASSWORD}
    form = admin.get("/admin/auth/user/add/")
    return form.submit(username=username, groups=number_of(group), **passwords)


def number_of(page):
    return re.search(r"/(\d+)/change/", page.url)[1]


def issue(admin, **fields):
    return re.search(r"tw_\w{40,}", admin.get(f"{TOKENS}add/").submit(**fields).text)[0]


def assert_closed(feed):
    with pytest.raises(ConnectionClosed) as closed:
        feed.until(lambda: False)
    assert closed.value.rcvd.code == 4403


def test_a_new_member_logs_in_and_deactivating_them_closes_their_socket(admin, served, name):
    user = add_member(admin, "mira", role=2, stores=name)
    browser = served.server.session("mira", PASSWORD)
    listed = browser.get(f"{served.server.url}/api/v1/stores").json()["stores"]
    assert [(store["name"], store["can_edit"]) for store in listed] == [(name, True)]
    with served.socket(session=browser) as feed:
        feed.until()
        admin.get(user.url).submit(is_active=[])
        assert_closed(feed)


def test_a_group_left_at_its_defaults_gives_viewing(admin):
    page = admin.get("/admin/auth/group/add/").submit(name="onlookers")
    assert "onlookers viewer of every store" in page.text


def test_a_token_is_shown_once_and_revoking_it_closes_its_socket(admin, served, name):
    secret = issue(admin, name="laptop")
    with served.socket(token=secret) as feed:
        feed.until()
        page = admin.get(TOKENS, q="laptop")
        assert secret[:11] in page.text
        assert secret not in page.html
        assert 'field-last_used_at nowrap">-' not in page.html
        for file in (served.server.home / "taskweb").glob("db.sqlite3*"):
            assert secret.encode() not in file.read_bytes()
        number = re.search(r'name="_selected_action" value="(\d+)"', page.html)[1]
        admin.post(TOKENS, action="revoke", index=0, _selected_action=number)
        assert_closed(feed)
    assert served.server.get(f"{served.api}/tasks", token=secret).status_code == 401


def test_a_limited_administrator_has_only_tokens_of_their_own(admin, served, name):
    issue(admin, name="the-owners")
    add_member(admin, "lena", role=3, stores=name)
    lena = Admin(served.server, username="lena", password=PASSWORD)
    issue(lena, name="her-own")
    listing = lena.get(TOKENS).text
    assert "her-own" in listing
    assert "the-owners" not in listing
    form = lena.get(f"{TOKENS}add/")
    assert "valid choice" in form.submit(name="as the owner", user=1).text
    assert "may not view all" in form.submit(name="scraper", kind="metrics").text
