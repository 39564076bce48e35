"""The `taskweb` command."""

import click

from taskweb.cli.serve import demo, serve
from taskweb.cli.token import token

main = click.Group("taskweb", [serve, demo, token])
