"""The history that a report or a workbook on some dates holds. It tells nothing of other periods."""

from collections.abc import Iterator, Mapping
from datetime import date
from fractions import Fraction
from functools import cached_property
from typing import Any

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from calculator.domain.periods import Cycle, Period
from calculator.ledgers.context.budgets import policy_text, stored_period
from calculator.ledgers.context.history import HistoryLine, entry_text, history_lines, sentences_of
from calculator.models import HistoryEvent, Ledger
from calculator.models.history import OF_WHOLE_PERIODS, Change
from calculator.web import figures
from calculator.web.wording import sentences

LINES_AT_A_TIME = 1_000
# For a change of several entries, of which some lie in other periods.
_IN_PART = {
    Change.PLANNED: _("Added plans."),
    Change.RELEASED: _("Recorded releases."),
    Change.IMPORTED: _("Imported entries."),
    Change.UPDATED: _("Updated the ledger from a sheet."),
    Change.EDITED: _("Edited plans of a series."),
    Change.REMOVED: _("Removed plans."),
    Change.TAKEN_BACK: _("Took back an import."),
}


def history_between(
    ledger: Ledger, first: date | None, last: date | None, places: int
) -> Iterator[HistoryLine]:
    """Use this for any history by dates. A line's exact figure is `line.event.left`."""
    events = HistoryEvent.between(ledger, first, last).iterator(LINES_AT_A_TIME)
    if not ledger.renews or not (first or last):
        return history_lines(ledger, events, places)
    periods = _Periods(ledger, first, last)
    shown = map(periods.with_own_figure, filter(periods.is_touched_by, events))
    return history_lines(ledger, shown, places, periods.sentences_of)


