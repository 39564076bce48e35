"""`taskweb run`."""

import os
import signal
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

from taskweb.cli.context import CommandContext, pass_command_context, warn
from taskweb.cli.options import Seconds, label_option, paths, task_ids
from taskweb.cli.root import INTERRUPTED
from taskweb.cli.text import line

if TYPE_CHECKING:
    from graphstore.runner import AgentProgram, Agents, Isolation, Runner, Settings

_NO_SUSPENDING = (
    "A run cannot be suspended: its commands would outlast their claims. "
    "Ctrl-C stops it, and running again resumes."
)


# The first word that is not an option begins the command, whose own options are left alone.
@click.command(context_settings={"allow_interspersed_args": False})
@click.argument("command", nargs=-1, shell_complete=paths)
@click.option(
    "--agent",
    metavar="NAME",
    help="In place of a command: claude, codex, gemini, opencode, or an agent in taskweb.toml.",
)
@click.option("--acp", is_flag=True, help="COMMAND speaks the Agent Client Protocol.")
@click.option(
    "--allow",
    multiple=True,
    metavar="LINE",
    help="A command that an agent may run without asking. A last word of * allows any arguments.",
)
@click.option(
    "--allow-tool",
    multiple=True,
    metavar="NAME",
    help="A tool that an agent may use without asking, such as WebSearch or 'mcp__docs__*'.",
)
@click.option(
    "-j",
    "--jobs",
    type=click.IntRange(1, 128),
    help="How many tasks to run at once.  [default: 4; in a git repository without --worktree, 1]",
)
@click.option(
    "--mode",
    type=click.Choice(["parallel", "waves", "sequential", "pipeline"]),
    default="parallel",
    show_default=True,
    help="As soon as ready, wave by wave, one at a time by age, or in rounds.",
)
@click.option("--iterations", type=click.IntRange(1, 10_000), help="Rounds of a pipeline.")
@label_option
@click.option(
    "--until",
    multiple=True,
    metavar="TASK",
    shell_complete=task_ids(),
    help="Only this task and what it needs.",
)
@click.option("--dry-run", is_flag=True, help="Print the waves, and run nothing.")
@click.option("--watch/--no-watch", help="Stay up for new work.")
@click.option("--verify", metavar="COMMAND", help="A line of shell that must pass for each task.")
@click.option("--review/--no-review", help="Hold each task's checked work for approval.")
@click.option("--retries", type=click.IntRange(0, 1000), default=0, help="More tries on failure.")
@click.option(
    "--backoff",
    type=Seconds(0),
    default="1",
    show_default=True,
    help="The first wait before a retry, or when task after task fails at once. 0 never waits.",
)
@click.option("--timeout", type=Seconds(0.01), help="Fail a command after this long: 90, 15m, 2h.")
@click.option("--idle-timeout", type=Seconds(0.01), help="Fail one that is quiet for this long.")
@click.option(
    "--budget",
    type=click.FloatRange(0, min_open=True),
    metavar="USD",
    help="Start nothing more once the agents have reported this cost. Running tasks go on.",
)
@click.option("--fail-fast/--no-fail-fast", help="Stop everything at the first failure.")
@click.option(
    "--template",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A file to make prompts from, with {{subject}}, {{description}} and so on.",
)
@click.option(
    "--worktree/--no-worktree",
    default=None,
    help="Give each task a git worktree and a branch.  [default: for agents in a git repository]",
)
@click.option("--setup", metavar="LINE", help="A line of shell that prepares each new worktree.")
@click.option(
    "--copy",
    multiple=True,
    metavar="PATH",
    shell_complete=paths,
    help="An ignored file or folder, such as .env, to copy into each new worktree.",
)
@click.option(
    "--merge",
    type=click.Choice(["branch", "patch"]),
    help="Merge a worktree into the integration branch, or leave a patch.  [default: branch]",
)
@click.option("--branch", help="The integration branch.  [default: taskweb/integration]")
@click.option("--remote", help="Share work with other machines through this git remote.")
@click.option(
    "--lease",
    type=Seconds(1),
    default="90",
    show_default=True,
    help="How long a claim outlasts a runner that has gone silent.",
)
@click.option("-v", "--verbose", is_flag=True, help="Print the commands' output as it comes.")
@pass_command_context
def run(context: CommandContext, /, dry_run: bool, **options: Any) -> None:
    """Run an agent or a command on each task, as soon as it is ready.

    An agent reports with Taskweb's tools, and asks a person before it does anything but edit its
    worktree and what --allow lists.

    A command gets a prompt on standard input and TASKWEB_TASK_ID in its environment.
    Exit status 0 completes the task, and anything else fails it. With --worktree, a task is
    completed only once its work has passed --verify and is merged.

    A taskweb.toml at the project's root gives defaults for the command and these options.

    \b
    Example:
      taskweb run --agent claude --verify "make test" --allow "make test"
      taskweb run -- sh -c 'echo "did task $TASKWEB_TASK_ID"'
      taskweb run --worktree --verify "make test" -- ./agent.sh
    """
    from taskweb.cli import run_defaults

    file, programs = run_defaults.apply(click.get_current_context(), options)
    if file:
        click.echo(line(f"Using the defaults in {file}"), err=True)
    options["agents"] = _agents(options, programs)
    verbose = options.pop("verbose")
    if not (options["command"] or options["agents"] or dry_run):
        raise click.UsageError("Name the command to run after --, or an agent with --agent.")
    from graphstore.runner import Runner
    from taskweb.cli import run_display as display

    if not dry_run:
        context.require_claimable()
    settings = _settings(context, options)
    if dry_run:
        context.show(Runner(context.store, settings).preview(), display.preview)
        return
    if settings.isolation and not settings.isolation.remote and settings.address:
        warn("Without --remote, runners on other machines will not see this one's files.")
    screen = display.RunDisplay(settings.watch, verbose)
    runner = Runner(context.store, settings, screen)
    with _signals(runner), screen:
        report = runner.run()
    context.show(report, display.summary)
    if not report.ok:
        click.get_current_context().exit(INTERRUPTED if report.interrupted else 1)


