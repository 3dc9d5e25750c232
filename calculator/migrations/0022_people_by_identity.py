import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("calculator", "0021_routine_lines"),
    ]

    operations = [
        migrations.AddField(
            model_name="deletionnotice",
            name="has_new_owner",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="grant",
            name="meant_for",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="invitations",
                to="calculator.workspace",
            ),
        ),
        migrations.AddField(
            model_name="workspace",
            name="name",
            field=models.CharField(default="", max_length=200),
        ),
    ]
