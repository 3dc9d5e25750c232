"""Saved scenarios in a long list, so whatever the rows share is looked up only once."""

from dataclasses import dataclass
from datetime import tzinfo
from uuid import UUID

from django.db.models import QuerySet
from django.urls import reverse
from django.utils.translation import gettext as _

from calculator.domain.plan import Plan
from calculator.models import Scenario
from calculator.planning.results import Inputs, describer
from calculator.web import figures
from calculator.web.dates import day_name
from calculator.web.wording import STATUSES

ANY_ID = str(UUID(int=0))


@dataclass(frozen=True, slots=True)
class ScenarioRow:
    id: str
    name: str
    note: str
    saved_on: str
    inputs: str
    status: str
    verdict: str
    remaining: str
    url: str
    edit_url: str
    delete_url: str


def scenario_rows(scenarios: QuerySet[Scenario], places: int, zone: tzinfo) -> list[ScenarioRow]:
    edit_url, delete_url = (reverse(name, args=[ANY_ID]) for name in ("edit-scenario", "delete-scenario"))
    calculator, left = reverse("calculator"), _("Left")
    verdicts, describe = {status: str(words) for status, words in STATUSES.items()}, describer()
    rows = []
    columns = "id name note saved_at budget spent per_release count"
    for key, name, note, saved_at, *numbers in scenarios.values_list(*columns.split()):
        pk, plan = str(key), Plan(*numbers)
        inputs, balance = Inputs.of(plan), plan.balance
        rows.append(
            ScenarioRow(
                id=pk,
                name=name,
                note=note,
                saved_on=day_name(saved_at.astimezone(zone)),
                inputs=describe(inputs),
                status=balance.status.value,
                verdict=verdicts[balance.status],
                remaining=f"{left} {figures.left(balance.remaining, places)}",
                url=f"{calculator}?{inputs.query}&scenario={pk}#result",
                edit_url=edit_url.replace(ANY_ID, pk),
                delete_url=delete_url.replace(ANY_ID, pk),
            )
        )
    return rows
