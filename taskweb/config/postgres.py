"""What each connection to an accounts database on PostgreSQL needs before Django uses it."""

from typing import Any

from django.core.exceptions import ImproperlyConfigured
from django.db.backends.base.base import BaseDatabaseWrapper

# Tables are made in the first schema of the path. A role that may not make them there can own
# a ready-made `taskweb`, which stays on the path so that they are found if its rights change.
_SEARCH_PATH = """
    SELECT set_config('search_path', CASE
        WHEN has_schema_privilege(current_schema(), 'CREATE') THEN path || ', taskweb'
        ELSE 'taskweb, ' || path
    END, false)
    FROM current_setting('search_path') AS path
"""


def prepare_connection(connection: BaseDatabaseWrapper, **signal: Any) -> None:
    """A store keeps bytes, which any database can hold. The admin's search needs text."""
    encoding = connection.connection.info.parameter_status("server_encoding")
    if encoding not in ("UTF8", "SQL_ASCII"):
        raise ImproperlyConfigured(
            f"DATABASE_URL names a {encoding} database, which cannot hold every name and subject. "
            "Make one with `createdb --encoding UTF8 --template template0`."
        )
    with connection.cursor() as cursor:
        cursor.execute(_SEARCH_PATH)
