"""A ledger's history in sentences."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import date
from fractions import Fraction
from typing import Any

from django.utils.translation import gettext, ngettext_lazy
from django.utils.translation import gettext_lazy as _

from calculator.ledgers.context.budgets import budget_sentences, policy_text, stored_period
from calculator.models import HistoryEvent, Ledger
from calculator.models.history import Change
from calculator.web import figures
from calculator.web.dates import day_name, period_name, time_name
from calculator.web.figures import Figure
from calculator.web.wording import ACCESS, DETAIL_NAMES, grant_name, listed, located, names_in, sentences

_SENTENCES = {
    Change.OPENED: _("Opened the ledger. Budget: %(terms)s."),
    Change.DETAILS: _("Changed the details (%(fields)s)."),
    Change.OTHER_PERIODS: _("Corrected the ε spent in other periods: %(former)s → %(amount)s."),
    Change.CLOSED: _("Closed the ledger through %(through)s."),
    Change.REOPENED: _("Reopened dates that were closed through %(through)s."),
    Change.PLANNED: _("Planned no. %(number)s, %(entry)s."),
    Change.RELEASED: _("Released no. %(number)s, %(entry)s."),
    Change.IMPORTED: _("Imported a sheet."),
    Change.UPDATED: _("Updated the ledger from a sheet."),
    Change.EDITED: _("Edited no. %(number)s: %(was)s → %(entry)s."),
    Change.REMOVED: _("Removed plan no. %(number)s, %(entry)s."),
    Change.VOIDED: _("Voided no. %(number)s, %(entry)s."),
    Change.TAKEN_BACK: _("Took back the import that began at no. %(number)s, which freed an ε of %(total)s."),
    Change.GRANTED: _("Gave access: %(grant)s (%(access)s)."),
    Change.JOINED: _("Accepted the invitation, and now %(access)s."),
    Change.REVOKED: _("Access ended for %(grant)s."),
    Change.LEFT: _("Left the ledger."),
    Change.OFFERED: _("Offered the ledger to %(name)s."),
    Change.OFFER_ENDED: _("Called off the handover."),
    Change.ACCESS_CHANGED: _("Changed the access of %(name)s, who now %(access)s."),
    Change.RENAMED: _("Renamed %(former)s to %(name)s."),
    Change.RESCUE_OFFERED: _("The server’s operator made a link for a new owner."),
    Change.RESCUED: _("Became the owner through the operator’s link. The former owner’s access ended."),
    Change.RETURNED: _(
        "Regained ownership through the operator’s link. The browsers used before can no longer open the ledger."
    ),
    Change.HANDED_OVER: _("Took over as owner."),
}
_EDITED_IN_PLACE = _("Edited no. %(number)s, %(entry)s.")
_PLANNED_TOGETHER = _("Planned several entries, starting at no. %(number)s: %(rows)s.")
_RELEASED_TOGETHER = _("Recorded several releases, starting at no. %(number)s: %(rows)s.")
_ADDED_FROM_SHEET = ngettext_lazy(
    "This added %(entries)s entry (no. %(number)s), with an ε of %(total)s.",
    "This added %(entries)s entries, starting at no. %(number)s, with a total ε of %(total)s.",
    "entries",
)
RELEASES_VOIDED = ngettext_lazy(
    "%(releases)s release was voided.", "%(releases)s releases were voided.", "releases"
)
PLANS_REMOVED = ngettext_lazy("%(plans)s plan was removed.", "%(plans)s plans were removed.", "plans")
_TEXT_NAMES = {"category": _("Category"), "note": _("Note"), **DETAIL_NAMES}
# Each follows the sentence, where the change has that detail.
_REMARKS = [
    ("still_closed", _("The ledger stays closed through %(still_closed)s.")),
    ("changed", _("%(changed)s.")),
    ("holds_from", _("It applies from %(holds_from)s.")),
    ("released", _("Marked no. %(released)s as released.")),
    ("edited", _("Edited no. %(edited)s.")),
    ("removed", _("Removed no. %(removed)s.")),
    ("voided", _("Voided no. %(voided)s.")),
    ("releases", RELEASES_VOIDED),
    ("plans", PLANS_REMOVED),
    ("invited_as", _("The invitation was for %(invited_as)s.")),
    ("entries", _("This covers %(entries)s entries, with a total ε of %(total)s.")),
    ("file", _("The file was %(file)s.")),
    ("plan", _("It was part of plan no. %(plan)s.")),
    ("due", _("It was planned for %(due)s.")),
    ("overspent", _("Recorded as an overspend.")),
    ("carried", _("The ε spent in other periods was set to %(carried)s.")),
    ("reason", _("Reason: %(reason)s")),
]


@dataclass(frozen=True, slots=True)
class HistoryLine:
    event: HistoryEvent
    at: str
    by: str
    what: str
    left: Figure | None
    period: str  # In which that was left.


def history_lines(
    ledger: Ledger,
    events: Iterable[HistoryEvent],
    places: int,
    describe: Callable[[HistoryEvent, int], str] | None = None,
) -> Iterator[HistoryLine]:
    names, zone = names_in(ledger), ledger.zone
    describe = describe or sentences_of
    for event in events:
        left = None if event.left is None else figures.left(event.left, places)
        period = event.period
        yield HistoryLine(
            event=event,
            at=time_name(event.at, zone),
            by=names[event.by_id],
            what=describe(event, places),
            left=left,
            period=period_name(period) if period and left else "",
        )


def imports_to_take_back(events: Iterable[HistoryEvent]) -> set[int]:
    """The numbers of the lines that imported entries, less those that another of these lines took back."""
    imports, taken_back = set(), set()
    for event in events:
        if event.numbers_imported:
            imports.add(event.number)
        elif event.change == Change.TAKEN_BACK:
            taken_back.add(event.details["line"])
    return imports - taken_back


def sentences_of(event: HistoryEvent, places: int) -> str:
    """The change's own sentence, and a remark for each further detail that it has."""
    words = _words(event.details, places)
    if event.change == Change.BUDGET:
        parts = budget_sentences(event.details)
    else:
        parts = [_main_sentence(Change(event.change), words) % words]
    for name, remark in _REMARKS:
        if name not in event.details:
            continue
        if name == "entries" and event.change in (Change.IMPORTED, Change.UPDATED):
            parts.append(_ADDED_FROM_SHEET % words)
        else:
            parts.append(remark % words)
    return sentences(parts)


