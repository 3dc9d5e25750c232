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
            name="Ledger",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("name", models.CharField(max_length=200)),
                ("budget", calculator.models.fields.FractionField()),
                ("privacy_unit", models.CharField(max_length=200)),
                ("period", models.CharField(max_length=200)),
                ("notes", models.TextField()),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("submission", models.CharField(max_length=64)),
                ("token_hash", models.CharField(max_length=64, null=True, unique=True)),
                ("link_hash", models.CharField(max_length=64, null=True, unique=True)),
                ("released", calculator.models.fields.FractionField(default=0)),
                ("planned", calculator.models.fields.FractionField(default=0)),
                ("entry_count", models.PositiveIntegerField(default=0)),
                ("text_bytes", models.PositiveIntegerField(default=0)),
                ("denominator", calculator.models.fields.FractionField(default=1)),
                ("last_number", models.PositiveIntegerField(default=0)),
            ],
            options={
                "ordering": ["-created_at"],
            },
        ),
        migrations.CreateModel(
            name="BudgetChange",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("old", calculator.models.fields.FractionField()),
                ("new", calculator.models.fields.FractionField()),
                ("reason", models.CharField(max_length=200)),
                ("changed_at", models.DateTimeField()),
                (
                    "ledger",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="budget_changes",
                        to="calculator.ledger",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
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
        migrations.AddField(
            model_name="ledger",
            name="owner",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="ledgers", to="calculator.owner"
            ),
        ),
        migrations.CreateModel(
            name="Upload",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("name", models.CharField(max_length=200)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("is_workbook", models.BooleanField()),
                ("data", models.BinaryField()),
                (
                    "ledger",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="uploads",
                        to="calculator.ledger",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="LedgerEntry",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                ("label", models.CharField(max_length=200)),
                ("epsilon", calculator.models.fields.FractionField()),
                ("count", models.PositiveIntegerField()),
                ("state", models.CharField(max_length=8)),
                ("date", models.DateField(null=True)),
                ("category", models.CharField(max_length=200)),
                ("note", models.TextField()),
                ("void_reason", models.TextField()),
                ("overspent", models.BooleanField()),
                ("recorded_at", models.DateTimeField()),
                ("voided_at", models.DateTimeField(null=True)),
                (
                    "ledger",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="entries",
                        to="calculator.ledger",
                    ),
                ),
            ],
            options={
                "ordering": ["number"],
                "constraints": [
                    models.UniqueConstraint(fields=("ledger", "number"), name="one_entry_per_number")
                ],
            },
        ),
        migrations.CreateModel(
            name="Receipt",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(max_length=64)),
                ("fingerprint", models.CharField(max_length=64)),
                ("answer", models.TextField()),
                (
                    "ledger",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="receipts",
                        to="calculator.ledger",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("ledger", "key"), name="one_receipt_per_key")
                ],
            },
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
