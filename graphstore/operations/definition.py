"""Turns a typed function into an operation that every interface can offer."""

import inspect
from collections.abc import Callable, Collection, Mapping
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from functools import cached_property, wraps
from typing import (
    Any,
    Concatenate,
    Generic,
    NamedTuple,
    ParamSpec,
    Protocol,
    Self,
    TypeVar,
    get_args,
    overload,
)

from pydantic import BaseModel, ConfigDict, Field, ValidationError, create_model

from graphstore.errors import TaskError
from graphstore.history import HEARTBEAT
from graphstore.history.entry import digest
from graphstore.operations.arguments import Redact
from graphstore.transaction import Transaction

P = ParamSpec("P")
R = TypeVar("R")

KEEP: Any = ...  # the default of an argument for which null has a meaning of its own

WAIT_SECONDS = "wait_seconds"  # An operation that waits has this argument.

# A retry may wait for less time, or come from a client that has let its token go.
_INCIDENTAL = (WAIT_SECONDS, "claim", "claims")


class Performer(Protocol):
    def perform(self, operation: "Operation[..., R]", arguments: object) -> R: ...


class Operation(Generic[P, R]):
    """As an attribute of a client, this is a method with the handler's signature."""

    def __init__(
        self, handler: Callable[Concatenate[Transaction, P], R], kind: "operation"
    ) -> None:
        self.handler = handler
        self.name = handler.__name__
        self.help = inspect.cleandoc(handler.__doc__ or "")
        self.result: type[R] = handler.__annotations__["return"]
        self.writes = kind.writes or kind.destructive or kind.writes_if is not None
        self.destructive = kind.destructive
        self.administrative: bool = kind.administrative
        self.people_only: bool = kind.people_only
        self.thorough = kind.thorough
        self.lenient = kind.lenient
        self.slow = kind.slow
        self.history_only = kind.history_only
        self.groupable = kind.groupable
        self.writes_if = kind.writes_if
        self.recorded_as = kind.recorded_as
        self.around = kind.around
        self.waits_until = kind.waits_until

    @cached_property
    def signature(self) -> inspect.Signature:
        signature = inspect.signature(self.handler)
        return signature.replace(parameters=list(signature.parameters.values())[1:])

    @cached_property
    def arguments(self) -> type[BaseModel]:
        """Built on first use, because a command needs only one of these slow-to-make models."""
        fields: dict[str, Any] = {
            name: (parameter.annotation, _default(parameter))
            for name, parameter in self.signature.parameters.items()
        }
        config = ConfigDict(extra="forbid", allow_inf_nan=False)
        return create_model(self.name, __config__=config, **fields)

    @cached_property
    def redactions(self) -> dict[str, Redact]:
        """The arguments whose types are marked for redaction."""
        parameters = self.signature.parameters
        return {name: mark for name in parameters for mark in _marks(parameters[name].annotation)}

    def check(self, arguments: object) -> dict[str, Any]:
        """The arguments that were given, validated."""
        try:
            model = self.arguments.model_validate(arguments)
        except ValidationError as error:
            raise self._refusal(error) from None
        return {name: model.__dict__[name] for name in model.model_fields_set}

    def waits(self, arguments: Mapping[str, Any]) -> bool:
        """Whether this call asks to wait. The arguments need not have been checked."""
        return bool(self.waits_until and arguments.get(WAIT_SECONDS))

    def wait_seconds(self, checked: Mapping[str, Any]) -> float:
        return float(checked[WAIT_SECONDS]) if self.waits(checked) else 0

    def with_wait(self, checked: dict[str, Any], seconds: float) -> dict[str, Any]:
        """The same arguments, with the wait cut to at most `seconds`."""
        shortened = {WAIT_SECONDS: min(self.wait_seconds(checked), seconds)}
        return checked | shortened if self.waits(checked) else checked

    def ends_wait(self, result: R, checked: Mapping[str, Any]) -> bool:
        return self.waits_until is None or self.waits_until(result, checked)

    @overload
    def __get__(self, client: None, owner: type) -> Self: ...
    @overload
    def __get__(self, client: Performer, owner: type) -> Callable[P, R]: ...
    def __get__(self, client: Performer | None, owner: type) -> Self | Callable[P, R]:
        if client is None:
            return self

        @wraps(self.handler, updated=())
        def method(*args: Any, **named: Any) -> R:
            if args:
                named = self.signature.bind_partial(*args, **named).arguments
            return client.perform(self, named)

        method.__signature__ = self.signature  # type: ignore[attr-defined]
        return method

    def _refusal(self, error: ValidationError) -> TaskError:
        faults = []
        found = error.errors(include_url=False, include_input=False)[:5]
        for fault in found:
            where, text = ".".join(map(str, fault["loc"][:6])), fault["msg"]
            if fault["type"] == "extra_forbidden" and len(fault["loc"]) == 1:
                text = f"Unknown argument; use {', '.join(self.signature.parameters) or 'none'}"
            elif fault["type"] == "extra_forbidden":
                text = "Unknown key"
            elif fault["type"] in ("is_instance_of", "sequence_str"):
                text = "Input should be a list"
            elif fault["type"] == "model_type":
                text = "The arguments should be a JSON object"
            text = text.removeprefix("Value error, ")
            faults.append(f"{where[:100]}: {text}" if where else text)
        message = f"Bad arguments for {self.name}. {'. '.join(faults)}."
        # A form names the field in its own words, from these.
        details: dict[str, Any] = {}
        if found[0]["loc"] and found[0]["loc"][0] in self.signature.parameters:
            details["argument"] = found[0]["loc"][0]
        if found[0]["type"] == "string_too_long":
            details["max_length"] = found[0]["ctx"]["max_length"]
        return TaskError("invalid_arguments", message, **details)


