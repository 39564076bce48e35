from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True
    operations = (
        migrations.CreateModel(
            "StoreName",
            fields=[
                ("name", models.TextField(primary_key=True, serialize=False)),
                ("key", models.TextField()),
            ],
        ),
    )
