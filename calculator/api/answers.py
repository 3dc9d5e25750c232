"""A ledger and its entries in JSON. docs/api.md is the reference."""

from datetime import date, datetime
from fractions import Fraction
from typing import Any

from django.utils.translation import gettext as _

from calculator.domain import limits
from calculator.domain.entries import Entry, regroup
from calculator.domain.notation import exact_text
from calculator.domain.plan_finder import EARLY
from calculator.domain.totals import PeriodBalance
from calculator.models import EntryWriter, Grant, Ledger, LedgerEntry
from calculator.models.grant import Role
from calculator.web.wording import nearly_full


def ledger_json(ledger: Ledger, day: date | None) -> dict[str, Any]:
    standing = ledger.balance_on(day)
    return _figures(ledger, standing, is_low=standing.is_low)


def figures_after(writer: EntryWriter, numbers: list[int]) -> dict[str, Any]:
    """For the period of the last entry. A job that runs as planned is not warned again and again."""
    standing = writer.ledger.balance_on(writer.stored[numbers[-1]].date)
    answer = _figures(writer.ledger, standing, is_low=_has_lowered_a_low_budget(writer, standing))
    for number in numbers:
        day, planned_for = writer.stored[number].date, writer.planned_for.get(number)
        if day and planned_for and planned_for - day > EARLY:
            message = _(
                "The release dated %(date)s used the plan for %(planned)s. Check that the job has not run twice."
            )
            words = {"date": day, "planned": planned_for}
            answer["warnings"].append({"code": "early_release", "message": message % words})
            break
    return answer


def _has_lowered_a_low_budget(writer: EntryWriter, standing: PeriodBalance) -> bool:
    if not standing.is_low:
        return False
    policy = writer.ledger.policy
    in_period = in_all = Fraction(0)
    for days in writer.spending:
        for period, change in regroup(days, policy.period_of).items():
            in_all += change.total
            if period == standing.period:
                in_period += change.total
    lifetime = standing.lifetime_balance
    if lifetime and in_all > 0 and lifetime.percent >= limits.BUDGET_LOW_PERCENT:
        return True
    return in_period > 0 and standing.balance.percent >= limits.BUDGET_LOW_PERCENT


def _figures(ledger: Ledger, standing: PeriodBalance, *, is_low: bool) -> dict[str, Any]:
    answer: dict[str, Any] = {
        "status": standing.binding.status,
        "epsilonBudget": exact_text(standing.balance.budget),
        "releasedEpsilon": exact_text(standing.balance.spent),
        "plannedEpsilon": exact_text(standing.balance.planned),
        "remainingEpsilon": exact_text(standing.binding.remaining),
        "lifetimeEpsilon": exact_text(standing.lifetime.total),
        "lifetimeBudget": None,
        "periodStart": None,
        "periodEnd": None,
        "runsOutOn": _iso(ledger.runs_out_on()),
        "closedThrough": _iso(ledger.closed_through),
        "overduePlans": 0,
        "nextDue": None,
        "warnings": [],
    }
    if ledger.planned:
        plans, today = ledger.entries.plans(), ledger.today
        answer["overduePlans"] = plans.filter(sort_date__lt=today).count()
        answer["nextDue"] = _iso(plans.filter(sort_date__gte=today).values_list("date", flat=True).first())
    if standing.lifetime_budget:
        answer["lifetimeBudget"] = exact_text(standing.lifetime_budget)
    if standing.period:
        answer["periodStart"], answer["periodEnd"] = _iso(standing.period.start), _iso(standing.period.end)
    if is_low:
        message = _("%(percent)s percent or more of a budget is used. Remaining ε: %(remaining)s.")
        words = {"percent": limits.BUDGET_LOW_PERCENT, "remaining": answer["remainingEpsilon"]}
        answer["warnings"].append({"code": "budget_low", "message": message % words})
    if ledger.size.is_nearly_full:
        answer["warnings"].append({"code": "nearly_full", "message": nearly_full(ledger.size)})
    return answer


def entries_json(ledger: Ledger, rows: list[LedgerEntry]) -> list[dict[str, Any]]:
    recorders = ledger.grants.filter(pk__in={row.recorded_by_id for row in rows if row.recorded_by_id})
    names: dict[int | None, str] = {grant.pk: _name_as_data(grant) for grant in recorders}
    entries = []
    for row in rows:
        recorded_at = _time(row.recorded_at, ledger)
        planned_for = None if row.planned_for == date.max else row.planned_for
        entries.append(
            _entry_json(row.number, row.entry, planned_for, recorded_at, names.get(row.recorded_by_id))
        )
    return entries


def written_json(writer: EntryWriter, numbers: list[int]) -> list[dict[str, Any]]:
    """What the writer has just stored, without reading it again."""
    recorded_at, name = _time(writer.now, writer.ledger), _name_as_data(writer.by)
    return [
        _entry_json(number, writer.stored[number], writer.planned_for.get(number), recorded_at, name)
        for number in numbers
    ]


def _entry_json(
    number: int, entry: Entry, planned_for: date | None, recorded_at: str, recorded_by: str | None
) -> dict[str, Any]:
    return {
        "id": number,
        "label": entry.label,
        "epsilon": exact_text(entry.epsilon),
        "count": str(entry.count),
        "state": entry.state,
        "date": _iso(entry.date),
        "plannedFor": _iso(planned_for),
        "category": entry.category,
        "note": entry.note,
        "voidReason": entry.void_reason,
        "overspent": entry.overspent,
        "recordedAt": recorded_at,
        "recordedBy": recorded_by,
    }


def _name_as_data(grant: Grant) -> str:
    """The same in every language."""
    if grant.name:
        return grant.name
    return "Owner" if grant.role is Role.OWNER else "Former owner"


def _time(moment: datetime, ledger: Ledger) -> str:
    return moment.astimezone(ledger.zone).isoformat(timespec="seconds")


def _iso(day: date | None) -> str | None:
    return day.isoformat() if day else None
