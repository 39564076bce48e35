"""The admin's table keeps no text that its task has lost."""

import graphstore
from tests.support.admin import Admin
from tests.support.server import serve

BETWEEN_PAGES = """
from taskweb.admin import mirror, models
from taskweb.stores import registry
from taskweb.server.startup import set_up_django

set_up_django()
registry.configure([{folder!r}], read_only=False, local_only=True)
registry.start()
(served,) = registry.all()
served.follow().wait_loaded()
mirror.sync(served)
served.store.delete_task("1")
served.store.update_task("2", description="public")
mirror.update_or_drop_rows()
print([row.text.split() for row in models.Task.objects.all()])
registry.stop()
"""


def secrets_in(project):
    folder = graphstore.init(project)
    with graphstore.open(folder) as store:
        store.create_tasks([{"subject": s, "description": "hunter2 " * 2000} for s in "ab"])
    return folder


def test_rows_follow_their_tasks_with_no_page_opened(tmp_path):
    folder = secrets_in(tmp_path / "shop")
    with serve(folder) as server:
        assert server.shell(BETWEEN_PAGES.format(folder=str(folder))) == "[['b', 'public']]"


def test_a_server_that_stops_leaves_no_text_in_its_database(tmp_path):
    home = tmp_path / "home"
    with serve(secrets_in(tmp_path / "shop"), home=home) as server:
        assert Admin(server).tasks(q="hunter2") == ["a", "b"]
    assert b"hunter2" not in b"".join(path.read_bytes() for path in home.rglob("db.sqlite3*"))
