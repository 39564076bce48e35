"""What one run of the command knows: its store, its identity, and how it prints."""

import gc
import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING, TypeVar

import click
import msgspec

from taskweb.cli.live_display import progress
from taskweb.cli.text import line

if TYPE_CHECKING:
    from pathlib import Path

    from graphstore import Client, Store
    from graphstore.results import Remarks

R = TypeVar("R")

_REMARKS_SHOWN = 3

# JSON escapes the controls below U+0020, but terminals also act on these.
_UNESCAPED = re.compile("[\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


class WarningLine(str):
    """A line of a description that is a warning. It is printed last, where it will be seen."""


@contextmanager
def without_garbage_collection() -> Iterator[None]:
    """Use this where the new objects live as long as the process, so a collection finds nothing."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def home_folder() -> "Path":
    """Only a plan's history needs this, so other commands are spared its imports."""
    from taskweb.config import home

    return home.folder()


def remark_lines(remarks: "Remarks") -> Iterator[WarningLine]:
    yield from (WarningLine(f"Note: {remark.message}") for remark in remarks[:_REMARKS_SHOWN])
    if len(remarks) > _REMARKS_SHOWN:
        yield WarningLine(f"`taskweb doctor` has all {len(remarks):,} notes.")


class CommandContext:
    def __init__(self, json: bool = False) -> None:
        self.place: str | None = None
        self.agent: str | None = None
        self.json = json
        self.can_force = False
        self.expects_wipe = False  # If so, the command itself says what became of the store.
        self._warned: set[str] = set()

    @property
    def given_name(self) -> str | None:
        """The name that the user chose, as opposed to the login name that stands in for one."""
        return self.agent or os.environ.get("TASKWEB_AGENT")

    @cached_property
    def store(self) -> "Client":
        """The store is opened on first use, and closed when the command ends."""
        with without_garbage_collection(), progress("Reading the store"):
            import graphstore

            store = graphstore.open(self.place, agent=self.agent, home=home_folder)
        click.get_current_context().find_root().with_resource(store)
        if isinstance(store, graphstore.Store) and not self.expects_wipe:
            self._report_storage_problems(store)
        return store

    def require_claimable(self) -> None:
        """Refuse a plan that is shown in place, before a command has begun anything."""
        import graphstore

        if isinstance(self.store, graphstore.Store):
            self.store.require_claimable()

    def lacks_store_for(self, source: str) -> "Path | None":
        """The project in which importing `source` has to make a store, if there is none yet."""
        from pathlib import Path

        from graphstore.discovery import find_folder
        from graphstore.plan_store.choice import project_to_copy_into

        place = self.place or os.environ.get("TASKWEB_STORE")
        start = Path(os.path.expanduser(place or "."))
        if not os.path.isdir(start) or find_folder(place):
            return None
        return project_to_copy_into(start.resolve(), Path(os.path.expanduser(source)).resolve())

    def new_store(self, project: "Path | None") -> "Client":
        """With no project, the store lasts only as long as the command, to try an import in."""
        import tempfile
        from pathlib import Path

        import graphstore

        root = click.get_current_context().find_root()
        folder = graphstore.init(project or Path(root.with_resource(tempfile.TemporaryDirectory())))
        if project:
            click.echo(line(f"Created the store {folder}"), err=True)
        self.store = root.with_resource(graphstore.open(folder, agent=self.agent))
        return self.store

    def options(self) -> list[str]:
        """The options that a later command must repeat. The URL as given may hold a password."""
        place = self.store.location if "://" in (self.place or "") else self.place
        store = ["--store", place] if place else []
        return store + (["--as", self.agent] if self.agent else [])

    def show(self, result: R, describe: Callable[[R], Iterable[str]]) -> None:
        """Print the result as JSON, or else the lines that describe it."""
        if self.json:
            print_json(result)
            return
        said = list(describe(result))
        if lines := [text for text in said if not isinstance(text, WarningLine)]:
            click.echo("\n".join(lines))
        for warning in (text for text in said if isinstance(text, WarningLine)):
            self._warn_once(warning)

    def _warn_once(self, message: str) -> None:
        if message not in self._warned:
            self._warned.add(message)
            warn(message)

    def _report_storage_problems(self, store: "Store") -> None:
        """No command may pass off what is left, or an old picture, as the whole store."""
        from graphstore.backends.wipes import refusal

        for problem in store.engine.backend.problems():
            if problem.kind == "missing":
                raise refusal(problem)
            if problem.kind == "unreadable":
                self._warn_once(f"! {problem.message}")
                warn(problem.remedy)
            if problem.kind == "wiped":
                self._warn_once(f"! {problem.message}")
                warn(problem.remedy)


pass_command_context = click.make_pass_decorator(CommandContext, ensure=True)


def warn(message: str) -> None:
    """Print one line on stderr, which keeps it out of a pipe and out of the JSON."""
    # A live display replaces sys.stderr, and `err=True` would write past it.
    click.secho(line(message), sys.stderr, fg="yellow")


def print_json(value: object) -> None:
    try:
        text = msgspec.json.encode(value).decode()
    except UnicodeEncodeError:  # A path or an argument was not UTF-8.
        import json

        text = json.dumps(msgspec.to_builtins(value))
    click.echo(_UNESCAPED.sub(lambda found: f"\\u{ord(found[0]):04x}", text).encode())
