import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("calculator", "0016_plain_labels"),
    ]

    operations = [
        migrations.AddField(
            model_name="ledgerentry",
            name="has_had_a_row",
            field=models.BooleanField(db_default=False),
        ),
        migrations.CreateModel(
            name="RememberedSheet",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("file_name", models.CharField(max_length=200)),
                ("header", models.JSONField()),
                ("choices", models.JSONField()),
                ("rows", models.JSONField()),
                ("earliest", models.DateField()),
                ("latest", models.DateField()),
                (
                    "ledger",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="sheets",
                        to="calculator.ledger",
                    ),
                ),
            ],
            options={
                "ordering": ["-pk"],
            },
        ),
    ]
