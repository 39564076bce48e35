"""The limits that the store enforces, and the settings that the environment may change."""

import os
from functools import lru_cache
from typing import Annotated

from pydantic import BaseModel, Field, ValidationError

from graphstore.errors import TaskError

MIB = 1024 * 1024

SUBJECT_LENGTH = 1_000
MESSAGE_LENGTH = 16_000
TASK_BYTES = MIB
NESTING = 64
TASKS = 200_000
IMPORT_BYTES = 256 * MIB
REQUEST_BYTES = 16 * MIB

Amount = Annotated[float, Field(ge=0, lt=1e9)]


class EnvironmentSettings(BaseModel, frozen=True):
    """Each field is the variable of that name, in capitals, after `TASKWEB_`."""

    lock_timeout: Amount = 5
    stale_minutes: Amount = 30
    history_mb: Amount = 256
    retry_seconds: Amount = 60
    mcp_lease: Annotated[float, Field(gt=0, le=366 * 86_400)] = 60
    recovery_check_seconds: Amount = 60
    todo_steps: Amount = 3


_VARIABLES = {field: f"TASKWEB_{field.upper()}" for field in EnvironmentSettings.model_fields}


def environment_settings() -> EnvironmentSettings:
    """Opening a store calls this, so that a bad setting is refused before any write."""
    return _checked(*((field, os.environ.get(name)) for field, name in _VARIABLES.items()))


def _setting(field: str) -> float:
    """Writes ask under the lock, where looking up every variable would keep others waiting."""
    return float(getattr(_checked((field, os.environ.get(_VARIABLES[field]))), field))


@lru_cache(maxsize=16)
def _checked(*texts: tuple[str, str | None]) -> EnvironmentSettings:
    given = {field: text for field, text in texts if text}
    try:
        return EnvironmentSettings.model_validate(given)
    except ValidationError as error:
        causes = [
            f"{_VARIABLES[str(fault['loc'][0])]} is {fault['input']!r:.50}. {fault['msg']}."
            for fault in error.errors()
        ]
        raise TaskError("invalid_arguments", " ".join(causes)) from None


def lock_timeout() -> float:
    """Seconds that a write waits for the lock."""
    return _setting("lock_timeout")


def stale_after() -> int:
    """Milliseconds of silence that make a claim stale."""
    return int(_setting("stale_minutes") * 60_000)


def history_bytes() -> int:
    """How much history a store keeps."""
    return int(_setting("history_mb") * MIB)
