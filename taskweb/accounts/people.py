"""Users: the owner at start-up, others from the command line, and what deactivation ends."""

import getpass
import re
from collections.abc import Sequence

from django.contrib.auth import SESSION_KEY
from django.contrib.auth.hashers import make_password
from django.contrib.auth.models import Group, User
from django.contrib.sessions.models import Session
from django.core.exceptions import ValidationError

from taskweb.accounts.models import GroupAccess, Owner, Role, Token, store_patterns
from taskweb.config import deployment


def initial_owner_name() -> str:
    """The login name, as on the command line, so that a claim made there can be ended here."""
    if deployment.shares_database():
        return "owner"  # Replicas may run under different login names.
    try:
        return re.sub(r"[^\w.@+-]", "-", getpass.getuser())
    except (KeyError, OSError):  # A container's user may have no name.
        return "owner"


def ensure_owner() -> None:
    """Whoever starts the server owns its database anyway, so a restart always lets them in."""
    owner = Owner.objects.first() or _appoint_owner()
    rights = ("is_active", "is_staff", "is_superuser")
    for right in rights:
        setattr(owner.user, right, True)
    owner.user.save(update_fields=rights)


def _appoint_owner() -> Owner:
    user, _ = User.objects.get_or_create(
        username=initial_owner_name(), defaults={"password": make_password(None)}
    )
    return Owner.objects.create(user=user)


def add_user(
    name: str, role: Role, stores: Sequence[str] = (), password: str | None = None
) -> User:
    if not all(map(store_patterns, stores)):  # An unset shell variable must not grant every store.
        raise ValidationError("A store's name cannot be empty.")
    user = User(username=name, password=make_password(password))
    user.full_clean()
    user.save()
    user.groups.add(_group(role, " ".join(sorted(stores))))
    return user


def end_access_on_deactivation(instance: User, **_: object) -> None:
    """Delete the sessions and tokens of a user whose Active is about to change.

    Reactivation does it too, since a login may have raced with the deactivation, and a bulk
    `update` sends no signal.
    """
    if User.objects.filter(pk=instance.pk).exclude(is_active=instance.is_active).exists():
        Token.objects.filter(user=instance).delete()
        for session in Session.objects.all():
            if session.get_decoded().get(SESSION_KEY) == str(instance.pk):
                session.delete()


def _group(role: Role, stores: str) -> Group:
    if existing := Group.objects.filter(access__role=role, access__stores=stores).first():
        return existing
    group = Group(name=f"{role.label} of {stores or 'every store'}")
    group.full_clean()
    group.save()
    GroupAccess.objects.create(group=group, role=role, stores=stores)
    return group
