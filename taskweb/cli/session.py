"""Former names, until `serve` and `log` import the new ones."""

from taskweb.cli.context import CommandContext, WarningLine, pass_command_context

Session, Aside, pass_session = CommandContext, WarningLine, pass_command_context
