"""A ledger and its entries in JSON. docs/api.md is the reference."""

from datetime import date, datetime
from typing import Any

from django.utils.translation import gettext as _

from calculator.domain import limits
from calculator.domain.entries import Entry
from calculator.domain.notation import exact_text
from calculator.models import EntryWriter, Grant, Ledger, LedgerEntry
from calculator.web.wording import nearly_full


def ledger_json(ledger: Ledger, day: date | None) -> dict[str, Any]:
    standing = ledger.balance_on(day)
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
        "warnings": [],
    }
    if standing.lifetime_budget:
        answer["lifetimeBudget"] = exact_text(standing.lifetime_budget)
    if standing.period:
        answer["periodStart"], answer["periodEnd"] = _iso(standing.period.start), _iso(standing.period.end)
    if standing.is_low:
        message = _("%(percent)s percent or more of a budget is used. Remaining ε: %(remaining)s.")
        words = {"percent": limits.BUDGET_LOW_PERCENT, "remaining": answer["remainingEpsilon"]}
        answer["warnings"].append({"code": "budget_low", "message": message % words})
    if ledger.size.is_nearly_full:
        answer["warnings"].append({"code": "nearly_full", "message": nearly_full(ledger.size)})
    return answer


def entries_json(ledger: Ledger, rows: list[LedgerEntry]) -> list[dict[str, Any]]:
    recorders = ledger.grants.filter(pk__in={row.recorded_by_id for row in rows if row.recorded_by_id})
    names: dict[int | None, str] = {grant.pk: _name_as_data(grant) for grant in recorders}
    return [
        _entry_json(row.number, row.entry, _time(row.recorded_at, ledger), names.get(row.recorded_by_id))
        for row in rows
    ]


def written_json(writer: EntryWriter, numbers: list[int]) -> list[dict[str, Any]]:
    """What the writer has just stored, without reading it again."""
    recorded_at, name = _time(writer.now, writer.ledger), _name_as_data(writer.by)
    return [_entry_json(number, writer.stored[number], recorded_at, name) for number in numbers]


def _entry_json(number: int, entry: Entry, recorded_at: str, recorded_by: str | None) -> dict[str, Any]:
    return {
        "id": number,
        "label": entry.label,
        "epsilon": exact_text(entry.epsilon),
        "count": str(entry.count),
        "state": entry.state,
        "date": _iso(entry.date),
        "category": entry.category,
        "note": entry.note,
        "voidReason": entry.void_reason,
        "overspent": entry.overspent,
        "recordedAt": recorded_at,
        "recordedBy": recorded_by,
    }


def _name_as_data(grant: Grant) -> str:
    return grant.name or "Owner"  # The same in every language.


def _time(moment: datetime, ledger: Ledger) -> str:
    return moment.astimezone(ledger.zone).isoformat(timespec="seconds")


def _iso(day: date | None) -> str | None:
    return day.isoformat() if day else None
