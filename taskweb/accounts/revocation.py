"""Ends sockets and long polls when their credential stops being good.

The database is asked, not told, because a token may be revoked by another process.
"""

import asyncio
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress

from taskweb.accounts.access import Caller
from taskweb.accounts.credentials import Credential
from taskweb.web.refusals import Refusal

Check = Callable[[Caller | None], bool]

SHORTEST_PAUSE_SECONDS = 1.0
# A lookup takes under a millisecond, so this keeps the sweep near 1% of a core.
PAUSE_PER_CREDENTIAL = 0.05

_watched: defaultdict[Credential, dict[asyncio.Event, Check]] = defaultdict(dict)
_sweeper: asyncio.Task[None] | None = None


async def until_refused(credential: Credential, allowed: Check) -> None:
    """Return once the credential's caller no longer passes the check."""
    global _sweeper
    refused = asyncio.Event()
    _watched[credential][refused] = allowed
    if _sweeper is None or _sweeper.done():
        _sweeper = asyncio.create_task(_sweep())
    try:
        await refused.wait()
    finally:
        del _watched[credential][refused]
        if not _watched[credential]:
            del _watched[credential]


async def _sweep() -> None:
    while _watched:
        await asyncio.sleep(max(SHORTEST_PAUSE_SECONDS, len(_watched) * PAUSE_PER_CREDENTIAL))
        with suppress(Refusal):  # While the database is away, nothing can be revoked in it either.
            for credential in list(_watched):
                await _recheck(credential)


async def _recheck(credential: Credential) -> None:
    caller = await credential.acaller(used=False)
    for refused, allowed in _watched.get(credential, {}).items():
        if not allowed(caller):
            refused.set()
