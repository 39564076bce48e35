"""Apart from the tables' creation, which PostgreSQL cannot mix with changes to rows."""

from typing import Any

from django.conf import settings
from django.db import migrations

from taskweb.accounts.people import initial_owner_name


def record_owner(apps: Any, schema_editor: Any) -> None:
    """The owner was known by name. One who has been renamed is still the first user ever made."""
    users = apps.get_model(settings.AUTH_USER_MODEL).objects
    named = users.filter(username=initial_owner_name()).first()
    if user := named or users.filter(pk=1, is_superuser=True).first():
        apps.get_model("accounts", "Owner").objects.create(user=user)


def revoke_tokens_of_inactive_users(apps: Any, schema_editor: Any) -> None:
    apps.get_model("accounts", "Token").objects.filter(user__is_active=False).delete()


class Migration(migrations.Migration):
    dependencies = (("accounts", "0002_owner_and_one_time_link"),)

    operations = (
        migrations.RunPython(record_owner, migrations.RunPython.noop),
        migrations.RunPython(revoke_tokens_of_inactive_users, migrations.RunPython.noop),
    )