def _settings(context: CommandContext, options: dict[str, Any]) -> "Settings":
    from graphstore.runner import Settings

    if options["iterations"] and options["mode"] != "pipeline":
        raise click.UsageError("--iterations needs --mode pipeline.")
    place = context.place or os.environ.get("TASKWEB_STORE", "")
    derived: dict[str, Any] = {
        "own_names": not context.given_name,
        "isolation": _isolation(options),
        "iterations": options["iterations"] or 1,
        "template": options["template"] and _read_template(options["template"]),
        "address": place if "://" in place else None,  # A location would lack its password.
    }
    return Settings(**options | derived)


def _agents(options: dict[str, Any], configured: "dict[str, AgentProgram]") -> "Agents | None":
    """Take the options about agents out of `options`, and return them as one value."""
    from graphstore.runner import KNOWN_AGENTS, AgentProgram, Agents

    name, acp, command = options.pop("agent"), options.pop("acp"), options["command"]
    allowed = options.pop("allow"), options.pop("allow_tool")
    if name and (acp or command):
        raise click.UsageError("Give either --agent or a command. The agent has its own.")
    if acp and not command:
        raise click.UsageError("--acp needs the agent's command, after --.")
    if acp:
        name, options["command"] = os.path.basename(command[0]), ()
        return Agents(name, configured | {name: AgentProgram(command)}, *allowed)
    if not name:
        source = click.get_current_context().get_parameter_source
        if ParameterSource.COMMANDLINE in map(source, ("allow", "allow_tool")):
            raise click.UsageError("--allow needs --agent or --acp. A plain command never asks.")
        return None
    known = KNOWN_AGENTS | configured
    if name not in known:
        raise click.UsageError(
            f"There is no agent {name!r}. Use one of {', '.join(known)}, or define it in "
            "taskweb.toml. To act under a name, use --as."
        )
    return Agents(name, configured | {name: known[name]}, *allowed)


def _isolation(options: dict[str, Any]) -> "Isolation | None":
    """Take the options about worktrees out of `options`, and return them as one value."""
    from graphstore.runner import Isolation
    from graphstore.runner.settings import in_git_checkout

    names = ("merge", "branch", "remote", "setup", "copy")
    given = {name: value for name in names if (value := options.pop(name))}
    wanted = options.pop("worktree")
    if not (options["agents"] and in_git_checkout() if wanted is None else wanted):
        if given:
            raise click.UsageError(f"--{next(iter(given))} needs --worktree.")
        return None
    if "branch" in given and given.get("merge") == "patch":
        raise click.UsageError("--branch has no use with --merge patch.")
    from taskweb.config import home

    return Isolation(home.folder() / "worktrees", **given)


def _read_template(path: Path) -> str:
    try:
        text = path.read_text("utf-8-sig")
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text or not text.strip():
        fault = "is not UTF-8 text. Save it as UTF-8" if "\0" in text else "is empty"
        raise click.ClickException(f"The template {path} {fault}.")
    return text


@contextmanager
def _signals(runner: "Runner") -> Iterator[None]:
    """One signal stops the commands, a second kills them, and a third ends this process."""
    heard: list[int] = []

    def handle(number: int, frame: object) -> None:
        heard.append(number)
        runner.interrupt()
        if len(heard) > 2:
            raise KeyboardInterrupt

    numbers = [signal.SIGINT, signal.SIGTERM]
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # nohup ignores it.
        numbers.append(signal.SIGHUP)
    former = {number: signal.signal(number, handle) for number in numbers}
    former[signal.SIGTSTP] = signal.signal(signal.SIGTSTP, lambda *_: runner.remark(_NO_SUSPENDING))
    try:
        yield
    finally:
        for number, handler in former.items():
            signal.signal(number, handler)
