"""The types of the arguments that operations share."""

import sys
from collections.abc import Mapping, Sequence
from enum import Enum, auto
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field, StringConstraints, WithJsonSchema

from graphstore import limits
from graphstore.task import ID_PATTERN


class Redact(Enum):
    """Marks an argument's type with what is hidden in it when a runner's agent sends it."""

    SECRETS = auto()
    SECRETS_AND_URL_PASSWORDS = auto()  # for a text, which is then treated like the agent's output


def _id_text(value: object) -> object:
    return str(value) if type(value) is int and abs(value) < 10**18 else value


def check_id(text: str) -> str:
    if not ID_PATTERN.fullmatch(text):
        raise ValueError(f"{text[:40]!r} is not a task id")
    return text


def _check_json(value: dict[str, Any]) -> dict[str, Any]:
    """A private copy, in the form that it will have when read back."""
    copy: dict[str, Any] = _plain(value, limits.NESTING)
    return copy


def _plain(value: Any, levels: int) -> Any:
    if isinstance(value, dict | list | tuple) and not levels:
        raise ValueError(f"It nests more than {limits.NESTING} levels deep")
    if isinstance(value, dict) and all(isinstance(key, str) for key in value):
        return {key: _plain(item, levels - 1) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item, levels - 1) for item in value]
    finite = isinstance(value, int | float) and abs(value) <= sys.float_info.max
    if value is None or finite or isinstance(value, str):
        return value
    if isinstance(value, int):
        raise ValueError("It holds a number too large for JSON")
    raise ValueError(f"{value!r:.40} is not a JSON value")


_ID_SCHEMA = WithJsonSchema({"type": ["string", "integer"]})
_Line = Annotated[str, StringConstraints(strip_whitespace=True, max_length=limits.SUBJECT_LENGTH)]
_Long = Annotated[str, StringConstraints(max_length=limits.TASK_BYTES)]

TaskId = Annotated[str, AfterValidator(check_id), BeforeValidator(_id_text), _ID_SCHEMA]
# Looser than an id: a batch's key, or whatever a hand-written file names as a blocker.
Reference = Annotated[str, StringConstraints(max_length=256), BeforeValidator(_id_text), _ID_SCHEMA]

Subject = Annotated[_Line, Field(min_length=1), Redact.SECRETS]
Description = Annotated[_Long, Redact.SECRETS]
Text = Annotated[_Long, Redact.SECRETS_AND_URL_PASSWORDS]
Label = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]
Labels = Annotated[Sequence[Label], Redact.SECRETS]
Phase = Annotated[_Line, Redact.SECRETS]
Hold = Annotated[
    _Line,
    Field(description="A reason to keep it from being handed out"),
    Redact.SECRETS_AND_URL_PASSWORDS,
]
Priority = Annotated[int, Field(ge=0, le=1000, description="0 goes first")]
Metadata = Annotated[dict[str, Any], AfterValidator(_check_json), Redact.SECRETS]
Position = Annotated[int, Field(ge=0, le=2**53)]
Limit = Annotated[int, Field(ge=1, le=limits.TASKS)]
Lease = Annotated[
    float,
    Field(gt=0, le=366 * 86_400, description="The claim lapses without a heartbeat this often"),
]
Token = Annotated[str, Field(max_length=200, description="The token that came with the claim")]
Version = Annotated[int, Field(description="Refuse if it has changed since")]
Afresh = Annotated[bool, Field(description="Start again, without the work that was kept")]
Force = Annotated[bool, Field(description="Act on someone else's claim")]
TakeFrom = Annotated[
    Mapping[TaskId, str | None], Field(description="The owner to override, by task id")
]
