"""`taskweb token`: API tokens, kept in the server's database."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

import click

from taskweb.cli.context import CommandContext, pass_command_context
from taskweb.cli.serve import set_up
from taskweb.cli.text import line

if TYPE_CHECKING:
    from django.contrib.auth.models import User

    from taskweb.accounts.models import Token

ROLES = ("viewer", "editor", "administrator")


@click.group()
def token() -> None:
    """Make, list and revoke API tokens.

    \b
    Example:
      taskweb token create ci --user builder --role editor --only shop
    """


@token.command()
@click.argument("name")
@click.option("--user", "username", help="Whose token it is.  [default: you]")
@click.option("--role", type=click.Choice(ROLES), help="Make the user, with this role.")
@click.option("--only", multiple=True, metavar="STORE", help="Limit the new user to this store.")
@click.option("--metrics", is_flag=True, help="A token that reads /metrics and nothing else.")
@pass_command_context
def create(
    context: CommandContext,
    name: str,
    username: str | None,
    role: str | None,
    only: Sequence[str],
    metrics: bool,
) -> None:
    """Make a token and print it. It is shown only this once.

    \b
    Example:
      taskweb token create prometheus --metrics
    """
    if (role and not username) or (only and not role):
        raise click.UsageError("--role and --only describe a new user. Give --user and --role.")
    set_up()
    from django.core.exceptions import ValidationError
    from django.db import transaction

    from taskweb.accounts.models import Token

    kind = Token.Kind.METRICS if metrics else Token.Kind.FULL
    try:
        with transaction.atomic():
            made, secret = Token.issue(_user(username, role, only), name, kind)
    except ValidationError as error:
        raise click.ClickException(" ".join(error.messages)) from None
    context.show({**_describe(made), "token": secret}, lambda _: [secret])


@token.command("list")
@pass_command_context
def list_tokens(context: CommandContext) -> None:
    """List the tokens, with each one's last use.

    \b
    Example:
      taskweb token list
    """
    set_up()
    from taskweb.accounts.models import Token

    tokens = Token.objects.select_related("user").order_by("created_at")
    context.show({"tokens": list(map(_describe, tokens))}, lambda _: _table(list(tokens)))


@token.command()
@click.argument("which", metavar="NAME_OR_PREFIX")
@pass_command_context
def revoke(context: CommandContext, which: str) -> None:
    """Revoke a token, and close what is open with it.

    \b
    Example:
      taskweb token revoke ci
    """
    set_up()
    from taskweb.accounts.models import PREFIX_LENGTH, Token

    found = Token.objects.filter(prefix=which[:PREFIX_LENGTH]) or Token.objects.filter(name=which)
    if len(found) != 1:
        problem = "Several tokens have that name" if found else "No token has that name or prefix"
        raise click.ClickException(f"{problem}. `taskweb token list` shows each one's prefix.")
    revoked = found[0]
    revoked.delete()
    context.show(_describe(revoked), lambda _: [line(f"Revoked {revoked}.")])


def _user(name: str | None, role: str | None, stores: Sequence[str]) -> "User":
    from django.contrib.auth.models import User

    from taskweb.accounts.models import Owner, Role
    from taskweb.accounts.people import add_user

    if not name:
        return Owner.objects.get().user
    if role:
        return add_user(name, Role[role.upper()], stores)
    if user := User.objects.filter(username=name).first():
        return user
    raise click.ClickException(f"There is no user {name!r}. Add --role to make one.")


def _describe(row: "Token") -> dict[str, Any]:
    return {
        "prefix": row.prefix,
        "name": row.name,
        "user": row.user.username,
        "kind": row.kind,
        "last_used_at": row.last_used_at and int(row.last_used_at.timestamp() * 1000),
    }


def _table(rows: Sequence["Token"]) -> Iterator[str]:
    if not rows:
        yield "There are no tokens. Make one with `taskweb token create NAME`."
    for row in rows:
        used = f"used {row.last_used_at:%Y-%m-%d %H:%M} UTC" if row.last_used_at else "never used"
        yield line(f"{row.prefix}  {row.kind:7}  {used:25}  {row.name} ({row.user.username})")