def _marks(annotation: object) -> list[Redact]:
    if isinstance(annotation, Redact):
        return [annotation]
    return [mark for part in get_args(annotation) for mark in _marks(part)]


def _default(parameter: inspect.Parameter) -> Any:
    if parameter.default is KEEP:
        return Field(default_factory=lambda: KEEP)
    return ... if parameter.default is parameter.empty else parameter.default


@dataclass(kw_only=True)
class operation:
    """Declare a handler as an operation. Its docstring is the help that people and models read.

    `people_only` ones are offered to no model.
    `thorough` ones rescan every file first. `lenient` ones also work where a layout refuses
    everything else. `writes_if` tells from the arguments that a call only looks. `around` is
    entered with the arguments before the lock is taken, and left after it is freed. With
    `waits_until`, a call is repeated for up to `wait_seconds`, with the lock free in between,
    until that function accepts its result. `recorded_as` may give a call's event another name.
    `slow` ones may take seconds on a large store, so the engine keeps them out of others' way.
    So may a `history_only` read. It gets an empty graph, which spares a copy of the real one.
    `groupable` ones read no history and change only tasks, so several can be stored at once.
    """

    writes: bool = False
    destructive: bool = False
    administrative: bool = False
    people_only: bool = False
    thorough: bool = False
    lenient: bool = False
    slow: bool = False
    history_only: bool = False
    groupable: bool = False
    writes_if: Callable[[Mapping[str, Any]], bool] | None = None
    recorded_as: Callable[[Mapping[str, Any]], str | None] = lambda _: None
    around: Callable[[Mapping[str, Any]], AbstractContextManager[object]] = nullcontext
    waits_until: Callable[[Any, Mapping[str, Any]], bool] | None = None

    def __call__(self, handler: Callable[Concatenate[Transaction, P], R]) -> Operation[P, R]:
        return Operation(handler, self)


class Reply(NamedTuple, Generic[R]):
    """A call's result, and the position in history of its event, if it changed any task."""

    result: R
    position: int | None


def reused_key_error() -> TaskError:
    message = "This idempotency key was used for a different request. Send a new key."
    return TaskError("task_conflict", message, key_used=True)


class Invocation(Generic[R]):
    """One call of an operation, with checked arguments."""

    def __init__(
        self,
        operation: Operation[..., R],
        arguments: dict[str, Any],
        actor: str,
        key: str | None = None,
        withheld: Collection[str] = (),
    ) -> None:
        self.operation = operation
        self.arguments = arguments
        self.actor = actor
        self.withheld = withheld
        self.writes = operation.writes_if(arguments) if operation.writes_if else operation.writes
        self.lenient = operation.lenient
        self.event_name = operation.recorded_as(arguments) or operation.name
        # A heartbeat is harmless to repeat, so it needs no stored reply.
        keyed = key and self.writes and operation.name != HEARTBEAT
        self.secret = digest(f"{actor}\n{key}") if keyed else ""
        self.key = digest(self.secret) if keyed else None
        self.position: int | None = None  # the engine sets it once the call has made an event

    def decide(self, txn: Transaction) -> R:
        txn.key = self.key
        return self.operation.handler(txn, **self.arguments)

    def fingerprint(self) -> str:
        arguments = {k: v for k, v in self.arguments.items() if k not in _INCIDENTAL}
        return digest(repr((self.operation.name, sorted(arguments.items()))))
