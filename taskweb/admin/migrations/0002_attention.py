from django.db import migrations


class Migration(migrations.Migration):
    dependencies = (("tasks", "0001_initial"),)

    operations = (migrations.RenameField("task", "trouble", "attention"),)
