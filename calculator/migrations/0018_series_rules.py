"""A series keeps its day of the month. For those that are stored, it is taken from their dates, which stay."""

from calendar import monthrange
from collections import Counter, defaultdict
from datetime import date
from typing import Any

from django.db import migrations, models

MONTH_END = 31


def days_that_give(day: date | None) -> list[int]:
    """On the 30th and at the month's end, a series falls on 30 April alike."""
    if not day or day == date.max:
        return []
    if day.day == monthrange(day.year, day.month)[1]:
        return list(range(day.day, MONTH_END + 1))
    return [day.day]


def rule_days(dates: dict[int, date | None]) -> dict[int, int]:
    """Each takes the day that it shares with most others; or, if it was moved alone, the series' commonest."""
    votes: Counter[int] = Counter()
    for day in dates.values():
        votes.update(days_that_give(day))
    commonest = max(votes, key=votes.__getitem__, default=1)

    days = {}
    for pk, day in dates.items():
        shared = [number for number in days_that_give(day) if votes[number] > 1]
        days[pk] = max(shared, key=votes.__getitem__, default=commonest)
    return days


def store_rules(apps: Any, schema_editor: Any) -> None:
    model = apps.get_model("calculator", "LedgerEntry")
    rows = model.objects.filter(repeats__in=["month", "quarter", "year"]).order_by("number")
    all_series: dict[object, dict[int, date | None]] = defaultdict(dict)
    for pk, ledger, series, day, due in rows.values_list("pk", "ledger", "series", "date", "planned_for"):
        all_series[ledger, series][pk] = due or day

    statement = f"UPDATE {model._meta.db_table} SET repeats_on = %s WHERE id = %s"
    with schema_editor.connection.cursor() as cursor:
        for dates in all_series.values():
            cursor.executemany(statement, [(day, pk) for pk, day in rule_days(dates).items()])


class Migration(migrations.Migration):
    dependencies = [("calculator", "0017_remembered_sheets")]

    operations = [
        migrations.AddField("LedgerEntry", "repeats_on", models.PositiveSmallIntegerField(null=True)),
        migrations.RunPython(store_rules, migrations.RunPython.noop),
    ]
