"""Reads and checks the settings that put a server behind a proxy or beside replicas."""

import hmac
import os
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.signals import connection_created

from graphstore import TaskError
from graphstore.backends.postgres import Address, is_database
from taskweb.config import home

SHORTEST_KEY = 50
# Tables are made in the first schema of the path. A role that may not make them there can own
# a ready-made `taskweb`, which stays on the path so that they are found if its rights change.
_SEARCH_PATH = """
    SELECT set_config('search_path', CASE
        WHEN has_schema_privilege(current_schema(), 'CREATE') THEN path || ', taskweb'
        ELSE 'taskweb, ' || path
    END, false)
    FROM current_setting('search_path') AS path
"""


def shares_database() -> bool:
    return bool(os.environ.get("DATABASE_URL"))


def secret_key() -> str:
    key = os.environ.get("TASKWEB_SECRET_KEY", "")
    if not key and not shares_database():
        return home.kept_secret("secret")
    if len(key) < SHORTEST_KEY:
        # This also keeps our tables out of a database that was named for some other program.
        raise ImproperlyConfigured(
            f"Set TASKWEB_SECRET_KEY to at least {SHORTEST_KEY} random characters, the same on "
            "every replica (`openssl rand -hex 32`). If DATABASE_URL is not meant for Taskweb, "
            "unset it."
        )
    return key


def owner_token(key: str) -> str:
    if given := os.environ.get("TASKWEB_TOKEN", "").strip():
        return given
    if shares_database():
        return hmac.new(key.encode(), b"owner token", "sha256").hexdigest()
    return home.kept_secret("token")


def database() -> dict[str, Any]:
    if shares_database():
        return _postgres(os.environ["DATABASE_URL"])
    return {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": home.private_file("db.sqlite3"),
        "OPTIONS": {
            # The text of a deleted row is overwritten, and does not linger in a free page.
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA secure_delete=ON",
            "transaction_mode": "IMMEDIATE",
            "timeout": 30,
        },
    }


def _postgres(url: str) -> dict[str, Any]:
    """There is no pool: the API keeps one connection, and a page's ends with its request."""
    if not is_database(url):
        raise ImproperlyConfigured("DATABASE_URL must be a postgresql:// URL, or be unset.")
    try:
        address = Address.parse(url)  # This comes first, since it explains a missing driver.
        from graphstore.backends.postgres.connection import connection_options

        options = connection_options(address.dsn)
    except TaskError as error:
        raise ImproperlyConfigured(f"DATABASE_URL: {error.message}") from None
    connection_created.connect(_prepare_connection)
    named = {"NAME": "dbname", "USER": "user", "PASSWORD": "password"}
    return {
        "ENGINE": "django.db.backends.postgresql",
        **{setting: options.pop(option, "") for setting, option in named.items()},
        "OPTIONS": options,
    }


def _prepare_connection(connection: BaseDatabaseWrapper, **signal: Any) -> None:
    """A store keeps bytes, which any database can hold. The admin's search needs text."""
    encoding = connection.connection.info.parameter_status("server_encoding")
    if encoding not in ("UTF8", "SQL_ASCII"):
        raise ImproperlyConfigured(
            f"DATABASE_URL names a {encoding} database, which cannot hold every name and subject. "
            "Make one with `createdb --encoding UTF8 --template template0`."
        )
    with connection.cursor() as cursor:
        cursor.execute(_SEARCH_PATH)


def seconds(variable: str, default: float) -> float:
    text = os.environ.get(variable) or str(default)
    with suppress(ValueError):
        if 0 < float(text) <= 3600:
            return float(text)
    raise ImproperlyConfigured(
        f"{variable} is {text[:50]!r}. Give seconds, above 0 and up to 3600."
    )


def public_origin() -> str:
    """The public URL as a browser spells it in `Origin`, or nothing."""
    if not (url := os.environ.get("TASKWEB_PUBLIC_URL", "").strip()):
        return ""
    try:
        parts = urlsplit(url.lower())
        default_port = {"http": 80, "https": 443}[parts.scheme]
        bare = parts.hostname and not (parts.path.strip("/") or parts.query or parts.username)
        host = parts.netloc.removesuffix(f":{default_port}") if parts.port else parts.netloc
    except (KeyError, ValueError):
        bare = False
    if not bare:
        message = "The public URL is a scheme and a host, with no path: https://tasks.example.com"
        raise ImproperlyConfigured(message)
    return f"{parts.scheme}://{host}"
