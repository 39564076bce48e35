"""Long replies are compressed, unless their length could give a secret away."""

import json
import re

import pytest

from benchmarks import graphs


@pytest.fixture
def large(served):
    served.call("create_tasks", tasks=graphs.drafts(graphs.generate(200)))
    return served


def test_the_first_page_is_a_fifth_of_its_size_and_has_no_fixed_secret(large):
    browser, url = large.server.session(), f"{large.server.url}/s/{large.name}"
    with large.socket() as feed:
        feed.until(lambda: len(feed.tasks) == 200)
    pages = [browser.get(f"{url}/tasks/guess?q=guess") for _ in range(2)]
    for page in pages:
        assert page.headers["Content-Encoding"] == "gzip"
        assert int(page.headers["Content-Length"]) < len(page.content) / 5
        assert "guess" not in page.text
        assert not any(cookie.value in page.text for cookie in browser.cookies)
    boots = [json.loads(re.search(r'json">(.*?)</script>', page.text)[1]) for page in pages]
    assert boots[0]["csrf_token"] != boots[1]["csrf_token"]


@pytest.mark.parametrize(
    ("accepted", "encoding"),
    [
        ("gzip", "gzip"),
        ("br, GZIP; q=0.5", "gzip"),
        ("gzip;q=1.0", "gzip"),
        ("identity", None),
        ("gzip;q=0", None),
        ("gzip; q=0.000, br", None),
    ],
)
def test_a_read_is_compressed_for_a_client_that_accepts_it(served, accepted, encoding):
    served.call("create_task", subject="a", description="word " * 5000)
    reply = served.post("get_task", {"task_id": 1}, headers={"Accept-Encoding": accepted})
    assert reply.headers.get("Content-Encoding") == encoding
    assert reply.json()["description"].startswith("word " * 4999)


def test_a_reply_with_a_claim_token_is_never_compressed(served):
    served.call("create_task", subject="a", description="word " * 5000)
    reply = served.post("claim_task", {"task_id": 1})
    assert reply.json()["claim"]
    assert len(reply.content) > 25_000
    assert "Content-Encoding" not in reply.headers
