"""Walks every route and socket as each kind of user. A route that is not listed here fails."""

import json
import re

import pytest
from websockets.exceptions import InvalidStatus

from graphstore import OPERATIONS
from taskweb import static_files
from tests.support.folders import contents, own_store, write_task
from tests.support.server import csrf_token, serve

SECRET = "the-secret-recipe"
USERS = {
    "viewer": ("viewer", ""),
    "editor": ("editor", "sh*"),
    "administrator": ("administrator", ""),
    "outsider": ("editor", "other"),
    "outside-administrator": ("administrator", "other"),
}
EVERYONE = {"anonymous", "scraper", *USERS}
LOGGED_IN = set(USERS)
VIEWERS = {"viewer", "editor", "administrator"}
EDITORS = {"editor", "administrator"}
ADMINISTRATORS = {"administrator"}

# Each route: a request for it, and who is let in. Operations and the admin are walked below.
ROUTES = {
    "": ("GET", "/", LOGGED_IN),
    "s/<store>": ("GET", "/s/shop", VIEWERS),
    "s/<store>/tasks/<task_id>": ("GET", "/s/shop/tasks/1", VIEWERS),
    "s/<store>/tasks/<task_id>/detail": ("GET", "/s/shop/tasks/1/detail", VIEWERS),
    "s/<store>/tasks/<task_id>/changes": ("GET", "/s/shop/tasks/1/changes", VIEWERS),
    "s/<store>/activity": ("GET", "/s/shop/activity", VIEWERS),
    "s/<store>/replay": ("GET", "/s/shop/replay", VIEWERS),
    "home": ("GET", "/home", LOGGED_IN),
    "login": ("GET", "/login", EVERYONE),
    "logout": ("OPTIONS", "/logout", EVERYONE),
    "password": ("GET", "/password", LOGGED_IN),
    "metrics": ("GET", "/metrics", EVERYONE),  # On loopback; elsewhere, see below.
    "healthz": ("GET", "/healthz", EVERYONE),
    "api/v1/docs": ("GET", "/api/v1/docs", EVERYONE),
    "api/v1/openapi.json": ("GET", "/api/v1/openapi.json", EVERYONE),
    "api/v1/whoami": ("GET", "/api/v1/whoami", LOGGED_IN),
    "api/v1/stores": ("GET", "/api/v1/stores", LOGGED_IN),
    "api/v1/stores/<store>/tasks": ("GET", "/api/v1/stores/shop/tasks", VIEWERS),
    "api/v1/stores/<store>/tasks/<task_id>": ("GET", "/api/v1/stores/shop/tasks/1", VIEWERS),
    "api/v1/stores/<store>/health": ("GET", "/api/v1/stores/shop/health", VIEWERS),
    "asgi:/api/v1/whoami": ("GET", "/api/v1/whoami", LOGGED_IN),
    "asgi:/static/": ("GET", f"{static_files.url()}css/tokens.css", EVERYONE),
    "asgi:/api/v1/stores": ("GET", "/api/v1/stores", LOGGED_IN),
}
WALKED_APART = {
    "asgi:/mcp/",
    "api/v1/stores/<store>/ops/<operation>",
    # tests/taskweb/stores/ tries these with each role.
    "home/demo",
    "home/plan",
    "home/store",
    "s/<store>/plan",
    "s/<store>/plan/copy",
    "socket:ws/v1/stores/<store>",
    "socket:",
}

LIST_ROUTES = """
import json
from django.urls import get_resolver
from taskweb import asgi

def walk(patterns, prefix=""):
    for entry in patterns:
        route = prefix + str(entry.pattern)
        yield from walk(entry.url_patterns, route) if hasattr(entry, "url_patterns") else [route]

mounted = [f"asgi:{prefix}" for prefix, _ in asgi.HTTP_ROUTES]
print(json.dumps([*walk(get_resolver().url_patterns), *walk(asgi.sockets, "socket:"), *mounted]))
"""


class Person:
    """Sends both a token and a cookie, unless told to leave the token out."""

    def __init__(self, server, token):
        self.server, self.token = server, token
        self.browser = server.session(token=token)
        self.browser.headers["X-CSRFToken"] = csrf_token(self.browser)

    def send(self, method, path, by_token=True, headers=None, **options):
        headers = {"Accept": "application/json, text/event-stream", **(headers or {})}
        if by_token and self.token:
            headers["Authorization"] = f"Bearer {self.token}"
        url = self.server.url + path
        return self.browser.request(method, url, headers=headers, allow_redirects=False, **options)

    def calls(self, tool, arguments, by_token):
        def post(headers=None, **message):
            return self.send(
                "POST", "/mcp/shop", by_token, headers, json={"jsonrpc": "2.0", **message}
            )

        hello = {"protocolVersion": "2025-06-18", "capabilities": {}}
        hello["clientInfo"] = {"name": "walker", "version": "1"}
        opened = post(id=1, method="initialize", params=hello)
        session = {"Mcp-Session-Id": opened.headers.get("Mcp-Session-Id")}
        post(session, method="notifications/initialized")
        return post(
            session, id=2, method="tools/call", params={"name": tool, "arguments": arguments}
        ).text

    def hears(self, store, by_token):
        credential = {"token": self.token} if by_token else {"session": self.browser}
        try:
            with self.server.socket(store, **credential) as feed:
                return bool(feed.until().tasks)
        except InvalidStatus:
            return False


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    root = tmp_path_factory.mktemp("stores")
    write_task(own_store(root / "shop"), 1, SECRET, description=SECRET)
    own_store(root / "other", tasks=1)
    return root


