"""The `taskweb` command. A command's module is imported only when that command runs."""

import click

from taskweb.cli.root import Root, show_version

# Help's headings, then each command's name and its `module:function` in this package.
COMMANDS = {
    "Start": {
        "init": "start:init",
        "serve": "serve:serve",
        "demo": "serve:demo",
        "completion": "start:completion",
    },
    "Plan": {
        "add": "planning:add",
        "edit": "planning:edit",
        "link": "planning:link",
        "unlink": "planning:unlink",
        "note": "planning:note",
        "rm": "planning:rm",
    },
    "Look": {
        "list": "looking:list_tasks",
        "ready": "looking:ready",
        "show": "looking:show",
        "why": "looking:why",
        "plan": "looking:plan",
        "board": "drawing:board",
        "graph": "drawing:graph",
        "log": "history:log",
    },
    "Work": {
        "next": "working:next_task",
        "claim": "working:claim",
        "done": "working:done",
        "fail": "working:fail",
        "ask": "requests:ask",
        "release": "working:release",
        "heartbeat": "working:heartbeat",
        "retry": "working:retry",
        "reopen": "requests:reopen",
        "drop": "working:drop",
    },
    "Run": {
        "run": "run:run",
        "output": "attempts:output",
        "stop": "attempts:stop",
        "clean": "clean:clean",
    },
    "Review": {
        "answer": "requests:answer",
        "diff": "requests:diff",
        "approve": "requests:approve",
        "send-back": "requests:send_back",
    },
    "Recover": {
        "undo": "history:undo",
        "doctor": "recovery:doctor",
        "snapshot": "recovery:snapshot",
        "restore": "recovery:restore",
        "archive": "recovery:archive",
    },
    "Exchange": {
        "import": "importing:import_plan",
        "export": "exporting:export",
        "todo": "todo:todo",
    },
    "Connect": {
        "mcp": "mcp:mcp",
        "call": "call:call",
        "token": "token:token",
    },
}


@click.group("taskweb", cls=Root, table=COMMANDS)
@click.option(
    "--version",
    is_flag=True,
    expose_value=False,
    callback=show_version,
    help="Show the version and exit.",
)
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
