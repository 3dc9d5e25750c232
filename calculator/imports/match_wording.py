"""The words for how a sheet stands to its ledger."""

from collections.abc import Iterable, Mapping

from django.utils.translation import gettext, ngettext_lazy
from django.utils.translation import gettext_lazy as _

from calculator.domain.entries import Entry
from calculator.domain.notation import field_text
from calculator.domain.text import plain
from calculator.imports.balance import Discrepancy
from calculator.imports.matching import categories_agree
from calculator.imports.outcome import Missing, Purpose
from calculator.imports.update import Action, Finding, Match
from calculator.web.dates import day_name
from calculator.web.wording import STATE_NAMES, listed

PURPOSES = {
    Purpose.UPDATE: _("A newer version of an earlier sheet: update the entries imported from it"),
    Purpose.SEPARATE: _("A separate sheet: add the rows that are not in the ledger yet"),
    Purpose.ADD: _("New rows only: add them all, even those that match an entry"),
}
MISSING = {Missing.KEEP: _("Keep the plans"), Missing.REMOVE: _("Remove the plans")}
_FINDINGS = {
    Finding.UNCHANGED: _("It has been imported already."),
    Finding.PLAN_RELEASED: _("It releases a plan."),
    Finding.PLAN_CHANGED: _("It changes a plan."),
    Finding.PLAN_CALLED_OFF: _("It cancels a plan."),
    Finding.MAY_BE_THE_PLAN: _("It resembles a plan in the ledger, but has another ε or a distant date."),
    Finding.ENTRY_VOIDED: _("It matches an entry that was voided."),
}
ACTIONS = {
    Action.UPDATE: _("Change the plan to match the row"),
    Action.KEEP: _("Keep the entry, and add nothing"),
    Action.ADD: _("Add the row as another entry"),
}
_CORRECT = _("Void the release, and import this row instead")
_CHANGES = {
    "added": ngettext_lazy("%d entry added", "%d entries added"),
    "released": ngettext_lazy("%d plan released", "%d plans released"),
    "changed": ngettext_lazy("%d plan changed", "%d plans changed"),
    "removed": ngettext_lazy("%d plan removed", "%d plans removed"),
    "voided": ngettext_lazy("%d release voided", "%d releases voided"),
}


def finding_text(finding: Finding, matches: Iterable[Match]) -> str:
    """Of rows that share the finding."""
    if finding is not Finding.RELEASE_DIFFERS:
        return str(_FINDINGS[finding])
    names: list[str] = []
    for match in matches:
        assert match.held
        names += _differing_fields(match.row, match.held.entry)
    text = gettext("It resembles a release that is already recorded, but differs in: %(fields)s.")
    return text % {"fields": listed(dict.fromkeys(names))}


def _differing_fields(row: Entry, entry: Entry) -> list[str]:
    agrees = {
        _("Date"): row.date == entry.date,
        _("Label"): plain(row.label) == plain(entry.label),
        "ε": row.epsilon == entry.epsilon,
        _("Count"): row.count == entry.count,
        _("State"): row.state is entry.state,
        _("Category"): categories_agree(row, entry),
    }
    return [str(name) for name, is_same in agrees.items() if not is_same]


def actions_for(match: Match) -> dict[str, object]:
    options: dict[str, object] = {action: ACTIONS[action] for action in match.options}
    if match.finding is Finding.RELEASE_DIFFERS and Action.UPDATE in options:
        options[Action.UPDATE] = _CORRECT
    if match.finding is Finding.ENTRY_VOIDED:
        options[Action.KEEP] = _("Do not count the row")
    return options


def summary_of(counts: Mapping[str, int]) -> str:
    """As in "2 entries added, 1 plan released"."""
    return listed(_CHANGES[name] % count for name, count in counts.items())


def described(entry: Entry, number: int = 0) -> str:
    day = day_name(entry.date) if entry.date else gettext("No date")
    parts = [
        entry.label,
        entry.category,
        f"{field_text(entry.epsilon)} × {entry.count}",
        STATE_NAMES[entry.state],
        day,
    ]
    if number:
        parts.insert(0, gettext("No. %(number)s") % {"number": number})
    return " · ".join(str(part) for part in parts if part)


def explained(discrepancy: Discrepancy) -> str:
    entry, row = discrepancy.entry, discrepancy.row
    words = {"entry": entry and described(entry, discrepancy.number), "row": row and described(row)}
    if not row:
        return gettext("Only in the ledger: %(entry)s") % words
    if not entry:
        return gettext("Only in the sheet, because this plan was removed from the ledger: %(row)s") % words
    return gettext("The ledger has “%(entry)s”, but the sheet has “%(row)s”.") % words
