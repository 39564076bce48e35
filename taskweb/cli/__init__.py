"""The `taskweb` command. A command's module is imported only when that command runs."""

import click

from taskweb.cli.root import RootGroup, show_version

# Help's headings, then each command's name and its `module:function` in this package.
COMMANDS = {
    "Start": {
        "init": "init:init",
        "serve": "serve:serve",
        "demo": "serve:demo",
        "completion": "init:completion",
    },
    "Plan": {
        "add": "editing:add",
        "edit": "editing:edit",
        "link": "editing:link",
        "unlink": "editing:unlink",
        "note": "editing:note",
        "rm": "editing:rm",
    },
    "Look": {
        "status": "status:status",
        "list": "listing:list_tasks",
        "ready": "listing:ready",
        "show": "listing:show",
        "why": "explaining:why",
        "plan": "explaining:plan",
        "board": "drawing:board",
        "graph": "drawing:graph",
        "log": "history:log",
    },
    "Work": {
        "next": "claims:next_task",
        "claim": "claims:claim",
        "done": "claims:done",
        "fail": "claims:fail",
        "ask": "requests:ask",
        "release": "claims:release",
        "hold": "claims:hold",
        "heartbeat": "claims:heartbeat",
        "retry": "claims:retry",
        "reopen": "requests:reopen",
        "drop": "claims:drop",
    },
    "Run": {
        "run": "run:run",
        "runners": "runners:runners",
        "output": "attempts:output",
        "message": "runners:message",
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
        "mcp": "connect:mcp",
        "call": "connect:call",
        "token": "token:token",
    },
}


@click.group("taskweb", cls=RootGroup, table=COMMANDS)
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
