from django.db import migrations, models
from django.utils import timezone

from taskweb.notifications.models import every_event


def _id() -> tuple[str, "models.BigAutoField[int, int]"]:
    return "id", models.BigAutoField("ID", auto_created=True, primary_key=True, serialize=False)


class Migration(migrations.Migration):
    initial = True
    operations = (
        migrations.CreateModel(
            "Target",
            fields=[
                _id(),
                (
                    "name",
                    models.CharField(help_text="Such as “Team chat”.", max_length=100, unique=True),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("apprise", "Apprise URL: Slack, ntfy, e-mail and others"),
                            ("webhook", "Signed JSON webhook"),
                        ],
                        default="apprise",
                        max_length=10,
                    ),
                ),
                ("url", models.TextField(editable=False)),
                ("signing_secret", models.CharField(blank=True, editable=False, max_length=100)),
                ("service", models.TextField("sends to", editable=False)),
                (
                    "stores",
                    models.TextField(
                        blank=True,
                        help_text="Store names separated by spaces or commas; * matches anything. "
                        "Leave empty for every store.",
                    ),
                ),
                ("events", models.JSONField(default=every_event)),
                (
                    "enabled",
                    models.BooleanField(
                        default=True, help_text="What happens while this is off is not sent later."
                    ),
                ),
                ("listens_since", models.DateTimeField(default=timezone.now, editable=False)),
                ("turn", models.BigIntegerField(default=0, editable=False)),
                ("busy_until", models.DateTimeField(editable=False, null=True)),
                ("failures", models.PositiveIntegerField(default=0, editable=False)),
                ("retry_at", models.DateTimeField(editable=False, null=True)),
            ],
            options={"ordering": ("name",)},
        ),
        migrations.CreateModel(
            "Delivery",
            fields=[
                _id(),
                (
                    "target",
                    models.ForeignKey(
                        "notifications.Target", models.CASCADE, related_name="deliveries"
                    ),
                ),
                ("time", models.DateTimeField(default=timezone.now)),
                ("summary", models.TextField("message")),
                ("error", models.TextField(blank=True)),
            ],
            options={"verbose_name_plural": "deliveries", "ordering": ("-pk",)},
        ),
        migrations.CreateModel(
            "StorePosition",
            fields=[
                _id(),
                (
                    "target",
                    models.ForeignKey(
                        "notifications.Target", models.CASCADE, related_name="positions"
                    ),
                ),
                ("store", models.TextField()),
                ("encoded_cursor", models.JSONField()),
                ("files_changed_at", models.BigIntegerField()),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("target", "store"), name="one_position")
                ],
            },
        ),
    )
