"""A store behind a Taskweb server: the same operations, over its REST API and its feed."""


def is_remote(place: object) -> bool:
    return isinstance(place, str) and place.startswith(("http://", "https://"))
