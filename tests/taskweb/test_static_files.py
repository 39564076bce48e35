import os
import re
import shutil

import pytest

from taskweb import static_files
from tests.support.folders import own_store
from tests.support.server import serve


def linked_files(server):
    """The responses for each static file that the dashboard names, by its path in static/."""
    page = server.session().get(server.url).text
    links = re.findall(r'(?:src|href)="(/static/\w+/)([^"]+)"', page)
    return {name: server.get(prefix + name) for prefix, name in links}


def test_the_bundle_is_current():
    assert static_files.bundle_is_current(), "Run `make bundle`, and commit static/bundle/."


@pytest.fixture
def checkout(tmp_path):
    """A copy of the server whose bundle counts as current, and a function that serves from it."""
    for name in ("taskweb", "templates", "static"):
        shutil.copytree(static_files.RESOURCES / name, tmp_path / name)
    (tmp_path / "static/bundle/sources.sha256").write_text(static_files.sources_digest())
    store = own_store(tmp_path / "shop")
    return tmp_path / "static", lambda: serve(store, env={"PYTHONPATH": os.fspath(tmp_path)})


def test_the_page_loads_the_bundle_until_a_source_is_edited(checkout):
    static, serve_copy = checkout
    with serve_copy() as server:
        bundled = linked_files(server)
    assert bundled.pop("favicon.svg").ok
    assert set(bundled) == {"bundle/js/main.js", "bundle/js/chunk.js", "bundle/css/page.css"}
    for name, response in bundled.items():
        assert response.headers["Content-Encoding"] == "gzip"
        assert response.content == (static / name).read_bytes()

    with (static / "js/main.js").open("a") as source:
        source.write("// An edit.\n")
    with serve_copy() as server:
        edited = linked_files(server)
    assert set(edited) == {"js/main.js", "css/page.css", "favicon.svg"}
    assert edited["js/main.js"].text.endswith("// An edit.\n")
    assert edited["js/main.js"].headers["Content-Type"].startswith("text/javascript")
    prefixes = {files.popitem()[1].url.split("/")[4] for files in (bundled, edited)}
    assert len(prefixes) == 2  # A browser keeps the old files for good.


def test_the_files_that_the_page_names_are_cached_for_good(shared_server):
    responses = linked_files(shared_server).values()
    assert responses
    assert all(r.ok and "immutable" in r.headers["Cache-Control"] for r in responses)


@pytest.mark.parametrize("path", ["%2e%2e/%2e%2e/manage.py", "%2e%2e/manage.py", "css", ""])
def test_only_static_files_are_served(shared_server, path):
    assert shared_server.get(static_files.url() + path).status_code == 404
