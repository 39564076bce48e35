"""`taskweb export`."""

import sys
from pathlib import Path
from typing import Any, get_args

import click
import msgspec

from graphstore.results.exchange import ExportFormat
from taskweb.cli.context import CommandContext, pass_command_context, print_json, warn
from taskweb.cli.options import label_option, state_option
from taskweb.cli.text import block, count, line

FORMATS = get_args(ExportFormat)
_BY_SUFFIX = {name: name for name in FORMATS}
_BY_SUFFIX |= {"md": "markdown", "mmd": "mermaid", "gv": "dot", "yaml": "swarm", "yml": "swarm"}


@click.command()
@click.argument("task_ids", metavar="[ID]...", nargs=-1)
@click.option("--format", type=click.Choice(FORMATS), help="By the output's name, else json.")
@click.option(
    "--output",
    "-o",
    type=click.Path(dir_okay=False, allow_dash=True),
    default="-",
    help="Write to this file instead of standard output.",
)
@state_option
@click.option("--owner", help="Only tasks of this owner.")
@label_option
@click.option("--phase", help="Only tasks in this phase.")
@click.option("--search", help="Only tasks that mention these words.")
@click.option("--history", is_flag=True, help="Also history, recovery points and run logs.")
@pass_command_context
def export(
    context: CommandContext,
    /,
    task_ids: tuple[str, ...],
    format: str | None,
    output: str,
    **filters: Any,
) -> None:
    """Write the tasks as JSON, Markdown, CSV, Mermaid, DOT or swarm YAML.

    JSON has every field, and with --history it is the whole store. For the others, what is left
    out is said on standard error.

    \b
    Example:
      taskweb export --history -o backup.json
      taskweb export --format dot --state unfinished | dot -Tsvg > plan.svg
    """
    filters["format"] = format or _BY_SUFFIX.get(Path(output).suffix[1:].lower(), "json")
    result = context.store.export_tasks(task_ids=task_ids or None, **filters)
    if output != "-":
        _write(Path(output), result.content)
        summary = msgspec.structs.replace(result, content="", file_name=output)
        context.show(summary, lambda _: [f"Wrote {count(result.tasks, 'task')} to {line(output)}."])
    elif context.json:
        print_json(result)
    else:
        click.echo(
            block(result.content) if sys.stdout.isatty() else result.content.encode(), nl=False
        )
    for sentence in () if context.json else (*result.unreadable, *result.omitted):
        warn(sentence)


def _write(path: Path, content: str) -> None:
    """A failed write must not cost the last good backup, as it does with click's `atomic`."""
    from graphstore import disk

    try:
        mode = path.stat().st_mode if path.exists() else None
        if mode is None or path.is_file():
            disk.replace(str(path.resolve()), content.encode(), mode=mode)
        else:  # A device or a pipe cannot be replaced.
            path.write_bytes(content.encode())
    except OSError as error:
        raise click.ClickException(f"{path} cannot be written: {error.strerror}.") from None
