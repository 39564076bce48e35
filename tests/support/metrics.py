"""Reading /metrics."""

from prometheus_client.parser import text_string_to_metric_families

from tests.support.server import wait_for


def samples(server):
    response = server.get("/metrics")
    assert response.status_code == 200, response.text
    families = text_string_to_metric_families(response.text)
    return [sample for family in families for sample in family.samples]


def values(server, store):
    return {s.name: s.value for s in samples(server) if s.labels == {"store": store}}


def settled(server, store, **expected):
    """Wait until the store's metrics have these values, and return them all."""
    seen = {}

    def arrived():
        seen.update(values(server, store))
        return expected.items() <= seen.items()

    try:
        wait_for(arrived, timeout=30)
    except AssertionError:
        wrong = {name: seen.get(name) for name in expected if seen.get(name) != expected[name]}
        assert not wrong, f"{wrong} differ from {expected}"
    return seen