def _main_sentence(change: Change, words: Mapping[str, object]) -> str:
    if change is Change.EDITED and words["was"] == words["entry"]:
        return str(_EDITED_IN_PLACE)
    if change is Change.PLANNED and "rows" in words:
        return str(_PLANNED_TOGETHER)
    if change is Change.RELEASED and "rows" in words:
        return str(_RELEASED_TOGETHER)
    return str(_SENTENCES[change])


def _words(details: Mapping[str, Any], places: int) -> dict[str, object]:
    """The stored details, as they stand in a sentence."""
    words = {**details, "access": ACCESS[details.get("can_record", False)]}
    # Only someone who is or was the owner can be without a name.
    words.setdefault("former", _("Owner"))
    words.setdefault("name", _("Former owner"))
    if "epsilon" in details:
        words["entry"] = entry_text(details)
        if "was" in details:
            words["was"] = entry_text(details["was"])
    if "terms" in details:
        words["terms"] = policy_text(details["terms"])
    if "kind" in details:
        words["grant"] = grant_name(details["kind"], details.get("name", ""))
    for name in details.keys() & {"due", "through", "still_closed"}:
        words[name] = day_name(date.fromisoformat(details[name]))
    if "total" in details:
        words["total"] = figures.spent(Fraction(details["total"]), places)
    if "fields" in details:
        words["fields"] = listed(_detail(name, value) for name, value in details["fields"])
    if "changed" in details:
        words["changed"] = listed(_changed_text(name, *texts) for name, texts in details["changed"].items())
    if "rows" in details:
        words["rows"] = _rows(details)
    if "holds_from" in details:  # Stored up to release 0.3.0.
        words["holds_from"] = _first_period(details["holds_from"], details["terms"])
    return words


def _changed_text(name: str, old: str, new: str) -> str:
    return located(_TEXT_NAMES.get(name, name), f"{_quoted(old)} → {_quoted(new)}")


def _quoted(text: str) -> str:
    return gettext("“%s”") % text if text else gettext("(empty)")


def _rows(details: Mapping[str, Any]) -> str:
    """Only the first one's date is stored."""
    others = [
        {"label": label, "epsilon": epsilon, "count": count} for label, epsilon, count in details["rows"][1:]
    ]
    return listed(map(entry_text, [details, *others]))


def _first_period(holds_from: str, policy: Mapping[str, Any]) -> str:
    if holds_from == "start":
        return gettext("the first period")
    return period_name(stored_period(holds_from, policy))


def _detail(name: str, value: str) -> object:
    if not value:
        return DETAIL_NAMES[name]
    return located(DETAIL_NAMES[name], value)


def entry_text(details: Mapping[str, Any]) -> str:
    words = {"label": "", **details}
    if not details.get("date"):
        return gettext("“%(label)s” (%(epsilon)s × %(count)s)") % words
    words["date"] = day_name(date.fromisoformat(details["date"]))
    return gettext("“%(label)s” (%(epsilon)s × %(count)s, %(date)s)") % words