@pytest.fixture(scope="module")
def server(root):
    with serve(root / "shop", root / "other") as server:
        yield server


@pytest.fixture(scope="module")
def people(server):
    tokens = server.add_users(*((name, *rights, None) for name, rights in USERS.items()))
    tokens["scraper"] = server.run("token", "create", "scraper", "--metrics").stdout.strip()
    return {name: Person(server, tokens.get(name)) for name in EVERYONE}


@pytest.fixture(scope="module")
def routes(server):
    return json.loads(server.shell(LIST_ROUTES))


def admitted(people, method, path, **options):
    """Who gets in. Nobody who may not view the store is told anything of it."""
    names = set()
    for name, person in people.items():
        response = person.send(method, path, **options)
        assert response.status_code < 500, (name, path)
        assert name in VIEWERS or SECRET not in response.text, (name, path)
        to_login = "login" in response.headers.get("Location", "")
        if response.status_code not in (401, 403, 404) and not to_login:
            names.add(name)
    return names


def test_every_route_is_known(routes):
    assert {route for route in routes if not route.startswith("admin/")} == {*ROUTES, *WALKED_APART}


@pytest.mark.parametrize("route", ROUTES)
def test_each_route_admits_exactly_whom_it_should(people, route):
    method, path, expected = ROUTES[route]
    assert admitted(people, method, path) == expected


@pytest.mark.parametrize("by_token", [True, False])
def test_each_operation_needs_its_role(root, people, by_token):
    before = contents(root)
    for name, operation in OPERATIONS.items():
        expected = ADMINISTRATORS if operation.administrative else VIEWERS
        expected = expected & EDITORS if operation.writes else expected
        # Those let in are then refused for the argument, so nothing changes.
        path, arguments = f"/api/v1/stores/shop/ops/{name}", {"no_such_argument": 1}
        assert admitted(people, "POST", path, by_token=by_token, json=arguments) == expected, name
    assert contents(root) == before


@pytest.mark.parametrize("by_token", [True, False])
def test_the_socket_is_for_viewers(people, by_token):
    assert {name for name, person in people.items() if person.hears("shop", by_token)} == VIEWERS
    assert not people["administrator"].hears("shop/elsewhere", by_token)


def test_mcp_takes_a_token_and_each_tool_needs_its_role(people):
    def answered(tool, arguments, by_token=True):
        return {name for name, p in people.items() if SECRET in p.calls(tool, arguments, by_token)}

    assert answered("get_task", {"task_id": 1}) == VIEWERS
    assert answered("update_task", {"task_id": 1, "subject": SECRET}) == EDITORS
    assert answered("get_task", {"task_id": 1}, by_token=False) == set()


def test_every_admin_route_is_for_administrators(people, routes):
    (tasks,) = (route for route in routes if re.fullmatch(r"admin/\w+/task\w*/", route))
    assert SECRET in people["administrator"].send("GET", f"/{tasks}").text
    for route in routes:
        if route.startswith("admin/") and route not in ("admin/login/", "admin/logout/"):
            path = "/" + re.sub(r"\(\?P<.*?\)|<.*?>", "1", route).replace("^", "").replace("$", "")
            assert admitted(people, "GET", path) <= {"administrator", "outside-administrator"}, path


def test_only_an_administrator_of_every_store_manages_accounts(people):
    for path in ("/admin/auth/user/", "/admin/auth/group/add/"):
        assert admitted(people, "GET", path) == ADMINISTRATORS


def test_behind_a_proxy_the_metrics_are_for_those_who_view_every_store(root, server, people):
    env = {name: server.env[name] for name in ("TASKWEB_HOME", "TASKWEB_TOKEN")}
    with serve(root / "shop", env=env, args=["--public-url", "http://tasks.test"]) as public:
        let_in = {name for name, p in people.items() if public.get("/metrics", token=p.token).ok}
    assert let_in == {"viewer", "administrator", "scraper"}


def test_each_user_is_listed_only_their_stores_with_their_rights(people):
    def listed(name):
        stores = people[name].send("GET", "/api/v1/stores").json()["stores"]
        return {store["name"]: (store["can_edit"], store["can_administer"]) for store in stores}

    assert listed("viewer") == {"shop": (False, False), "other": (False, False)}
    assert listed("editor") == {"shop": (True, False)}
    assert listed("outside-administrator") == {"other": (True, True)}
    assert "shop" not in people["outsider"].send("GET", "/").text


def test_an_editor_cannot_undo_an_administrators_work(server, people):
    def run(who, operation, **arguments):
        return people[who].send("POST", f"/api/v1/stores/shop/ops/{operation}", json=arguments)

    task_id = run("editor", "create_task", subject="Old").json()["id"]
    run("editor", "complete_task", task_id=task_id, claim_first=True)
    run("administrator", "archive", task_ids=[task_id])
    position = run("viewer", "get_summary").json()["position"]
    refusal = run("editor", "undo", position=position, force=True)
    assert (refusal.status_code, refusal.json()["error"]["code"]) == (403, "forbidden")
    assert server.call("shop", "undo", position=position)["undone"][0]["operation"] == "archive"
