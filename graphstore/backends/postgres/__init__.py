"""Named stores in a PostgreSQL database, which supplies the transactions, locks and clock.

This module imports no driver, so URLs can be told apart without the `postgres` extra.
"""

import re
from importlib.util import find_spec
from typing import NamedTuple, Self
from urllib.parse import unquote

from graphstore.errors import TaskError

DEFAULT_STORE = "tasks"
# As libpq splits a URL: the login ends at the first @, and may hold a question mark.
_URL = re.compile(r"(?P<base>\w+://(?:[^@/]*@)?(?P<server>[^?]*))\??(?P<query>.*)", re.DOTALL)


def is_database(place: object) -> bool:
    return isinstance(place, str) and place.startswith(("postgresql://", "postgres://"))


class Address(NamedTuple):
    """A libpq URL, which may name a store with `?store=`."""

    dsn: str
    store: str | None

    @classmethod
    def parse(cls, url: str) -> Self:
        if find_spec("psycopg") is None:
            message = "PostgreSQL stores need the extra: pip install 'taskweb[postgres]'"
            raise TaskError("task_storage_error", message)
        base, server, query = _split(url)
        if "@" in server:  # libpq would quote a part of the password as a host or a port
            message = "In a PostgreSQL URL's user or password, write @ as %40 and / as %2F."
            raise TaskError("invalid_arguments", message)
        options = [option for option in query.split("&") if option]
        stores = [unquote(o.removeprefix("store=")) for o in options if o.startswith("store=")]
        if stores and not re.fullmatch(r"\w[\w.-]{0,62}", stores[-1], re.ASCII):
            message = f"A store's name takes letters, digits and ._- only, not {stores[-1][:70]!r}."
            raise TaskError("invalid_arguments", message)
        rest = "&".join(option for option in options if not option.startswith("store="))
        return cls(f"{base}?{rest}" if rest else base, stores[-1] if stores else None)

    @property
    def name(self) -> str:
        return self.store or DEFAULT_STORE

    @property
    def url(self) -> str:
        """The URL with any password, to open the store again."""
        _, _, query = _split(self.dsn)
        return f"{self.dsn}{'&' if query else '?'}store={self.name}"

    @property
    def without_password(self) -> str:
        """The URL with its user and options, for a file that others may read."""
        base, _, query = _split(self.url)
        options = [option for option in query.split("&") if "password=" not in unquote(option)]
        return re.sub(r"(//[^:@]*):[^@]*@", r"\1@", base) + "?" + "&".join(options)

    def __str__(self) -> str:
        """The URL without the user, the password or any option, to show."""
        _, server, _ = _split(self.dsn)
        return f"postgresql://{server}?store={self.name}"

    def __repr__(self) -> str:
        return f"<Address {self}>"


def _split(url: str) -> tuple[str, str, str]:
    parts = _URL.fullmatch(url)
    assert parts is not None
    return parts["base"], parts["server"], parts["query"]
