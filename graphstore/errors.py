"""The one exception that callers see, and the logging of errors that none of them does."""

import errno
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Literal, Self

Code = Literal[
    "invalid_arguments",
    "task_not_found",
    "task_blocked",
    "task_invalid_state",
    "task_owner_mismatch",
    "task_claim_mismatch",
    "task_lease_expired",
    "task_conflict",
    "task_graph_error",
    "task_lock_timeout",
    "task_storage_error",
    # Only a server refuses with these.
    "unauthenticated",
    "forbidden",
    "request_too_large",
]

_REMEDIES = {
    errno.ENOSPC: "Free some disk space and try again.",
    errno.EDQUOT: "Free some of your disk quota and try again.",
    errno.EACCES: "Check the folder's permissions.",
    errno.EPERM: "Check the folder's permissions.",
    errno.EROFS: "The folder can only be viewed from here.",
    errno.ENOENT: "Check the path, or create a store with `taskweb init`.",
    errno.ENOTDIR: "Check the path: part of it is a file.",
    errno.ELOOP: "Replace the link with a real file: links are not followed.",
}


class TaskError(Exception):
    """A refusal or a failure, with a stable `code` and a message that says what to do."""

    def __init__(self, code: Code, message: str, **details: Any) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message
        self.details = details

    def __str__(self) -> str:
        return self.message

    def to_wire(self) -> dict[str, Any]:
        return {"error": {"code": self.code, "message": self.message, **self.details}}

    @classmethod
    def from_os_error(cls, error: OSError) -> Self:
        number = error.errno or errno.EIO
        name = errno.errorcode.get(number, "EIO")
        where = f" at {error.filename}" if error.filename else ""
        remedy = _REMEDIES.get(number, "Check the disk and try again.")
        message = f"Storage failed{where}: {error.strerror or error} ({name}). {remedy}"
        return cls("task_storage_error", message, errno=name)


@contextmanager
def logged(log: logging.Logger, consequence: str, *kinds: type[Exception]) -> Iterator[None]:
    """Go on after one of these errors, with a warning that says what follows from it."""
    try:
        yield
    except kinds as error:
        log.warning("%s: %s", consequence, error)


@contextmanager
def storage_errors() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise TaskError.from_os_error(error) from error
