import hashlib
import secrets
from typing import Self

from django.contrib.auth.models import Group, User
from django.db import models
from django.utils import timezone

# Enough of a token to tell it from the others, and far too little to guess the rest.
PREFIX_LENGTH = 11


class Role(models.IntegerChoices):
    """Each role may do all that the ones before it may."""

    VIEWER = 1, "viewer"
    EDITOR = 2, "editor"
    ADMINISTRATOR = 3, "administrator"


class GroupAccess(models.Model):
    """The role that a group gives its members, and where."""

    group = models.OneToOneField(Group, models.CASCADE, related_name="access")
    role = models.PositiveSmallIntegerField(choices=Role, default=Role.VIEWER)
    stores = models.TextField(
        blank=True,
        help_text="Store names separated by spaces or commas; * matches anything. "
        "Leave empty for every store.",
    )

    class Meta:
        verbose_name = verbose_name_plural = "access"

    def __str__(self) -> str:
        return f"{Role(self.role).label} of {self.stores.strip() or 'every store'}"


def digest_of(secret: str) -> str:
    """Tokens are long and random, so a fast hash is as safe as a slow one."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


class Token(models.Model):
    """An API token. Only its hash is kept, and deleting the row revokes it."""

    class Kind(models.TextChoices):
        FULL = "full", "all that its user may do"
        METRICS = "metrics", "metrics only"

    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=100, help_text="What uses it, such as “CI”.")
    kind = models.CharField(max_length=10, choices=Kind, default=Kind.FULL)
    prefix = models.CharField(max_length=PREFIX_LENGTH, editable=False)
    digest = models.CharField(max_length=64, unique=True, editable=False)
    created_at = models.DateTimeField("created", default=timezone.now, editable=False)
    last_used_at = models.DateTimeField("last used", null=True, editable=False)

    class Meta:
        verbose_name = "API token"

    def __str__(self) -> str:
        return f"{self.name} ({self.prefix}…)"

    @classmethod
    def issue(cls, user: User, name: str, kind: str = Kind.FULL) -> tuple[Self, str]:
        token = cls(user=user, name=name, kind=kind)
        secret = token.mint()
        token.full_clean()
        token.save()
        return token, secret

    def mint(self) -> str:
        """Give the token a new secret and return it. It cannot be had again."""
        secret = f"tw_{secrets.token_hex(24)}"
        self.prefix, self.digest = secret[:PREFIX_LENGTH], digest_of(secret)
        return secret


class LoginFailure(models.Model):
    """A recent wrong password. Kept in the database so that it outlives a restart."""

    username = models.CharField(max_length=150, db_index=True)
    address = models.CharField(max_length=64, db_index=True)
    time = models.DateTimeField(default=timezone.now, db_index=True)

    def __str__(self) -> str:
        return f"{self.username} from {self.address}"
