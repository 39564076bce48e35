import pytest
import requests
from websockets.exceptions import InvalidStatus

from tests.support.server import csrf_token, serve

PASSWORD = "a long enough phrase"


def test_the_link_becomes_a_cookie_that_opens_the_page_and_the_admin(shared_server):
    response = shared_server.get(f"/login?token={shared_server.token}", token=None)
    assert response.status_code == 302
    assert shared_server.token not in str(response.headers)
    assert "HttpOnly" in response.headers["Set-Cookie"]
    for path in ("/", "/admin/", "/api/v1/stores"):
        assert shared_server.get(path, token=None, cookies=response.cookies).status_code == 200


@pytest.mark.parametrize("token", ["", "wrong", "%00", "%C3%A9"])
def test_a_bad_link_says_so_and_logs_nobody_in(shared_server, token):
    response = shared_server.get(f"/login?token={token}", token=None)
    assert (response.status_code, "not valid" in response.text) == (401, True)
    assert "sessionid" not in response.headers.get("Set-Cookie", "")


def test_the_link_leads_on_only_to_our_own_pages(shared_server):
    def destination(given):
        link = f"/login?token={shared_server.token}&next={given}"
        return shared_server.get(link, token=None).headers["Location"]

    assert destination("/s/a") == "/s/a"
    assert "elsewhere" not in destination("//elsewhere.test/")


def test_opening_the_link_again_leaves_open_tabs_able_to_write(served):
    session = served.server.session()
    session.get(served.server.login_url)
    assert session.post(f"{served.server.url}{served.api}/ops/claim_next").status_code == 200


@pytest.mark.parametrize("headers", [{"X-CSRFToken": None}, {"Origin": "http://127.0.0.1:1"}])
def test_a_cookie_write_needs_the_csrf_token_and_our_origin(served, headers):
    url = f"{served.server.url}{served.api}/ops/create_task"
    response = served.server.session().post(url, json={"subject": "a"}, headers=headers)
    assert (response.status_code, response.json()["error"]["code"]) == (403, "csrf_failed")
    assert served.call("list_tasks")["total"] == 0


@pytest.mark.parametrize("origin", ["http://127.0.0.1:1", "http://elsewhere.test", "null"])
def test_a_cookie_socket_needs_our_origin_and_port(served, origin):
    session = served.server.session()
    with pytest.raises(InvalidStatus, match="403"), served.socket(session=session, origin=origin):
        pass


@pytest.mark.parametrize("path", ["/login", "/api/v1/stores", "/healthz", "/static/css/tokens.css"])
def test_an_unknown_host_is_refused(shared_server, path):
    response = shared_server.get(path, headers={"Host": "elsewhere.test"})
    assert (response.status_code, response.json()["error"]["code"]) == (400, "unknown_host")


def test_logging_out_ends_the_session(shared_server):
    session = shared_server.session()
    cookies = session.cookies.copy()
    session.post(f"{shared_server.url}/logout")
    assert shared_server.get("/api/v1/stores", token=None, cookies=cookies).status_code == 401


def test_a_new_owner_token_ends_the_old_one_and_its_sessions():
    with serve() as server:
        session, old = server.session(), server.token
        server.restart()
        assert session.get(f"{server.url}/api/v1/stores").status_code == 200
        server.env["TASKWEB_TOKEN"] = "a-new-token-after-a-leak"
        server.restart()
        assert server.get("/api/v1/stores", token=old).status_code == 401
        assert session.get(f"{server.url}/api/v1/stores").status_code == 401
        assert session.get(f"{server.url}/admin/", allow_redirects=False).status_code == 302


def test_repeated_failures_are_slowed_for_that_user_only(shared_server):
    def attempt(username, password):
        with requests.Session() as session:
            session.trust_env = False
            session.get(f"{shared_server.url}/login")
            form = {"username": username, "password": password}
            form["csrfmiddlewaretoken"] = csrf_token(session)
            return session.post(f"{shared_server.url}/login", form, allow_redirects=False)

    def shift_failures(seconds):
        shared_server.shell(f"""
from datetime import timedelta
from django.utils import timezone
from taskweb.accounts.models import LoginFailure
LoginFailure.objects.update(time=timezone.now() + timedelta(seconds={seconds}))""")

    shared_server.add_users(("sam", "viewer", "", PASSWORD), ("kim", "viewer", "", PASSWORD))
    assert [attempt("sam", "wrong").status_code for _ in range(5)] == [200] * 5
    shift_failures(600)  # However slow this machine is, the wait has not run out.
    slowed = attempt("sam", PASSWORD)
    assert (slowed.status_code, "Too many failed logins" in slowed.text) == (429, True)
    assert attempt("kim", PASSWORD).status_code == 302
    shift_failures(-11)
    assert attempt("sam", PASSWORD).status_code == 302


def test_a_viewer_changes_their_password_which_ends_their_other_sessions(shared_server):
    shared_server.add_user("vera", "viewer", password=PASSWORD)
    here, elsewhere = (shared_server.session("vera", PASSWORD) for _ in range(2))

    def change(old, new):
        form = {"old_password": old, "new_password1": new, "new_password2": new}
        return here.post(f"{shared_server.url}/password", form).text

    def status(browser):
        return browser.get(f"{shared_server.url}/api/v1/stores").status_code

    assert '"has_password": true' in here.get(shared_server.url).text
    assert "entered incorrectly" in change("a guess", "another long phrase")
    assert "too short" in change(PASSWORD, "brief")
    assert status(elsewhere) == 200
    assert "It is changed" in change(PASSWORD, "another long phrase")
    assert (status(here), status(elsewhere)) == (200, 401)
    assert status(shared_server.session("vera", "another long phrase")) == 200


def test_a_late_request_from_an_ended_session_does_not_end_the_next_login(shared_server):
    """Another tab's request may be answered just after a login has replaced the session."""
    browser = shared_server.session()
    (name,) = (cookie.name for cookie in browser.cookies if cookie.name.endswith("sessionid"))
    late = shared_server.get("/", token=None, cookies={name: "0" * 32}, allow_redirects=False)
    assert late.status_code == 302
    assert name not in late.headers.get("Set-Cookie", "")
