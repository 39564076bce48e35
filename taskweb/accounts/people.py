"""Making users without the admin: the owner at start-up, and others from the command line."""

import getpass
import re
from collections.abc import Sequence
from functools import cache

from django.contrib.auth.hashers import make_password
from django.contrib.auth.models import Group, User

from taskweb.accounts.models import GroupAccess, Role
from taskweb.config import deployment


@cache
def owner_name() -> str:
    """The login name, as on the command line, so that a claim made there can be ended here."""
    if deployment.shares_database():
        return "owner"  # Replicas may run under different login names.
    try:
        return re.sub(r"[^\w.@+-]", "-", getpass.getuser())
    except (KeyError, OSError):  # A container's user may have no name.
        return "owner"


def ensure_owner() -> None:
    """Whoever starts the server owns its database anyway, so a restart always lets them in."""
    rights = {"is_active": True, "is_staff": True, "is_superuser": True}
    User.objects.update_or_create(
        username=owner_name(),
        defaults=rights,
        create_defaults={**rights, "password": make_password(None)},
    )


def add_user(
    name: str, role: Role, stores: Sequence[str] = (), password: str | None = None
) -> User:
    user = User(username=name, password=make_password(password))
    user.full_clean()
    user.save()
    user.groups.add(_group(role, " ".join(sorted(stores))))
    return user


def _group(role: Role, stores: str) -> Group:
    if existing := Group.objects.filter(access__role=role, access__stores=stores).first():
        return existing
    group = Group(name=f"{role.label} of {stores or 'every store'}")
    group.full_clean()
    group.save()
    GroupAccess.objects.create(group=group, role=role, stores=stores)
    return group
