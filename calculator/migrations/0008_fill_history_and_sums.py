"""Fills in the new columns of older history lines, and gives every ledger sums by month and by year."""

from collections import defaultdict
from datetime import date, timedelta
from fractions import Fraction
from typing import Any
from zoneinfo import ZoneInfo

from django.db import migrations
from django.db.models import F
from django.db.models.functions import TruncDate

REACHES = (7, 31, 366, 3_660)
WIDEST_REACH = 4_000_000


def fill(apps: Any, schema_editor: Any) -> None:
    for ledger in apps.get_model("calculator", "Ledger").objects.iterator():
        ledger.history.filter(date=None).update(date=TruncDate("at", tzinfo=ZoneInfo(ledger.time_zone)))
        _fill_budgets(ledger)
        _fill_reaches(ledger)
        _add_sums(ledger, apps.get_model("calculator", "RunningTotal"))


def _fill_budgets(ledger: Any) -> None:
    """Each line that sets a budget says how it renews, until the next one does."""
    before = None
    for line in list(ledger.history.filter(change__in=["opened", "budget"]).order_by("number")):
        terms = line.details["terms"]
        renewal = {"renews": terms.get("renews"), "year_start_month": terms.get("month", 1)}
        earliest = date.min
        if renewal != before:
            ledger.history.filter(number__gte=line.number).update(**renewal)
        elif renewal["renews"]:
            earliest = line.date  # It held from the period in which it was made.
        ledger.history.filter(pk=line.pk).update(earliest=earliest, latest=date.max, reach=WIDEST_REACH)
        before = renewal


def _fill_reaches(ledger: Any) -> None:
    unfilled = ledger.history.filter(reach=None).exclude(earliest=None)
    unfilled.filter(latest=F("earliest")).update(reach=0)
    for reach in REACHES:
        unfilled.filter(latest__lte=F("earliest") + timedelta(reach)).update(reach=reach)
    unfilled.update(reach=WIDEST_REACH)


def _add_sums(ledger: Any, RunningTotal: Any) -> None:
    sums: defaultdict[tuple[str, str], dict[str, Fraction]] = defaultdict(
        lambda: {"released": Fraction(0), "planned": Fraction(0)}
    )
    for day in ledger.running_totals.filter(kind="day").iterator():
        month, year = day.key, day.key
        if day.key != "undated":
            month, year = f"{day.key[:7]}-01", f"{day.key[:4]}-01-01"
        for place in ("month", month), ("year", year):
            sums[place]["released"] += day.released
            sums[place]["planned"] += day.planned
    ledger.running_totals.filter(kind="month").delete()
    RunningTotal.objects.bulk_create(
        RunningTotal(ledger=ledger, kind=kind, key=key, is_over=False, **parts)
        for (kind, key), parts in sums.items()
    )


class Migration(migrations.Migration):
    dependencies = [("calculator", "0007_history_by_dates")]

    operations = [migrations.RunPython(fill)]
