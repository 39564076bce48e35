"""Pages stay quick among hundreds of lists and plans, and still lead to each of them."""

import re

import pytest

from taskweb.accounts.access import RECENT_STORES
from tests.support.many_stores import write_lists, write_plans
from tests.support.server import serve

LISTS = RECENT_STORES + 5


@pytest.fixture(scope="module")
def lists(tmp_path_factory):
    with serve(write_lists(tmp_path_factory.mktemp("lists"), LISTS)) as server:
        yield server


def test_the_api_gives_the_recent_stores_or_one_by_name(lists):
    def names(query):
        answer = lists.get(f"/api/v1/stores{query}").json()
        assert answer["total"] == LISTS
        return {store["name"] for store in answer["stores"]}

    assert names("") - names("?recent") == {f"list-{number}" for number in range(5)}
    assert names("?name=list-0") == {"list-0"}
    assert names("?name=none") == set()


def test_the_admin_says_which_stores_it_leaves_out(lists):
    def page(path):
        return lists.session().get(f"{lists.url}/admin/{path}").text

    tasks = page("tasks/task/")
    assert "leaves out 5 older stores" in tasks
    assert ("Work 5." in tasks, "Work 4." in tasks) == (True, False)
    oldest = page("tasks/task/?store=list-0")
    assert ("Work 0." in oldest, "leaves out" in oldest) == (True, False)
    assert "?page=2" in page("stores/")
    assert set(re.findall(r"/s/list-(\d+)", page("stores/?page=2"))) == set("01234")


def test_the_home_page_sorts_every_plan_in_the_end(tmp_path):
    with serve(write_plans(tmp_path / "shop", finished=70, live=10)) as server:
        for _ in range(4):
            home = server.get("/home").json()
            totals = [section["total"] for section in home["sections"]]
            assert sum(totals) + home["unread_plans"] == 80
            assert totals[0] == 10
        assert (totals, home["unread_plans"]) == ([10, 70], 0)
