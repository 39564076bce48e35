"""`taskweb token`: API tokens, kept in the server's database."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import click

from taskweb.cli.serve import set_up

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
def create(
    name: str, username: str | None, role: str | None, only: Sequence[str], metrics: bool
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
            _, secret = Token.issue(_user(username, role, only), name, kind)
    except ValidationError as error:
        raise click.ClickException(" ".join(error.messages)) from None
    click.echo(secret)


@token.command("list")
def list_tokens() -> None:
    """List the tokens, with each one's last use.

    \b
    Example:
      taskweb token list
    """
    set_up()
    from taskweb.accounts.models import Token

    for row in map(_describe, Token.objects.select_related("user").order_by("created_at")):
        click.echo("{prefix}  {kind:7}  {last_used:16}  {user}  {name}".format(**row))


@token.command()
@click.argument("which", metavar="NAME_OR_PREFIX")
def revoke(which: str) -> None:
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
    click.echo(f"Revoked {revoked.prefix}.")


def _user(name: str | None, role: str | None, stores: Sequence[str]) -> "User":
    from django.contrib.auth.models import User

    from taskweb.accounts.models import Role
    from taskweb.accounts.people import add_user, owner_name

    if name and role:
        return add_user(name, Role[role.upper()], stores)
    if user := User.objects.filter(username=name or owner_name()).first():
        return user
    raise click.ClickException(f"There is no user {name!r}. Add --role to make one.")


def _describe(row: "Token") -> dict[str, Any]:
    return {
        "prefix": row.prefix,
        "name": row.name,
        "user": row.user.username,
        "kind": row.kind,
        "last_used": f"{row.last_used_at:%Y-%m-%d %H:%M}" if row.last_used_at else "never used",
    }
