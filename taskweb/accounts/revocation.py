"""Ends sockets and long polls when their credential stops being good.

The database is asked, not told, because a token may be revoked by another process.
"""

import asyncio
from collections import defaultdict
from contextlib import suppress
from typing import NoReturn

from taskweb.accounts import access
from taskweb.accounts.credentials import Credential
from taskweb.threads import threads
from taskweb.web.refusals import Refusal

Right = tuple[str, access.AnyOperation | None]  # to run an operation on a store, or to view it

SHORTEST_PAUSE_SECONDS = 1.0
# A lookup takes about 0.2 ms, so this keeps the sweep under half a percent of a core.
PAUSE_PER_CREDENTIAL = 0.05

_watched: defaultdict[Credential, defaultdict[Right, set[asyncio.Event]]] = defaultdict(
    lambda: defaultdict(set)
)
_sweeper: asyncio.Task[None] | None = None


async def refuse_when_revoked(
    credential: Credential, store: str, operation: access.AnyOperation | None = None
) -> NoReturn:
    """Wait until `authorize` would refuse the credential's caller, then raise a `Refusal`."""
    global _sweeper
    right, rights, refused = (store, operation), _watched[credential], asyncio.Event()
    rights[right].add(refused)
    if _sweeper is None or _sweeper.done():
        _sweeper = asyncio.create_task(_sweep())
    try:
        await refused.wait()
    finally:
        rights[right].remove(refused)
        if not rights[right]:
            del rights[right]
        if not rights:
            del _watched[credential]
    raise Refusal(403, "forbidden", "Your access to this store ended while you waited.")


async def _sweep() -> None:
    while _watched:
        await asyncio.sleep(max(SHORTEST_PAUSE_SECONDS, len(_watched) * PAUSE_PER_CREDENTIAL))
        # While the database is away, nothing can be revoked in it either.
        with threads.supervised("revocation"), suppress(Refusal):
            for credential in list(_watched):
                await _recheck(credential)
    threads.up.pop("revocation", None)


async def _recheck(credential: Credential) -> None:
    caller = await credential.acaller(used=False)
    if credential in _watched:
        for right, waits in _watched[credential].items():
            if not access.permits(caller, *right):
                for refused in waits:
                    refused.set()
