import hashlib
import secrets
from datetime import timedelta
from typing import Self

from django.contrib.auth.models import Group, User
from django.core.exceptions import ValidationError
from django.db import models
from django.utils import timezone
from django.utils.crypto import salted_hmac

# Enough of a token to tell it from the others, and far too little to guess the rest.
PREFIX_LENGTH = 11
# Long enough for a browser to start on a busy machine.
LINK_LIFETIME = timedelta(minutes=2)
STORES_HELP = (
    "Store names separated by spaces or commas; * matches anything. Leave empty for every store."
)


class Role(models.IntegerChoices):
    """Each role may do all that the ones before it may."""

    VIEWER = 1, "viewer"
    EDITOR = 2, "editor"
    ADMINISTRATOR = 3, "administrator"


class Owner(models.Model):
    """Its one row says whom the owner's token stands for, whatever that user is called."""

    user = models.OneToOneField(User, models.PROTECT)

    class Meta:
        verbose_name = "owner of the server"

    def __str__(self) -> str:
        return self.user.username


def store_patterns(stores: str) -> tuple[str, ...] | None:
    """The patterns in a group's Stores. None, for an empty field, stands for every store."""
    return tuple(stores.replace(",", " ").split()) if stores.strip() else None


def check_store_patterns(stores: str) -> None:
    if store_patterns(stores) == ():
        message = "This names no store. Enter names, or leave it empty for every store."
        raise ValidationError({"stores": message})


class GroupAccess(models.Model):
    """The role that a group gives its members, and where."""

    group = models.OneToOneField(Group, models.CASCADE, related_name="access")
    role = models.PositiveSmallIntegerField(choices=Role, default=Role.VIEWER)
    stores = models.TextField(blank=True, help_text=STORES_HELP)

    class Meta:
        verbose_name = verbose_name_plural = "access"

    def __str__(self) -> str:
        stores = "no store" if self.patterns == () else self.stores.strip() or "every store"
        return f"{Role(self.role).label} of {stores}"

    def clean(self) -> None:
        check_store_patterns(self.stores)

    @property
    def patterns(self) -> tuple[str, ...] | None:
        return store_patterns(self.stores)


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
    key_digest = models.CharField(max_length=64, null=True, unique=True, editable=False)
    created_at = models.DateTimeField("created", default=timezone.now, editable=False)
    last_used_at = models.DateTimeField("last used", null=True, editable=False)

    class Meta:
        verbose_name = "API token"

    def __str__(self) -> str:
        return f"{self.name} ({self.prefix}…)"

    @classmethod
    def issue(
        cls, user: User, name: str, kind: str = Kind.FULL, key: str | None = None
    ) -> tuple[Self, str]:
        """Make a token. With the same idempotency key, return that token and its secret again.

        The secret follows from the key, of which only a hash is kept. It also follows from the
        time, so that the key cannot bring back a secret that has been revoked.
        """
        if not user.is_active:
            raise ValidationError(f"{user} is not active. Activate them in the admin first.")
        key = key or secrets.token_hex()
        fields = {"user": user, "name": name, "kind": kind, "created_at": timezone.now()}
        new = cls(**fields)
        new.full_clean()
        secret = new._secret_for(key)
        fields |= {"prefix": secret[:PREFIX_LENGTH], "digest": digest_of(secret)}
        token, _ = cls.objects.get_or_create(key_digest=digest_of(key), defaults=fields)
        return token, token._secret_for(key)

    def _secret_for(self, key: str) -> str:
        signed = salted_hmac(
            "API token", f"{key} {self.created_at.timestamp()}", algorithm="sha256"
        )
        return f"tw_{signed.hexdigest()[:48]}"


class OneTimeLink(models.Model):
    """Stands in for a token on a browser's command line, which other users can read.

    It is kept in the database, because a proxy may send the browser to any replica.
    """

    digest = models.CharField(max_length=64, unique=True)
    token_digest = models.CharField(max_length=64)
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"login link until {self.expires_at}"

    @classmethod
    def issue(cls, token: str) -> str:
        """Return the link's code."""
        code, now = secrets.token_urlsafe(32), timezone.now()
        cls.objects.filter(expires_at__lte=now).delete()
        cls.objects.create(
            digest=digest_of(code), token_digest=digest_of(token), expires_at=now + LINK_LIFETIME
        )
        return code

    @classmethod
    def redeem(cls, code: str) -> str | None:
        """The digest of the link's token. Of two requests at once, only one deletes the row."""
        links = cls.objects.filter(digest=digest_of(code), expires_at__gt=timezone.now())
        link = links.first()
        return link.token_digest if link and links.delete()[0] else None


class LoginFailure(models.Model):
    """A recent wrong password. Kept in the database so that it outlives a restart."""

    username = models.CharField(max_length=150, db_index=True)
    address = models.CharField(max_length=64, db_index=True)
    time = models.DateTimeField(default=timezone.now, db_index=True)

    def __str__(self) -> str:
        return f"{self.username} from {self.address}"
