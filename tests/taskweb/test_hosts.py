import sys

import pytest

from tests.support.server import serve


@pytest.mark.skipif(sys.platform != "linux", reason="other systems have one loopback address")
def test_an_address_is_a_known_host_only_on_the_connections_that_reach_it(tmp_path):
    with serve(home=tmp_path, args=["--host", "0.0.0.0"]) as server:

        def status(reached, host):
            server.url = f"http://{reached}:{server.port}"
            return server.get("/login", headers={"Host": host}).status_code

        assert status(reached="127.0.0.2", host="127.0.0.2") == 200
        assert status(reached="127.0.0.1", host="127.0.0.2") == 400
