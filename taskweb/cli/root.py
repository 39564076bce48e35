"""The root group: it finds commands, gives each the global options, and reports refusals."""

import io
import logging
import os
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from importlib import import_module
from itertools import takewhile
from typing import Any, NoReturn

import click

from taskweb.cli.context import CommandContext, print_json, warn
from taskweb.cli.text import colour_wanted, line

INTERRUPTED = 130


def _remember(ctx: click.Context, option: click.Parameter, value: object) -> None:
    if value == "":  # An unset variable gives this, and the default would then be a guess.
        raise click.BadParameter("It is empty.")
    if value:
        setattr(ctx.ensure_object(CommandContext), str(option.name).removeprefix("context_"), value)


def _show_help(ctx: click.Context, _: object, wanted: bool) -> None:
    if wanted and not ctx.resilient_parsing:
        text = ctx.get_help()
        ctx.ensure_object(CommandContext).show({"help": text}, lambda _: [text])
        ctx.exit()


def show_version(ctx: click.Context, _: object, wanted: bool) -> None:
    if wanted and not ctx.resilient_parsing:
        from importlib.metadata import version

        number = version("taskweb")
        ctx.ensure_object(CommandContext).show({"version": number}, lambda _: [f"taskweb {number}"])
        ctx.exit()


def _global(*names: str, **settings: Any) -> click.Option:
    return click.Option(names, expose_value=False, is_eager=True, callback=_remember, **settings)


GLOBAL_OPTIONS = [
    _global(
        "--store",
        "context_place",
        type=click.Path(readable=False),
        metavar="STORE",
        help="A project, a task folder, a plan, a Claude Code list or a URL.  "
        "[default: $TASKWEB_STORE, or the nearest]",
    ),
    _global(
        "--as",
        "context_agent",
        metavar="NAME",
        help="Who is acting.  [default: $TASKWEB_AGENT, or your login name and conversation]",
    ),
    _global(
        "--json", "context_json", is_flag=True, help="Print the result, or the error, as JSON."
    ),
    click.Option(
        ("-h", "--help"),
        is_flag=True,
        expose_value=False,
        is_eager=True,
        callback=_show_help,
        help="Show this message and exit.",
    ),
]


class RootGroup(click.Group):
    def __init__(self, *args: Any, table: Mapping[str, Mapping[str, str]], **named: Any) -> None:
        super().__init__(*args, context_settings={"help_option_names": []}, **named)
        self.table = table
        self.sources = {name: path for section in table.values() for name, path in section.items()}
        _prepare(self)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.sources)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in self.sources and cmd_name not in self.commands:
            module, function = self.sources[cmd_name].split(":")
            command = getattr(import_module(f"taskweb.cli.{module}"), function)
            _prepare(command)
            self.add_command(command, cmd_name)
        return self.commands.get(cmd_name)

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] == "help":
            args = [*(word for word in args[1:] if word != "--json"), "--help"]
            _show_help(ctx, None, len(args) == 1)
        if args[0] not in self.sources and not ctx.resilient_parsing:
            from difflib import get_close_matches

            guess = "".join(
                f" Did you mean {n}?" for n in get_close_matches(args[0], self.sources, 1)
            )
            ctx.fail(f"There is no command {args[0][:50]!r}.{guess}")
        name, command, rest = super().resolve_command(ctx, args)
        options = [option.name for option in command.params] if command else []
        ctx.ensure_object(CommandContext).can_force = "force" in options
        return name, command, rest

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        widest = max(map(len, self.sources))
        for heading, names in self.table.items():
            commands = {name: self.get_command(ctx, name) for name in names}
            rows = [(n.ljust(widest), c.get_short_help_str(90)) for n, c in commands.items() if c]
            if rows:
                with formatter.section(heading):
                    formatter.write_dl(rows)

    def main(self, args: Sequence[str] | None = None, *rest: Any, **named: Any) -> NoReturn:
        words = sys.argv[1:] if args is None else list(args)
        # This is read before parsing, so that bad usage is reported as JSON too.
        context = CommandContext(json="--json" in takewhile("--".__ne__, words))
        if sys.platform == "win32":
            sys.exit("Taskweb needs Linux or macOS. On Windows, install and run it inside WSL.")
        _prepare_streams()
        logging.basicConfig(handlers=[_WarningHandler()])  # A server replaces this with its own.
        named |= {"standalone_mode": False, "obj": context, "color": colour_wanted()}
        try:
            sys.exit(super().main(words, *rest, **named) or 0)
        except Exception as error:
            if isinstance(error, click.exceptions.NoArgsIsHelpError) and not context.json:
                click.echo(error.format_message())
                sys.exit(0)
            status, reply = _refusal(error)
        if context.json:
            with suppress(OSError):  # It may be stdout itself that failed.
                print_json(reply)
                sys.exit(status)
        click.echo(_sentence(reply["error"], context), err=True)
        sys.exit(status)


