from django.db import migrations


class Migration(migrations.Migration):
    """Each row's rank has changed. The mirror copies the tasks again when they are next listed."""

    dependencies = (("tasks", "0002_attention"),)

    operations = (migrations.RunSQL("DELETE FROM tasks_task", migrations.RunSQL.noop),)
