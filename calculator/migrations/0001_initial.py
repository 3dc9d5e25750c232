import uuid

import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import calculator.models.fields
import calculator.models.owner


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Owner",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("last_seen", models.DateField(default=calculator.models.owner.today)),
                ("first_save_hash", models.CharField(max_length=64, null=True, unique=True)),
                ("recovery_hash", models.CharField(max_length=64, null=True, unique=True)),
                (
                    "merged_into",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="absorbed",
                        to="calculator.owner",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Scenario",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("name", models.CharField(max_length=200)),
                ("note", models.TextField()),
                ("budget", calculator.models.fields.FractionField()),
                ("spent", calculator.models.fields.FractionField()),
                ("per_release", calculator.models.fields.FractionField()),
                ("count", models.PositiveIntegerField()),
                ("saved_at", models.DateTimeField()),
                (
                    "owner",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="scenarios",
                        to="calculator.owner",
                    ),
                ),
            ],
            options={
                "ordering": ["-saved_at"],
                "constraints": [
                    models.UniqueConstraint(fields=("owner", "name"), name="one_scenario_per_name")
                ],
            },
        ),
    ]
