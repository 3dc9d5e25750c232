"""Indexes for finding lines of history, and columns that let a line outlast a change of cycle."""

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("calculator", "0006_effects_and_keys"),
    ]

    operations = [
        migrations.AddField(
            model_name="historyevent",
            name="reach",
            field=models.PositiveIntegerField(null=True),
        ),
        migrations.AddField(
            model_name="historyevent",
            name="renews",
            field=models.CharField(max_length=8, null=True),
        ),
        migrations.AddField(
            model_name="historyevent",
            name="year_start_month",
            field=models.PositiveSmallIntegerField(null=True),
        ),
        migrations.AddIndex(
            model_name="historyevent",
            index=models.Index(fields=["ledger", "at"], name="history_by_time"),
        ),
        migrations.AddIndex(
            model_name="historyevent",
            index=models.Index(fields=["ledger", "reach", "earliest"], name="history_by_dates"),
        ),
        migrations.AddIndex(
            model_name="historyevent",
            index=models.Index(
                condition=models.Q(("change", "budget")), fields=["ledger", "change"], name="budget_changes"
            ),
        ),
    ]
