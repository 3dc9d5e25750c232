import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("calculator", "0014_deleting"),
    ]

    operations = [
        migrations.RemoveField(
            model_name="sentform",
            name="effect",
        ),
        migrations.AddField(
            model_name="sentform",
            name="sent_at",
            field=models.DateTimeField(default=django.utils.timezone.now),
        ),
        migrations.AddField(
            model_name="sentform",
            name="values_hash",
            field=models.CharField(default="", max_length=64),
        ),
    ]
