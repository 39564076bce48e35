"""`taskweb init` and `taskweb completion`."""

import json
import shlex
import shutil
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import click

from taskweb.cli.context import CommandContext, pass_command_context, warn
from taskweb.cli.text import line

# Completion in zsh is off until someone loads it, as on a new Mac.
_ZSH_COMPLETION = "(( $+functions[compdef] )) || { autoload -Uz compinit; compinit }"
# Codex gives an MCP server only the variables that are named, and a runner's claim is in these.
_PASSED_ON = [f"TASKWEB_{name}" for name in ("AGENT", "CLAIM", "RUN", "STORE", "TASK_ID", "TOKEN")]


@click.command()
@click.argument("place", metavar="[STORE]", required=False, type=click.Path())
@click.option(
    "--layout",
    metavar="NAME",
    help="Whose file format to use: taskweb, claude, learn or tutorial.  [default: taskweb]",
)
@click.option("--track", is_flag=True, help="Let git track the tasks.")
@click.option("--fresh", is_flag=True, help="Drop the copy of a deleted store, and start anew.")
@pass_command_context
def init(
    context: CommandContext, place: str | None, layout: str | None, track: bool, fresh: bool
) -> None:
    """Create a store, and print how to connect agents to it.

    The tasks are kept out of git unless you pass --track, because one agent's `git stash`
    would undo everyone's claims. It is safe to run again.

    \b
    Example:
      taskweb init
    """
    import graphstore

    location = graphstore.init(place or context.place, layout=layout, track=track, fresh=fresh)
    address = str(location) if isinstance(location, Path) else location.without_password
    program, *words = _program()
    server = {"command": program, "args": [*words, "mcp", "--store", address]}
    made = {"store": str(location), "mcpServers": {"taskweb": server}}
    context.show(made, partial(_welcome, [] if _is_default(location) else ["--store", address]))
    if isinstance(location, Path):
        _report_wipe(location)


@click.command()
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@pass_command_context
def completion(context: CommandContext, shell: str) -> None:
    """Print the script that completes commands, options and task ids.

    Put the line for your shell in its start-up file.

    \b
    Example:
      eval "$(taskweb completion bash)"
      eval "$(taskweb completion zsh)"
      taskweb completion fish | source
    """
    from click.shell_completion import BashComplete, FishComplete, ZshComplete

    kind = {"bash": BashComplete, "zsh": ZshComplete, "fish": FishComplete}[shell]
    root = click.get_current_context().find_root().command
    script = kind(root, {}, "taskweb", "_TASKWEB_COMPLETE").source()
    if shell == "zsh":  # The script's first line names the command, and must stay first.
        script = script.replace("\n", f"\n{_ZSH_COMPLETION}\n", 1)
    context.show({"script": script}, lambda _: [script])


def _report_wipe(folder: Path) -> None:
    import graphstore

    with graphstore.open(folder) as store:
        for problem in store.get_summary().problems:
            if problem.restorable:
                warn(f"! {problem.message} {problem.remedy}")
                warn("If you deleted the store on purpose, `taskweb init --fresh` starts anew.")


def _program() -> list[str]:
    """A full path, because a desktop client does not have the shell's PATH."""
    script = shutil.which("taskweb", path=Path(sys.executable).parent) or shutil.which("taskweb")
    return [script] if script else [sys.executable, "-m", "taskweb"]


def _is_default(location: object) -> bool:
    """Whether a command run here finds this store without being told."""
    import graphstore

    try:
        return graphstore.locate() == location
    except graphstore.TaskError:
        return False


def _codex_table(server: dict[str, Any]) -> list[str]:
    """`codex mcp add` is global, so a second project's store would replace the first's."""
    keys = server | {"env_vars": _PASSED_ON}
    values = (f"{key} = {json.dumps(value, ensure_ascii=False)}" for key, value in keys.items())
    return ["[mcp_servers.taskweb]", *map(line, values)]


def _welcome(options: list[str], made: dict[str, Any]) -> Iterator[str]:
    taskweb = line(shlex.join(["taskweb", *options]))
    server = made["mcpServers"]["taskweb"]
    command = line(shlex.join([server["command"], *server["args"]]))
    sections = {
        "Add a task, and watch the graph": [f'{taskweb} add "My first task"', f"{taskweb} serve"],
        "Connect Claude Code": [f"claude mcp add taskweb -- {command}"],
        "Connect Codex (.codex/config.toml, in this project)": _codex_table(server),
        "Connect Cursor (.cursor/mcp.json), Gemini CLI (.gemini/settings.json) or Claude Desktop": [
            json.dumps({"mcpServers": made["mcpServers"]})
        ],
        "Connect VS Code (.vscode/mcp.json)": [json.dumps({"servers": made["mcpServers"]})],
    }
    yield f"The store is at {line(made['store'])}"
    if "://" in made["store"]:
        yield "No password is printed below. Give agents theirs in PGPASSWORD or ~/.pgpass."
    for heading, lines in sections.items():
        yield click.style(f"\n{heading}", bold=True)
        yield from (f"  {text}" for text in lines)
