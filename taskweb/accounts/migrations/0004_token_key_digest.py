from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = (("accounts", "0003_record_owner"),)
    operations = (
        migrations.AddField(
            "token",
            "key_digest",
            models.CharField(editable=False, max_length=64, null=True, unique=True),
        ),
    )