def _prepare(command: click.Command) -> None:
    """Give a command and its subcommands the global options."""
    taken = {name for parameter in command.params for name in parameter.opts}
    command.params += [option for option in GLOBAL_OPTIONS if option.opts[0] not in taken]
    if isinstance(command, click.Group):
        for child in command.commands.values():
            _prepare(child)
    elif command.callback:
        command.allow_extra_args = True
        command.callback = partial(_refuse_extra_words, command.callback)


def _refuse_extra_words(callback: Callable[..., Any], /, **values: Any) -> Any:
    """click would refuse them too, but without naming the usual cause."""
    ctx = click.get_current_context()
    if ctx.args:
        ctx.fail(f"Got extra arguments ({' '.join(ctx.args)}). Text with spaces needs quotes.")
    return callback(**values)


class _WarningHandler(logging.Handler):
    """Shows a logged warning as one line, which names any exception but has no traceback."""

    def emit(self, record: logging.LogRecord) -> None:
        if record.name == "graphstore.backends.fault_log":  # The command reports that error itself.
            return
        error = record.exc_info[1] if record.exc_info else None
        cause = f" ({type(error).__name__}: {error})" if error else ""
        with suppress(OSError):  # A terminal that has gone must not end the work.
            warn(f"! {record.getMessage()}{cause}")


def _prepare_streams() -> None:
    """A closed stream, or one that cannot encode some text, is no reason to fail."""
    for name in ("stdin", "stdout", "stderr"):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, "r+"))  # noqa: SIM115 (open until exit)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")


def _sentence(error: Mapping[str, Any], context: CommandContext) -> str:
    """Only a person is told of --force. An agent that read of it would use it."""
    claimed = error["code"] in ("task_owner_mismatch", "task_claim_mismatch")
    forcible = claimed and context.can_force and sys.stderr.isatty()
    return line(error["message"]) + (" To override the claim, pass --force." if forcible else "")


def _refusal(error: Exception) -> tuple[int, dict[str, Any]]:
    """The exit status and the error's wire form. Anything unforeseen is a bug, and is raised."""

    def wire(code: str, message: str) -> dict[str, Any]:
        return {"error": {"code": code, "message": message}}

    if isinstance(error, click.UsageError):
        bare = isinstance(error, click.exceptions.NoArgsIsHelpError)
        sentence = "Missing command" if bare else error.format_message()
        sentence += "" if sentence.endswith((".", "?", "?)")) else "."
        command = error.ctx.command_path if error.ctx else "taskweb"
        return 2, wire("invalid_arguments", f"{sentence} See `{command} --help`.")
    if isinstance(error, click.ClickException):
        return error.exit_code, wire("invalid_arguments", error.format_message())
    if isinstance(error, click.Abort):
        return INTERRUPTED, wire("interrupted", "Interrupted.")
    from graphstore import TaskError

    if isinstance(error, TaskError):
        return 1, error.to_wire()
    if isinstance(error, OSError):
        return 1, TaskError.from_os_error(error).to_wire()
    raise error