class _Periods:
    """The whole periods in which some dates lie, and what may be said of each change in them."""

    def __init__(self, ledger: Ledger, first: date | None, last: date | None) -> None:
        self.ledger = ledger
        self.first = self._period_of(first).start if first else date.min
        self.last = self._period_of(last).end if last else date.max

    def is_touched_by(self, event: HistoryEvent) -> bool:
        """The index knows only a change's first date and its last, and there may be gaps between them."""
        if event.change == Change.OTHER_PERIODS:
            return False
        if "spans" in event.details and "terms" not in event.details:
            return bool(self._own_spans(event.details))
        if event.left_by_period and event.change not in OF_WHOLE_PERIODS and self._renews_as_in(event):
            return any(map(self._holds, event.left_by_period))
        return True

    def with_own_figure(self, event: HistoryEvent) -> HistoryEvent:
        """Changes only this copy of the line, which is never saved."""
        if not self._renews_as_in(event):
            event.left = None
        elif event.left_by_period is not None:
            event.date, event.left = self._stored_figure(event, event.left_by_period)
        elif not self._holds(str(event.date)) or event.number >= self._first_with_lifetime_budget:
            event.left = None  # It is another period's, or may be the lifetime's.
        return event

    def sentences_of(self, event: HistoryEvent, places: int) -> str:
        if event.change in OF_WHOLE_PERIODS:
            return self._setting_sentences(event, places)
        if self._holds(str(event.earliest)) and self._holds(str(event.latest)):
            return _sentences_with(event, _without(event.details, "carried"), places)
        if event.change in (Change.EDITED, Change.RELEASED) and "entries" not in event.details:
            return self._crossing_sentences(event, places)
        return self._partial_sentences(event, places)

    def _setting_sentences(self, event: HistoryEvent, places: int) -> str:
        details = _without(event.details, "lifetime", "carried")
        if "terms" in details:
            details["terms"] = _without(details["terms"], "lifetime")
        if event.change == Change.BUDGET and "terms" in details:  # The former budget may be another period's.
            sentence = gettext("Set the budget: %s.") % policy_text(details["terms"])
            return sentences([sentence, _reason(details)])
        if "spans" in details:
            details["spans"] = self._own_spans(details)
        return _sentences_with(event, details, places)

    def _crossing_sentences(self, event: HistoryEvent, places: int) -> str:
        """For one plan that was moved to another period, or released in one."""
        details = event.details
        has_come_here = self._holds(details.get("date", ""))
        if event.change == Change.RELEASED and has_come_here:
            return _sentences_with(event, _without(details, "due"), places)
        if event.change == Change.RELEASED:
            sentence = gettext("A release of plan no. %s was recorded in another period.")
            return sentences([sentence % details.get("plan", details["number"]), self._effect(event, places)])
        if has_come_here:
            sentence = gettext("Moved plan no. %(number)s here from another period: %(entry)s.")
            entry = entry_text(details)
        else:
            sentence = gettext("Moved plan no. %(number)s to another period: %(entry)s.")
            entry = entry_text(details["was"])
        return sentence % {"number": details["number"], "entry": entry}

    def _partial_sentences(self, event: HistoryEvent, places: int) -> str:
        sentence = str(_IN_PART[Change(event.change)])
        if "repeats" in event.details:  # Every occurrence has this label and cost.
            sentence = gettext("Planned the series %s.") % entry_text(_without(event.details, "date"))
        return sentences([sentence, self._effect(event, places), _reason(event.details)])

    def _effect(self, event: HistoryEvent, places: int) -> str:
        if not event.spending_by_period or not self._renews_as_in(event):
            return gettext("How much of it falls in these dates was not stored.")
        released = planned = Fraction(0)
        for start, amounts in event.spending_by_period.items():
            if self._holds(start):
                released += Fraction(amounts[0])
                planned += Fraction(amounts[1])
        words = {"released": _signed(released, places), "planned": _signed(planned, places)}
        sentence = gettext(
            "In the periods of this report, released ε changed by %(released)s and planned ε by %(planned)s."
        )
        return sentence % words

    def _stored_figure(
        self, event: HistoryEvent, left_by_period: Mapping[str, str]
    ) -> tuple[date | None, Fraction | None]:
        """Of the line's main period if that is one of these, and else of the first that it touched."""
        start = str(self._period_of(event.date).start) if event.date else ""
        if start not in left_by_period or not self._holds(start):
            start = min(filter(self._holds, left_by_period), default="")
        if start:
            return date.fromisoformat(start), Fraction(left_by_period[start])

        # None of these periods had an entry yet, so its whole budget was left.
        day = self.first if self.first > date.min else self.last
        if "terms" in event.details:
            return day, Fraction(event.details["terms"]["budget"])
        if "spans" in event.details:
            span = self._own_spans(event.details)[0]
            return date.fromisoformat(span["first"] or span["last"]), Fraction(span["new"])
        return None, None

    def _own_spans(self, details: Mapping[str, Any]) -> list[dict[str, str]]:
        """Those of a budget change that reach into these periods, cut to them."""
        spans = []
        for span in details["spans"]:
            first = date.fromisoformat(span["first"]) if span["first"] else date.min
            last = stored_period(span["last"], details["calendar"]).end if span["last"] else date.max
            first, last = max(first, self.first), min(last, self.last)
            if first <= last:
                spans.append(span | {"first": _unless_open(first), "last": _unless_open(last)})
        return spans

    @cached_property
    def _first_with_lifetime_budget(self) -> int:
        """The number of the first line that names one. Up to release 0.3.0, its remainder took a period's place."""
        lines = self.ledger.history.order_by().values_list("number", "details")
        numbers = [self.ledger.history_lines + 1]
        for number, details in [*lines.filter(number=1), *lines.filter(change=Change.BUDGET)]:
            if "lifetime" in details or "lifetime" in details.get("terms", {}):
                numbers.append(number)
        return min(numbers)

    def _holds(self, day: str) -> bool:
        return str(self.first) <= day <= str(self.last)

    def _renews_as_in(self, event: HistoryEvent) -> bool:
        return (event.renews, event.year_start_month) == (self.ledger.renews, self.ledger.year_start_month)

    def _period_of(self, day: date) -> Period:
        return Period.around(day, Cycle(str(self.ledger.renews)), self.ledger.year_start_month)


def _sentences_with(event: HistoryEvent, details: dict[str, Any], places: int) -> str:
    event.details = details  # In this copy only.
    return sentences_of(event, places)


def _without(details: Mapping[str, Any], *names: str) -> dict[str, Any]:
    return {name: value for name, value in details.items() if name not in names}


def _reason(details: Mapping[str, Any]) -> str:
    if "reason" not in details:
        return ""
    return gettext("Reason: %(reason)s") % details


def _signed(change: Fraction, places: int) -> str:
    if not change:
        return "0"
    sign = "+" if change > 0 else "−"
    return f"{sign}{figures.spent(abs(change), places)}"


def _unless_open(day: date) -> str:
    return "" if day in (date.min, date.max) else str(day)
