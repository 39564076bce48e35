"""What one run of the command knows: its store, its identity, and how it prints."""

import gc
import os
import re
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import TYPE_CHECKING, TypeVar

import click
import msgspec

from taskweb.cli.progress import progress
from taskweb.cli.text import line

if TYPE_CHECKING:
    from graphstore import Client, Store

R = TypeVar("R")

# JSON escapes the controls below U+0020, but terminals also act on these.
_UNESCAPED = re.compile("[\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


class Aside(str):
    """A line of a description that is a warning. It is printed last, where it will be seen."""


class Session:
    def __init__(self, json: bool = False) -> None:
        self.place: str | None = None
        self.agent: str | None = None
        self.json = json
        self.can_force = False
        self.expects_wipe = False  # the command itself says what became of a wiped store
        self._wipe: str | None = None

    @property
    def given_name(self) -> str | None:
        """The name that the user chose, as opposed to the login name that stands in for one."""
        return self.agent or os.environ.get("TASKWEB_AGENT")

    @cached_property
    def store(self) -> "Client":
        """Opened on first use, and closed when the command ends."""
        # What is loaded here lives as long as the process, so looking for garbage in it is waste.
        gc.disable()
        try:
            with progress("Reading the store"):
                import graphstore

                store = graphstore.open(self.place, agent=self.agent)
        finally:
            gc.freeze()
            gc.enable()
        click.get_current_context().find_root().with_resource(store)
        if isinstance(store, graphstore.Store) and not self.expects_wipe:
            self._report_wipe(store)
        return store

    def options(self) -> list[str]:
        """What a later command must repeat. A URL as it was given may hold a password."""
        place = self.store.location if "://" in (self.place or "") else self.place
        store = ["--store", place] if place else []
        return store + (["--as", self.agent] if self.agent else [])

    def show(self, result: R, describe: Callable[[R], Iterable[str]]) -> None:
        """Print the result as JSON, or else the lines that describe it."""
        if self.json:
            print_json(result)
            return
        said = list(describe(result))
        if lines := [text for text in said if not isinstance(text, Aside)]:
            click.echo("\n".join(lines))
        for aside in (text for text in said if isinstance(text, Aside)):
            if not (self._wipe and aside.endswith(self._wipe)):
                warn(aside)

    def _report_wipe(self, store: "Store") -> None:
        """Whatever the command, it must not pass off what is left as the whole store."""
        from graphstore.backends.wipes import refusal

        for problem in store.engine.backend.problems():
            if problem.kind == "missing":
                raise refusal(problem)
            if problem.kind == "wiped":
                self._wipe = problem.message
                warn(f"! {problem.message} {problem.remedy}")


pass_session = click.make_pass_decorator(Session, ensure=True)


def warn(message: str) -> None:
    """One line on stderr, which keeps it out of a pipe and out of the JSON."""
    click.echo(click.style(line(message), fg="yellow"), err=True)


def print_json(value: object) -> None:
    try:
        text = msgspec.json.encode(value).decode()
    except UnicodeEncodeError:  # a path or an argument that was not UTF-8
        import json

        text = json.dumps(msgspec.to_builtins(value))
    click.echo(_UNESCAPED.sub(lambda found: f"\\u{ord(found[0]):04x}", text).encode())
