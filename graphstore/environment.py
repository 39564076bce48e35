"""The settings that the environment may change. Opening a store checks all of them."""

import os
from functools import lru_cache
from typing import Annotated

from pydantic import BaseModel, Field, ValidationError

from graphstore.errors import TaskError

Amount = Annotated[float, Field(ge=0, lt=1e9)]


class Tuning(BaseModel, frozen=True):
    """Each field is the variable of that name, in capitals, after `TASKWEB_`."""

    lock_timeout: Amount = 5
    stale_minutes: Amount = 30
    history_mb: Amount = 256
    retry_seconds: Amount = 60
    mcp_lease: Annotated[float, Field(gt=0, le=366 * 86_400)] = 60
    recovery_check_seconds: Amount = 60
    todo_steps: Amount = 3


_VARIABLES = {field: f"TASKWEB_{field.upper()}" for field in Tuning.model_fields}


def tuning() -> Tuning:
    return _checked(*map(os.environ.get, _VARIABLES.values()))


@lru_cache(maxsize=1)
def _checked(*texts: str | None) -> Tuning:
    given = {field: text for field, text in zip(_VARIABLES, texts, strict=True) if text}
    try:
        return Tuning.model_validate(given)
    except ValidationError as error:
        faults = [
            f"{_VARIABLES[str(fault['loc'][0])]} is {fault['input']!r:.50}. {fault['msg']}."
            for fault in error.errors()
        ]
        raise TaskError("invalid_arguments", " ".join(faults)) from None
