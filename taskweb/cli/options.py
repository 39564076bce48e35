"""Arguments and options that several commands share."""

import math
import re
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import reduce
from itertools import islice
from typing import TYPE_CHECKING, Any, TypeVar, get_args

import click

from taskweb.cli.context import CommandContext, home_folder
from taskweb.cli.text import line

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem

F = TypeVar("F", bound=Callable[..., Any])

A_YEAR = 365 * 86_400

_UNITS = {"": 1, "s": 1, "m": 60, "min": 60, "h": 3600, "d": 86_400, "w": 7 * 86_400}
_COMPLETIONS = 200
_LIKE_IDS = re.compile(r"(?=.*\d)\w[\w.,-]*")


def _seconds_in(text: str) -> float:
    """The answer is NaN unless the text is a length of time."""
    match = re.fullmatch(rf"(\d*\.?\d+) ?({'|'.join(_UNITS)})", text)
    return float(match[1]) * _UNITS[match[2]] if match else math.nan


class Seconds(click.ParamType[float]):
    name = "time"

    def __init__(self, least: float) -> None:
        self.least = least

    def convert(
        self, value: Any, param: click.Parameter | None, ctx: click.Context | None
    ) -> float:
        seconds = _seconds_in(str(value))
        if not self.least <= seconds <= A_YEAR:
            limits = f"from {self.least:g} s to a year"
            self.fail(f"Give a time such as 90, 15m or 2h, {limits}, not {value!r}", param, ctx)
        return seconds


class PastTime(click.ParamType[int]):
    """A length of time ago, or a local date, as milliseconds since 1970."""

    name = "time"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> int:
        from graphstore.task import parse_moment

        text, now = str(value).strip(), time.time() * 1000
        moment: float | None = None
        if not re.fullmatch(r"[\d.]*", text):  # A bare number could be in any unit.
            moment = now - _seconds_in(text) * 1000
            with suppress(ValueError):
                moment = parse_moment(text, zone=None)
        if moment is None or not moment <= now:
            advice = "Give a past time such as 30m, 2h, 3d, 2026-12-31 or 2026-12-31T09:00"
            self.fail(f"{advice}, not {text[:50]!r}", param, ctx)
        return int(max(moment, 0))


class IdList(click.Option):
    """Task ids as `--after 2 3`, `--after 2,3` or `--after 2 --after 3`. Use `IdListCommand`."""

    def __init__(self, *args: Any, **named: Any) -> None:
        named |= {"multiple": True, "metavar": "ID...", "callback": split_commas}
        super().__init__(*args, **named, shell_complete=task_ids())


class IdListCommand(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        names = {name for p in self.params if isinstance(p, IdList) for name in p.opts}
        return super().parse_args(ctx, list(_repeat_options(iter(args), names)))


def _repeat_options(words: Iterator[str], names: set[str]) -> Iterator[str]:
    """An id after the first needs a digit, so that a subject may follow the list."""
    option = None
    for word in words:
        if option and _LIKE_IDS.fullmatch(word):
            yield from (option, word)
            continue
        yield word
        option = next((name for name in names if word.partition("=")[0] == name), None)
        if word == option or word == "--":
            yield from islice(words, 1 if option else None)


def split_commas(ctx: click.Context, _: click.Parameter, values: tuple[str, ...]) -> list[str]:
    parts = [part.strip() for value in values for part in value.split(",") if part.strip()]
    if values and not parts:
        raise click.BadParameter("It is empty.")
    return parts


def text_or_stdin(ctx: click.Context, _: click.Parameter, value: str | None) -> str | None:
    if value != "-" or ctx.resilient_parsing:
        return value
    from graphstore import limits

    data = sys.stdin.buffer.read(limits.TASK_BYTES + 1)
    if len(data) > limits.TASK_BYTES:
        raise click.ClickException("A task holds up to 1 MiB, and stdin has more. Shorten it.")
    try:
        return data.decode("utf-8-sig").replace("\r\n", "\n").rstrip("\n")
    except UnicodeDecodeError as error:
        raise click.ClickException(f"Stdin is not UTF-8: {error.reason}. Convert it.") from None


def task_ids(*states: str) -> Callable[..., "list[CompletionItem]"]:
    """Completes the ids of the tasks in these states, or of all."""

    def complete(ctx: click.Context, _: click.Parameter, typed: str) -> "list[CompletionItem]":
        from click.shell_completion import CompletionItem

        import graphstore

        try:
            place = ctx.ensure_object(CommandContext).place
            with graphstore.open(place, read_only=True, home=home_folder) as store:
                tasks = store.get_graph().tasks
        except graphstore.TaskError:
            return []
        found = [t for t in tasks if t.id.startswith(typed) and (t.state in states or not states)]
        return [CompletionItem(t.id, help=line(t.subject)) for t in found[:_COMPLETIONS]]

    return complete


def paths(ctx: click.Context, option: click.Parameter, typed: str) -> "list[CompletionItem]":
    """Completes paths, for a parameter that may also be something else."""
    return click.Path().shell_complete(ctx, option, typed)


def _states(ctx: click.Context, _: click.Parameter, typed: str) -> list[str]:
    from graphstore.operations.reading import Selection

    return [state for state in get_args(Selection) if state.startswith(typed)]


def _state(ctx: click.Context, _: click.Parameter, typed: str | None) -> str | None:
    """Accept a state as the listings and the commands spell it, too."""
    state = typed and typed.replace("-", "_").replace(" ", "_")
    return {"done": "completed", "dropped": "abandoned"}.get(state or "", state)


def task_argument(*states: str, **settings: Any) -> Callable[[F], F]:
    settings = {"metavar": "TASK"} | settings
    return click.argument("task_id", shell_complete=task_ids(*states), **settings)


def together(*options: Callable[[Any], Any]) -> Callable[[F], F]:
    """Several options as one decorator, listed in this order."""
    return lambda command: reduce(lambda made, option: option(made), reversed(options), command)


def given(**values: Any) -> dict[str, Any]:
    """Only what the user typed, so that the operation's own defaults apply to the rest."""
    return {name: value for name, value in values.items() if value not in (None, [], (), {})}


force_option = click.option("--force", is_flag=True, help="Act on someone else's claim.")
version_option = click.option(
    "--version", type=int, help="Refuse if the task has changed since this version."
)
afresh_option = click.option(
    "--afresh", is_flag=True, help="Start again, without the work that a runner has kept."
)
claim_option = click.option(
    "--claim",
    envvar="TASKWEB_CLAIM",
    metavar="TOKEN",
    help="The token of a leased claim.  [default: $TASKWEB_CLAIM]",
)
label_option = click.option("-l", "--label", help="Only tasks with this label.")
state_option = click.option(
    "-s",
    "--state",
    callback=_state,
    shell_complete=_states,
    help="Only tasks in this state, or: pending, unfinished, stuck, stale, requests, gone.",
)
