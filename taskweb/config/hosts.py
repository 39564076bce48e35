"""The names by which the server may be reached."""

import ipaddress
import os
import socket

EVERY_ADDRESS = ("0.0.0.0", "::")


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def listening_on() -> str:
    return os.environ.get("TASKWEB_HOST") or "127.0.0.1"


def is_local_only() -> bool:
    """Whether only this machine can reach us. Behind a proxy, everyone arrives on loopback."""
    return is_loopback(listening_on()) and not os.environ.get("TASKWEB_PUBLIC_URL", "").strip()


def in_url(host: str) -> str:
    return f"[{host}]" if ":" in host else host


def address() -> str:
    """Where this machine reaches the server. The default port is `manage.py runserver`'s."""
    host = listening_on()
    name = "localhost" if host in EVERY_ADDRESS else in_url(host)
    return f"http://{name}:{os.environ.get('TASKWEB_PORT') or 8000}"


def allowed(host: str, extra: str) -> list[str]:
    names = ["localhost", "127.0.0.1", "[::1]", *extra.replace(",", " ").split()]
    if host not in EVERY_ADDRESS:
        names.append(in_url(host))
    if not is_loopback(host):
        names.append(socket.gethostname())
    return names
