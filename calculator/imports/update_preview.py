"""The part of the preview that sets each row beside the entry that it matches."""

from collections import defaultdict
from collections.abc import Iterator

from django.utils.translation import gettext, ngettext
from django.utils.translation import gettext_lazy as _

from calculator.domain.entries import Entry, State
from calculator.domain.notation import field_text
from calculator.imports.controls import Control
from calculator.imports.update import ADD, HELD, MISSING, REMOVE, UPDATE, Action, Difference, Match, Update
from calculator.models import keys
from calculator.web.dates import day_name
from calculator.web.wording import STATE_NAMES

LISTED = 200
MODES = {
    UPDATE: _("A newer version of what the ledger holds: update those entries"),
    ADD: _("Only more rows: add every one as a new entry"),
}
DIFFERENCES = {
    Difference.NONE: _("The same as its entry."),
    Difference.PLAN_RELEASED: _("A plan that is now released."),
    Difference.PLAN_CHANGED: _("A plan that has changed."),
    Difference.PLAN_CALLED_OFF: _("A plan that is called off, and is to be removed."),
    Difference.RELEASE_DIFFERS: _("Differs from a release that is already recorded."),
    Difference.ENTRY_VOIDED: _(
        "Its entry was voided, and does not count. If it was published after all, add it."
    ),
}
ACTIONS = {
    Action.UPDATE: _("Update the entry"),
    Action.KEEP: _("Keep the entry as it is"),
    Action.ADD: _("Add the row as another entry"),
}
CORRECT = _("Void the entry, and take the row in its place")


class UpdatePreview:
    def __init__(self, update: Update) -> None:
        self.update = update
        self.by_difference: defaultdict[Difference, list[Match]] = defaultdict(list)
        for match in update.matches:
            self.by_difference[match.difference].append(match)

    @property
    def questions(self) -> Iterator[Control]:
        """Whether the sheet is an update; then one for each way in which rows differ."""
        update = self.update
        if update.matched:
            label = gettext("Rows that match entries of the ledger: %s. What is this sheet?") % update.matched
            yield Control(HELD, label, MODES, update.mode)
        for difference, matches in self.by_difference.items():
            if difference is not Difference.NONE:
                count = ngettext("(%s row)", "(%s rows)", len(matches)) % len(matches)
                label = f"{DIFFERENCES[difference]} {count}"
                yield _control(f"matches-{difference}", label, matches)
        if self.missing_plans:
            label = (
                gettext("Plans that the sheet no longer has: %s. What becomes of them?") % self.missing_plans
            )
            options = {"keep": _("They stay"), REMOVE: _("Remove them")}
            yield Control(MISSING, label, options, REMOVE if update.removes_missing else "keep")

    @property
    def missing_plans(self) -> int:
        return sum(held.entry.state is State.PLANNED for held in self.update.missing)

    @property
    def unchanged(self) -> int:
        return len(self.by_difference.get(Difference.NONE, []))

    @property
    def rows(self) -> Iterator[dict[str, object]]:
        """Those that await an answer first, and those that change nothing last."""
        matches = sorted(
            self.update.matches, key=lambda match: (bool(match.action), match.difference is Difference.NONE)
        )
        for match in matches[:LISTED]:
            yield {
                "control": _control(
                    f"match-{match.place}", gettext("Row %(number)s") % {"number": match.place}, [match]
                ),
                "row": _described(match.row),
                "number": str(match.held.number),
                "entry": _described(match.held.entry),
                "difference": DIFFERENCES[match.difference],
            }

    @property
    def unlisted(self) -> int:
        return max(len(self.update.matches) - LISTED, 0)

    @property
    def missing(self) -> list[str]:
        """Plans first, as only those can be removed."""
        held = sorted(self.update.missing, key=lambda each: each.entry.state is not State.PLANNED)
        return [f"{each.number}. {_described(each.entry)}" for each in held[:LISTED]]

    @property
    def summary(self) -> str:
        """What confirming does, in the same words in every language. It changes whenever that does."""
        changes = self.update.changes
        counts = f"+{len(changes.added)} ~{len(changes.replaced)} −{len(changes.removed)}"
        return f"{counts} ({keys.digest(repr(changes.replaced), repr(changes.removed))[:8]})"


def _control(name: str, label: object, matches: list[Match]) -> Control:
    """Rows that were decided singly, and differently, have no option selected."""
    options = {action: ACTIONS[action] for action in max((match.options for match in matches), key=len)}
    if matches[0].difference is Difference.RELEASE_DIFFERS and Action.UPDATE in options:
        options[Action.UPDATE] = CORRECT
    actions = {match.action for match in matches}
    if None in actions:
        return Control(name, label, options, None)
    return Control(name, label, options, actions.pop() if len(actions) == 1 else "mixed")


def _described(entry: Entry) -> str:
    day = day_name(entry.date) if entry.date else gettext("No date")
    return f"{entry.label} · {field_text(entry.epsilon)} × {entry.count} · {STATE_NAMES[entry.state]} · {day}"
