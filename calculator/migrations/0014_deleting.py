import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("calculator", "0013_tell_people_apart"),
    ]

    operations = [
        migrations.AlterField(
            model_name="ledger",
            name="owner",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="ledgers",
                to="calculator.workspace",
            ),
        ),
        migrations.CreateModel(
            name="DeletionNotice",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("ledger_id", models.UUIDField()),
                ("name", models.CharField(max_length=200)),
                ("deleted_at", models.DateTimeField()),
                (
                    "workspace",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="deletion_notices",
                        to="calculator.workspace",
                    ),
                ),
            ],
            options={
                "ordering": ["-pk"],
            },
        ),
    ]
