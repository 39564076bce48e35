"""`taskweb serve` and `taskweb demo`. Django is imported only once they run."""

import errno
import os
import socket
import tempfile
import threading
import webbrowser
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

import click

from taskweb import hosts

DEFAULT_PORT = 8700
BACKLOG = 1024


def _address_options(command: Callable[..., None]) -> Callable[..., None]:
    options = [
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
            help=f"The port; 0 takes any free one.  [default: {DEFAULT_PORT}]",
        ),
        click.option("--no-open", is_flag=True, help="Print the login link without opening it."),
    ]
    for option in reversed(options):
        command = option(command)
    return command


@click.command()
@click.argument("stores", metavar="[STORE]...", nargs=-1, type=click.Path())
@_address_options
@click.option(
    "--read-only", is_flag=True, help="Refuse every change, and write nothing to a store."
)
def serve(stores: Sequence[str], read_only: bool, **address: Any) -> None:
    """Show stores as live graphs in the browser.

    With no STORE, it serves this project's store and your Claude Code task lists, including
    those that appear later.

    \b
    Example:
      taskweb serve ~/src/shop ~/src/blog --port 9000
    """
    _run(stores, read_only=read_only, **address)


@click.command()
@_address_options
@click.option(
    "--agents",
    type=click.IntRange(0, 16),
    default=3,
    show_default=True,
    help="How many simulated agents work on the plan.",
)
@click.option(
    "--pace",
    type=click.FloatRange(0.01, 3600),
    default=8.0,
    show_default=True,
    help="About how many seconds a task takes.",
)
def demo(agents: int, pace: float, **address: Any) -> None:
    """Watch simulated agents work through a sample plan.

    The plan lives in a temporary folder, which is removed when you stop.

    \b
    Example:
      taskweb demo --agents 5 --pace 3
    """
    from taskweb.demo import Simulation, create_plan

    with tempfile.TemporaryDirectory(prefix="taskweb-demo-") as scratch:
        os.environ.setdefault("TASKWEB_HOME", str(Path(scratch, "home")))
        folder = create_plan(Path(scratch, "demo"))
        with Simulation(folder, agents, pace) as simulation:
            _run([str(folder)], on_ready=simulation.start, **address)


def _run(
    stores: Sequence[str],
    *,
    host: str,
    port: int | None,
    no_open: bool,
    read_only: bool = False,
    on_ready: Callable[[], None] = lambda: None,
) -> None:
    from graphstore import TaskError
    from taskweb.stores import registry

    try:
        registry.configure(stores, read_only=read_only)
    except TaskError as error:
        raise click.ClickException(error.message) from None
    with _listen(host, DEFAULT_PORT if port is None else port) as listener:
        os.environ["TASKWEB_HOST"] = host
        set_up()
        link = _login_link(host, listener.getsockname()[1])
        from taskweb import server

        def ready() -> None:
            _announce(link, host, open_browser=not no_open)
            on_ready()

        registry.start()
        try:
            server.run(listener, ready)
        finally:
            registry.stop()


def set_up() -> None:
    from django.db import DatabaseError

    from taskweb.startup import set_up_django

    try:
        set_up_django()
    except (OSError, DatabaseError) as error:
        remedy = "Check the folder, or set TASKWEB_HOME to another."
        raise click.ClickException(
            f"Cannot set up the server's database: {error}. {remedy}"
        ) from None


def _listen(host: str, port: int) -> socket.socket:
    """Bound before anything slow happens, so that a taken port is reported at once."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, backlog=BACKLOG)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            message = f"Port {port} is already in use. Choose another with --port."
        else:
            message = f"Cannot listen on {host}, port {port}: {error.strerror}."
        raise click.ClickException(message) from None


def _login_link(host: str, port: int) -> str:
    from django.conf import settings

    name = "localhost" if host in hosts.EVERY_ADDRESS else hosts.in_url(host)
    return f"http://{name}:{port}/login?{urlencode({'token': settings.TASKWEB_TOKEN})}"


def _announce(link: str, host: str, *, open_browser: bool) -> None:
    from taskweb.stores import registry

    for served in registry.all():
        if served.pinned:
            click.echo(f"Serving {served.name} from {click.format_filename(served.location)}")
    for root in registry.list_roots:
        click.echo(f"Watching for Claude Code lists in {click.format_filename(root)}")
    if not hosts.is_loopback(host):
        click.echo("Other machines can connect, over plain HTTP. Put a TLS proxy in front.")
    click.echo(
        f"\n  {click.style(link, bold=True)}\n\nThe link logs you in. Ctrl-C stops the server."
    )
    if open_browser:  # On a thread, because a text browser does not return until it is closed.
        threading.Thread(target=webbrowser.open, args=(link,), daemon=True).start()
