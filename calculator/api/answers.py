"""A ledger and its entries in JSON. docs/api.md is the reference."""

from datetime import date
from typing import Any

from django.utils import translation

from calculator.domain.notation import exact_text
from calculator.models import Ledger, LedgerEntry
from calculator.web.wording import name_of, nearly_full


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
    if ledger.size.is_nearly_full:
        answer["warnings"].append({"code": "nearly_full", "message": nearly_full(ledger.size)})
    return answer


def entries_json(ledger: Ledger, rows: list[LedgerEntry]) -> list[dict[str, Any]]:
    with translation.override(None):  # A first owner's name is data here, and so the same in every language.
        recorders = ledger.grants.filter(pk__in={row.recorded_by_id for row in rows if row.recorded_by_id})
        names: dict[int | None, str] = {grant.pk: name_of(grant) for grant in recorders}
    zone = ledger.zone
    return [
        {
            "id": row.number,
            "label": row.label,
            "epsilon": exact_text(row.epsilon),
            "count": str(row.count),
            "state": row.state,
            "date": _iso(row.date),
            "category": row.category,
            "note": row.note,
            "voidReason": row.void_reason,
            "overspent": row.overspent,
            "recordedAt": row.recorded_at.astimezone(zone).isoformat(timespec="seconds"),
            "recordedBy": names.get(row.recorded_by_id),
        }
        for row in rows
    ]


def _iso(day: date | None) -> str | None:
    return day.isoformat() if day else None
