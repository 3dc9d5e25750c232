"""Budgets, and changes to them, in words: for the form, its message and the history."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from fractions import Fraction
from typing import Any

from django.utils.dates import MONTHS
from django.utils.translation import gettext

from calculator.domain.notation import field_text
from calculator.domain.periods import Cycle, Period
from calculator.domain.policy import BudgetPolicy
from calculator.web.dates import period_name
from calculator.web.wording import RENEWALS, listed


@dataclass(frozen=True, slots=True)
class BudgetRow:
    name: str
    old: str
    new: str

    @property
    def is_changed(self) -> bool:
        return self.old != self.new


def budget_rows(old: BudgetPolicy, new: BudgetPolicy) -> list[BudgetRow]:
    """Every budget of a ledger, as it is and as it will be."""
    rows = []
    for span in old.spans_beside(new):
        before, after = field_text(span.old), field_text(span.new)
        if not new.renews_as(old):
            before = listed([before, *_renewal(old.cycle, old.year_start_month)])
            after = listed([after, *_renewal(new.cycle, new.year_start_month)])
        rows.append(BudgetRow(_span_name(span.first, span.last), before, after))
    if old.lifetime_budget or new.lifetime_budget:
        before, after = _or_none(old.lifetime_budget), _or_none(new.lifetime_budget)
        rows.append(BudgetRow(gettext("Lifetime budget"), before, after))
    return rows


def budget_sentences(details: Mapping[str, Any]) -> list[str]:
    """For the stored details of a change: one sentence for each budget that it replaced."""
    sentences = []
    if "terms" in details:
        words = {"was": policy_text(details["was"]), "terms": policy_text(details["terms"])}
        sentences.append(gettext("Changed the budget: %(was)s → %(terms)s.") % words)
    if "lifetime" in details:
        sentences.append(_lifetime_sentence(*details["lifetime"]))
    for span in details.get("spans", []):
        first = stored_period(span["first"], details["calendar"]) if span["first"] else None
        last = stored_period(span["last"], details["calendar"]) if span["last"] else None
        words = span | {"periods": _span_name(first, last)}
        sentences.append(gettext("Changed the budget for %(periods)s: %(old)s → %(new)s.") % words)
    return sentences


def policy_text(stored: Mapping[str, Any]) -> str:
    cycle = Cycle(stored["renews"]) if "renews" in stored else None
    parts = [stored["budget"], *_renewal(cycle, stored.get("month", 1))]
    if "lifetime" in stored:
        parts.append(gettext("lifetime budget %s") % stored["lifetime"])
    return listed(parts)


def stored_period(first_day: str, calendar: Mapping[str, Any]) -> Period:
    return Period.around(date.fromisoformat(first_day), Cycle(calendar["renews"]), calendar["month"])


def _span_name(first: Period | None, last: Period | None) -> str:
    if first and first == last:
        return period_name(first)
    if first and last:
        return gettext("%(first)s to %(last)s") % {"first": period_name(first), "last": period_name(last)}
    if first:
        return gettext("%s and later") % period_name(first)
    if last:
        return gettext("%s and earlier") % period_name(last)
    return gettext("every period")


def _lifetime_sentence(old: str, new: str) -> str:
    if not old:
        return gettext("Set a lifetime budget of %s.") % new
    if not new:
        return gettext("Removed the lifetime budget of %s.") % old
    return gettext("Changed the lifetime budget: %(old)s → %(new)s.") % {"old": old, "new": new}


def _renewal(cycle: Cycle | None, year_start_month: int) -> list[object]:
    parts: list[object] = []
    if cycle:
        parts.append(RENEWALS[cycle])
    if year_start_month != 1:
        parts.append(gettext("the year starts in %s") % MONTHS[year_start_month])
    return parts


def _or_none(budget: Fraction | None) -> str:
    return field_text(budget) if budget else gettext("No limit")
