"""A plan that is followed through a server."""

import graphstore
from tests.support.in_place import update_where
from tests.support.projects import write
from tests.support.server import serve

VAGUE = "- [ ] T001 Schema\n- [ ] T002 API (depends on the schema team)\n"


def test_a_remote_follower_gets_the_remarks(tmp_path):
    file = write(tmp_path / "shop/specs/api/tasks.md", VAGUE)
    with (
        serve(cwd=tmp_path / "shop") as server,
        graphstore.open(f"{server.url}/s/shop.api", token=server.token) as store,
        store.follow() as follower,
    ):
        (remark,) = follower.snapshot().remarks
        assert "line 2" in remark.message
        file.write_text(f"# API\n{VAGUE}")
        update_where(follower, lambda update: "line 3" in update.remarks[0].message)
        file.write_text(f"# API\n{VAGUE.replace('the schema team', 'T001')}")
        update_where(follower, lambda update: not update.remarks)
