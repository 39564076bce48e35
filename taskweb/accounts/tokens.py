"""Whom a token stands for, and when it was last used.

Every API request asks. The queries are written out, because the ORM would spend longer
composing them than a store spends on a write.
"""

import hmac
import logging
import sqlite3
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, lru_cache
from typing import Any

from django.conf import settings
from django.db import Error, connection
from django.utils import timezone

from taskweb.accounts.access import Caller
from taskweb.accounts.models import Token, digest_of

_GROUPS = """
    LEFT JOIN auth_user_groups member ON member.user_id = person.id
    LEFT JOIN accounts_groupaccess rights ON rights.group_id = member.group_id
"""
_OWNER = f"""
    SELECT NULL, username, is_superuser, is_staff, role, stores
    FROM accounts_owner chosen JOIN auth_user person ON person.id = chosen.user_id {_GROUPS}
    WHERE is_active
"""
_HOLDER = f"""
    SELECT kind, username, is_superuser, is_staff, role, stores
    FROM accounts_token token JOIN auth_user person ON person.id = token.user_id {_GROUPS}
    WHERE is_active AND digest = %s
"""

logger = logging.getLogger(__name__)
# Notes do not share the lookups' thread, since a write may wait for SQLite's one writer.
_notes = ThreadPoolExecutor(1, thread_name_prefix="token-use")

Query = Callable[[str, Sequence[str]], list[Any]]


def through_django(sql: str, values: Sequence[str]) -> list[Any]:
    with connection.cursor() as cursor:
        cursor.execute(sql, values)
        return list(cursor.fetchall())


def from_sqlite(sql: str, values: Sequence[str]) -> list[Any]:
    """This may run on the event loop, since a reader in WAL mode waits for no writer."""
    return _reader().execute(sql.replace("%s", "?"), values).fetchall()


@cache
def _reader() -> sqlite3.Connection:
    return sqlite3.connect(settings.DATABASES["default"]["NAME"], check_same_thread=False)


def holder_of(digest: str, *, used: bool, query: Query = through_django) -> Caller | None:
    owners = hmac.compare_digest(digest, digest_of(settings.TASKWEB_TOKEN))
    rows = query(_OWNER, []) if owners else query(_HOLDER, [digest])
    if not rows:
        return None
    if used and not owners:
        _note_use_once(digest, minute=time.time() // 60)
    kind, name, superuser, staff, _, _ = rows[0]
    groups = [(role, stores) for *_, role, stores in rows if role]
    caller = Caller.granted(name, bool(superuser), bool(staff), groups)
    if kind == Token.Kind.METRICS:
        return Caller(name, metrics_token=caller.reads_metrics)
    return caller


@lru_cache(maxsize=4096)
def _note_use_once(digest: str, minute: float) -> None:
    _notes.submit(_note_use, digest)


def _note_use(digest: str) -> None:
    try:
        Token.objects.filter(digest=digest).update(last_used_at=timezone.now())
    except Error as error:
        logger.warning("A token's last use was not recorded: %s", error)
    finally:
        connection.close()
