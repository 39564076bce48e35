from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = ()

    operations = (
        migrations.CreateModel(
            name="Task",
            fields=[
                ("key", models.TextField(primary_key=True, serialize=False)),
                ("store", models.TextField()),
                ("task_id", models.TextField(verbose_name="id")),
                ("rank", models.TextField()),
                ("subject", models.TextField()),
                ("state", models.TextField()),
                ("trouble", models.TextField()),
                ("owner", models.TextField()),
                ("priority", models.BigIntegerField()),
                ("phase", models.TextField()),
                ("labels", models.TextField()),
                ("waiting_on", models.TextField()),
                ("updated_at", models.BigIntegerField()),
                ("text", models.TextField()),
                ("fingerprint", models.TextField()),
            ],
            options={
                "default_permissions": (),
                "indexes": [
                    models.Index(
                        fields=["store", "-updated_at", "-rank", "-key"], name="task_newest"
                    ),
                    models.Index(fields=["store", "state"], name="task_state"),
                    models.Index(fields=["store", "owner"], name="task_owner"),
                    models.Index(fields=["store", "phase"], name="task_phase"),
                    models.Index(fields=["store", "labels"], name="task_labels"),
                ],
            },
        ),
    )
