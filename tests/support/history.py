"""Looking at history as it is stored, in a folder or in PostgreSQL."""

from pathlib import Path

import psycopg

from graphstore.backends.postgres import Address, is_database

_ROWS = """
    SELECT entry FROM taskweb.entries JOIN taskweb.stores ON id = store WHERE name = %(name)s
    UNION ALL
    SELECT body FROM taskweb.checkpoints JOIN taskweb.stores ON id = store WHERE name = %(name)s
"""


def stored_history(location):
    """The bytes of every entry and checkpoint."""
    if not is_database(location):
        return b"".join(path.read_bytes() for path in Path(location).glob(".taskweb/journal/*"))
    address = Address.parse(location)
    with psycopg.connect(address.dsn) as connection:
        return b"".join(row[0] for row in connection.execute(_ROWS, {"name": address.name}))
