"""`taskweb mcp` and `taskweb call`, through which programs run operations."""

import json
import os
import sys
from typing import IO, Any

import click
import msgspec

from taskweb.cli.context import CommandContext, pass_command_context, print_json
from taskweb.cli.live_display import progress


@click.command()
@click.option("--all-tools", is_flag=True, help="Offer more operations than the everyday ones.")
@click.option(
    "--for-claim", type=click.File(), hidden=True, help="The claim that a runner gives its agent."
)
@pass_command_context
def mcp(context: CommandContext, all_tools: bool, for_claim: IO[str] | None) -> None:
    """Serve the store to one agent, over MCP on stdin and stdout.

    Without --as or TASKWEB_AGENT, each process gets a name of its own, and its claims lapse
    soon after it ends. `taskweb init` prints the lines to give an MCP client.

    \b
    Example:
      claude mcp add taskweb -- taskweb mcp
    """
    from taskweb.mcp import stdio

    if for_claim:
        os.environ.update(json.load(for_claim))
    stdio.serve(context.place, context.given_name, all_tools, bound=bool(for_claim))


def _operations(ctx: click.Context, parameter: click.Parameter, typed: str) -> list[str]:
    from graphstore import OPERATIONS

    return [name for name in OPERATIONS if name.startswith(typed)]


@click.command()
@click.argument("operation", required=False, shell_complete=_operations)
@click.argument("arguments", metavar="[JSON]", default="{}")
@click.option("--key", help="An idempotency key: a write sent again with it happens once.")
@pass_command_context
def call(context: CommandContext, operation: str | None, arguments: str, key: str | None) -> None:
    """Run any operation, and print its result or error as JSON.

    JSON is an object of arguments, or - to read one from stdin. With no OPERATION, it lists
    them all with the schemas of their arguments.

    \b
    Example:
      taskweb call create_task '{"subject": "Test it", "blocked_by": [1]}'
    """
    context.json = True
    if operation is None:
        print_json(_catalogue())
        return
    parsed, store = _parse(arguments), context.store
    with progress(f"Running {operation}"):
        result = store.call(operation, parsed, key)
    print_json(result)


def _parse(arguments: str) -> Any:
    from graphstore import TaskError, limits

    try:
        if arguments != "-":
            return msgspec.json.decode(arguments)
        data = sys.stdin.buffer.read(limits.IMPORT_BYTES + 1)
        if len(data) > limits.IMPORT_BYTES:
            raise ValueError(f"they are over {limits.IMPORT_BYTES // limits.MIB} MiB")
        return msgspec.json.decode(data.decode("utf-8-sig"))
    except (msgspec.DecodeError, ValueError, RecursionError) as error:
        message = f"The arguments cannot be read: {error}. Pass one JSON object, in single quotes."
        raise TaskError("invalid_arguments", message) from None


def _catalogue() -> dict[str, Any]:
    from graphstore import OPERATIONS

    return {
        name: {"help": operation.help, "arguments": operation.arguments.model_json_schema()}
        for name, operation in OPERATIONS.items()
    }
