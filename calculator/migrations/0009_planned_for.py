"""A release remembers the plan that it came from, so that voiding it can plan it again."""

from typing import Any

from django.db import migrations, models


def find_releases_from_plans(apps: Any, _editor: Any) -> None:
    """As far as 0.2.0 left a trace: a series, a plan released in part, or one released on another day."""
    entries = apps.get_model("calculator", "LedgerEntry").objects.filter(state="released")
    entries.exclude(series=None).update(planned_for=models.F("sort_date"))
    events = apps.get_model("calculator", "HistoryEvent").objects.filter(change="released")
    for event in events.filter(details__has_any_keys=["plan", "due"]).iterator():
        release = entries.filter(ledger=event.ledger_id, number=event.details["number"])
        release.update(planned_for=event.details.get("due") or models.F("sort_date"))


class Migration(migrations.Migration):
    dependencies = [("calculator", "0008_fill_history_and_sums")]

    operations = [
        migrations.AddField("LedgerEntry", "planned_for", models.DateField(null=True)),
        migrations.RunPython(find_releases_from_plans),
    ]
