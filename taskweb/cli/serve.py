"""`taskweb serve` and `taskweb demo`. Django is imported only once they run."""

import errno
import os
import socket
import tempfile
import threading
import webbrowser
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

import click

import graphstore
from taskweb.cli.context import CommandContext, pass_command_context
from taskweb.cli.options import together
from taskweb.cli.text import line
from taskweb.config import hosts
from taskweb.demo import AGENTS, PACE

DEFAULT_PORT = 8700
BACKLOG = 1024


_address_options = together(
    click.option(
        "--host",
        default="127.0.0.1",
        envvar="TASKWEB_HOST",
        show_default=True,
        help="The address to listen on; 0.0.0.0 lets other machines in.",
    ),
    click.option(
        "--port",
        type=click.IntRange(0, 65535),
        default=DEFAULT_PORT,
        envvar="TASKWEB_PORT",
        show_default=True,
        help="The port; 0 takes any free one.",
    ),
    click.option("--no-open", is_flag=True, help="Print the login link without opening it."),
)


@click.command()
@click.argument("stores", metavar="[STORE]...", nargs=-1, type=click.Path())
@_address_options
@click.option(
    "--read-only", is_flag=True, help="Refuse every change, and write nothing to a store."
)
@click.option(
    "--public-url", metavar="URL", help="The address of the proxy in front of this server."
)
@pass_command_context
def serve(
    context: CommandContext, /, stores: Sequence[str], public_url: str | None, **options: Any
) -> None:
    """Show plans and stores as live graphs in the browser.

    A STORE is a project, a task folder, a plan's file or folder, or a postgresql:// URL. With
    none, it serves this project's plans and store and your Claude Code task lists, including
    those that appear later. A server that other machines can reach serves those lists only if
    you name one, or their folder.

    \b
    Example:
      taskweb serve ~/src/shop ~/src/blog --port 9000
    """
    if public_url:
        os.environ["TASKWEB_PUBLIC_URL"] = public_url
    _run(context, [*stores, context.place] if context.place else stores, **options)


@click.command()
@_address_options
@click.option(
    "--agents",
    type=click.IntRange(0, 16),
    default=AGENTS,
    show_default=True,
    help="How many simulated agents work on the plan.",
)
@click.option(
    "--pace",
    type=click.FloatRange(0.01, 3600),
    default=PACE,
    show_default=True,
    help="About how many seconds a task takes.",
)
@pass_command_context
def demo(context: CommandContext, /, agents: int, pace: float, **address: Any) -> None:
    """Watch simulated agents work through a sample plan.

    The plan lives in a temporary folder, which is removed when you stop.

    \b
    Example:
      taskweb demo --agents 5 --pace 3
    """
    from taskweb.demo import simulation

    with tempfile.TemporaryDirectory(prefix="taskweb-demo-") as scratch:
        os.environ.setdefault("TASKWEB_HOME", str(Path(scratch, "home")))
        os.environ.pop("DATABASE_URL", None)
        _run(context, None, on_start=lambda: simulation.serve(agents, pace), **address)


def _run(
    context: CommandContext,
    stores: Sequence[str] | None,
    *,
    host: str,
    port: int,
    no_open: bool,
    read_only: bool = False,
    on_start: Callable[[], object] = lambda: None,
) -> None:
    from taskweb.stores import registry

    host = os.environ["TASKWEB_HOST"] = host or "0.0.0.0"  # That is what a socket takes "" for.
    registry.configure(stores, read_only=read_only, local_only=hosts.is_local_only())
    with _listen(host, port) as listener:
        os.environ["TASKWEB_PORT"] = str(listener.getsockname()[1])
        address = hosts.address()
        set_up()
        from taskweb import background
        from taskweb.server import daphne

        background.start()
        try:
            on_start()
            daphne.run(listener, lambda: _announce(context, address, open_browser=not no_open))
        finally:
            background.stop()


def set_up() -> None:
    from django.core.exceptions import ImproperlyConfigured
    from django.db import DatabaseError

    from taskweb.server.startup import set_up_django, share_one_heap

    share_one_heap()
    try:
        set_up_django()
    except ImproperlyConfigured as error:
        raise click.ClickException(str(error)) from None
    except (OSError, DatabaseError) as error:
        setting = "DATABASE_URL" if os.environ.get("DATABASE_URL") else "TASKWEB_HOME"
        cause = str(error).partition("\n")[0]
        message = f"Cannot set up the server's database: {cause}. Check {setting}."
        raise click.ClickException(message) from None


def _listen(host: str, port: int) -> socket.socket:
    """The port is bound before anything slow happens, so that a taken one is reported at once."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, backlog=BACKLOG)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            message = f"Port {port} is already in use. Choose another with --port."
        else:
            message = f"Cannot listen on {host}, port {port}: {error.strerror}."
        raise click.ClickException(message) from None


def _announce(context: CommandContext, address: str, *, open_browser: bool) -> None:
    from django.conf import settings

    login = f"{settings.TASKWEB_PUBLIC_URL or address}/login"
    link = f"{login}?{urlencode({'token': settings.TASKWEB_TOKEN})}"
    context.show({"address": address, "login_url": link}, lambda _: _welcome(address, link))
    if open_browser:  # A text browser does not return until it is closed, hence the thread.
        threading.Thread(target=_open_browser, args=(login,), daemon=True).start()


def _open_browser(login: str) -> None:
    """Other users of the machine can read the browser's command line, so it gets no token."""
    from django.conf import settings
    from django.db import connection

    from taskweb.accounts.models import OneTimeLink

    with closing(connection):
        code = OneTimeLink.issue(settings.TASKWEB_TOKEN)
    webbrowser.open(f"{login}?code={code}")


def _welcome(address: str, link: str) -> Iterator[str]:
    from django.conf import settings

    from taskweb.stores import places, registry

    for served in registry.all():
        if served.pinned:
            yield line(f"Serving {served.name} from {places.describe(served.location)}")
    for project in registry.projects:
        tools = Counter(plan.title for plan in project.known_plans)
        found = ", ".join(f"{count} from {tool}" for tool, count in tools.items()) or "none yet"
        yield line(f"Watching for plans in {project.only_in or project.folder}: {found}")
    for root in registry.list_roots:
        yield line(f"Watching for Claude Code lists in {root}")
    lists = graphstore.claude_lists()
    if lists.is_dir() and not (settings.TASKWEB_LOOPBACK or registry.list_roots):
        yield line(f"Others can reach this server, so {lists} is served only if you name it.")
    if settings.TASKWEB_PUBLIC_URL:
        yield f"Listening for the proxy on {address}"
    elif not settings.TASKWEB_LOOPBACK:
        yield "Other machines can connect, over plain HTTP. For TLS, use a proxy and --public-url."
    yield f"\n  {click.style(link, bold=True)}\n\nThe link logs you in. Ctrl-C stops the server."
