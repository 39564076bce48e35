"""One line of the journal."""

import hashlib
from typing import Self

import msgspec
from msgspec import Struct
from msgspec.structs import astuple, replace

from graphstore.results import Event

OUTSIDE = "outside"  # the actor and the operation of another program's change
HEARTBEAT = "heartbeat"  # the operation whose entries are dropped when their segment is sealed
# These operations move statuses, but stand for no work.
BOOKKEEPING = frozenset({"undo", "restore", "doctor", "unarchive", "import_tasks"})


class StoredReply(Struct, frozen=True, omit_defaults=True):
    """The reply to a write that came with an idempotency key.

    The key gives a secret, which is stored nowhere. A claim's token is encrypted with it.
    """

    key: str  # a digest of the secret
    request: str  # a digest of the operation and its arguments
    result: str  # JSON
    time: int
    position: int | None = None  # Format 1 does not store its entry's position.
    # For each task in the result, the long fields that are read back from history instead.
    omitted: tuple[tuple[str, ...], ...] = ()

    def upgraded(self) -> Self:
        """Format 1 kept the secret itself as the key, and the token in plain text."""
        if self.position is not None:
            return self
        text = self.result
        if '"claim":"' in text:
            result = msgspec.json.decode(text)
            task = result.get("task") or result
            if token := task.get("claim"):
                task["claim"] = encrypt_token(token, self.key, self.time, task["id"])
                text = msgspec.json.encode(result).decode()
        return replace(self, key=digest(self.key), result=text, position=0)


class Entry(Event, frozen=True):
    reply: StoredReply | None = msgspec.field(default=None, name="answer")
    folder_stamp: int = msgspec.field(default=0, name="mark")  # It is taken after the commit.
    highest_id: int = 0  # ids up to it are used, though no task here may have had them

    def event(self) -> Event:
        return Event(*astuple(self)[: len(Event.__struct_fields__)])

    def upgraded(self) -> Self:
        """The entry as this format stores it."""
        return replace(self, reply=self.reply.upgraded()) if self.reply else self


def digest(text: str) -> str:
    return hashlib.blake2b(text.encode(errors="replace"), digest_size=12).hexdigest()


def encrypt_token(token: str, secret: str, time: int, task_id: str) -> str:
    return _masked(token.encode(), secret, time, task_id).hex()


def decrypt_token(encrypted: str, secret: str, time: int, task_id: str) -> str:
    return _masked(bytes.fromhex(encrypted), secret, time, task_id).decode()


def _masked(data: bytes, secret: str, time: int, task_id: str) -> bytes:
    """With the time and the task in it, no mask is used twice, even if a key is."""
    mask = hashlib.shake_256(f"{secret}\n{time}\n{task_id}".encode()).digest(len(data))
    return bytes(a ^ b for a, b in zip(data, mask, strict=True))
