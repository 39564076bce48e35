"""`taskweb mcp`. The SDK is imported only once it runs."""

import click

from taskweb.cli.session import Session, pass_session


@click.command()
@click.option("--all-tools", is_flag=True, help="Offer more operations than the everyday ones.")
@pass_session
def mcp(session: Session, all_tools: bool) -> None:
    """Serve the store to one agent, over MCP on stdin and stdout.

    Without --as or TASKWEB_AGENT, each process gets a name of its own, and its claims lapse
    soon after it ends. `taskweb init` prints the lines to give an MCP client.

    \b
    Example:
      claude mcp add taskweb -- taskweb mcp
    """
    from taskweb.mcp import stdio

    stdio.serve(session.place, session.given_name, all_tools)
