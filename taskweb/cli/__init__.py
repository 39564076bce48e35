"""The `taskweb` command. A command's module is imported only when that command runs."""

import click

from taskweb.cli.root import Root

# Help's headings, then each command's name and its `module:function` in this package.
COMMANDS = {
    "Start": {
        "init": "start:init",
        "serve": "serve:serve",
        "demo": "serve:demo",
    },
    "Exchange": {},
    "Connect": {
        "call": "call:call",
        "token": "token:token",
    },
}


@click.group("taskweb", cls=Root, table=COMMANDS)
@click.version_option(package_name="taskweb", message="taskweb %(version)s")
def main() -> None:
    """Plan work as a graph of tasks, and share it between people and agents.

    \b
    Example:
      taskweb init
      taskweb add "Write the parser"
      taskweb add "Test it" --after 1
      taskweb next
      taskweb done 1
    """
