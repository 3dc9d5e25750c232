"""Tables and columns take the names that the code now uses. No stored value changes."""

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("calculator", "0004_drop_replaced")]

    operations = [
        migrations.RenameModel("Owner", "Workspace"),
        migrations.RenameModel("Browser", "BrowserSession"),
        migrations.RenameModel("Event", "HistoryEvent"),
        migrations.RenameModel("Tally", "RunningTotal"),
        migrations.RenameModel("Receipt", "IdempotencyKey"),
        migrations.RenameModel("FormReceipt", "SentForm"),
        migrations.RemoveConstraint("Scenario", "one_scenario_per_name"),
        migrations.RemoveConstraint("SentForm", "one_receipt_per_form"),
        migrations.RenameField("BrowserSession", "owner", "workspace"),
        migrations.RenameField("RecoveryKey", "owner", "workspace"),
        migrations.RenameField("Scenario", "owner", "workspace"),
        migrations.RenameField("SentForm", "owner", "workspace"),
        migrations.RenameField("Grant", "person", "workspace"),
        migrations.RenameField("Grant", "is_heir", "has_transfer_offer"),
        migrations.RenameField("Ledger", "carried_over", "spent_in_other_periods"),
        migrations.AddConstraint(
            "Scenario", models.UniqueConstraint(fields=["workspace", "name"], name="one_scenario_per_name")
        ),
        migrations.AddConstraint(
            "SentForm", models.UniqueConstraint(fields=["workspace", "key"], name="one_receipt_per_form")
        ),
        # Only the names by which Python reaches these rows.
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.AlterField(
                    "RunningTotal",
                    "ledger",
                    models.ForeignKey(
                        "calculator.Ledger", models.CASCADE, related_name="running_totals", db_index=False
                    ),
                ),
                migrations.AlterField(
                    "IdempotencyKey",
                    "ledger",
                    models.ForeignKey(
                        "calculator.Ledger", models.CASCADE, related_name="idempotency_keys", db_index=False
                    ),
                ),
                migrations.AlterField(
                    "SentForm",
                    "workspace",
                    models.ForeignKey("calculator.Workspace", models.CASCADE, related_name="sent_forms"),
                ),
            ]
        ),
    ]
