"""An import's preview: its questions, its sheets, and the balance."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from calculator.domain.entries import State
from calculator.domain.notation import exact_text
from calculator.imports.balance import Discrepancy
from calculator.imports.controls import Control
from calculator.imports.match_wording import (
    ACTIONS,
    MISSING,
    PURPOSES,
    actions_for,
    described,
    explained,
    finding_text,
    summary_of,
)
from calculator.imports.outcome import ImportOutcome, Purpose
from calculator.imports.reading.choices import Decision
from calculator.imports.sheet_preview import SheetPreview
from calculator.imports.update import KEEP_OR_ADD
from calculator.imports.wording import QUESTIONS, answers_to, explain_flaw, options_for
from calculator.ledgers.context.summary import PeriodResult
from calculator.models import keys
from calculator.web import figures
from calculator.web.dates import day_name
from calculator.web.figures import Figure
from calculator.web.wording import limit_name, listed, located, sentences

ASKED_SINGLY = MISSING_NAMED = 5
_FOR_A_SHEET = Decision.TAKE, Decision.RELEASED, Decision.PLANNED, Decision.LEAVE
_EARLIER_CHOICES = {"use": _("Use them again"), "forget": _("Forget them, and choose again")}


@dataclass(frozen=True, slots=True)
class BalanceLine:
    name: object
    released: Figure
    planned: Figure


class Preview:
    def __init__(self, outcome: ImportOutcome, asked: Mapping[str, str], places: int) -> None:
        self.outcome, self.file, self.places = outcome, outcome.file, places
        self.sheets = [
            SheetPreview(sheet, outcome.update, asked, len(self.file.taken) > 1) for sheet in self.file.taken
        ]
        self.result = outcome.afterwards and PeriodResult(outcome.afterwards, places)

    @property
    def place(self) -> str:
        """The page of rows that stays in view when the preview is updated."""
        for sheet in self.sheets:
            if sheet.earlier:
                return f"{sheet.prefix}{sheet.page[0].row.number}"
        return ""

    @property
    def is_of_an_exported_workbook(self) -> bool:
        return any(sheet.is_annex for sheet in self.file.sheets)

    # Choices

    @cached_property
    def choices(self) -> list[Control]:
        """All but the columns' meanings and the single rows."""
        controls = list(self._sheet_controls())
        for sheet in self.sheets:
            controls += sheet.choices
        return [*controls, *self._update_controls()]

    @property
    def questions(self) -> list[Control]:
        return [control for control in self.choices if not control.current]

    @property
    def other_choices(self) -> list[Control]:
        return [control for control in self.choices if control.current]

    @property
    def errors(self) -> Iterator[tuple[str, str]]:
        """What stands in the way, each with the id of its control."""
        for sheet in self.sheets:
            yield from sheet.errors
        for control in self.questions:
            yield control.name, str(control.label)
        if self.outcome.refusal:
            yield "", explain_flaw(self.outcome.refusal)
        elif self.file.is_settled and not self.file.rows and not self.file.other_periods:
            yield "", gettext("Every row is left out, so there is nothing to import.")

    def _sheet_controls(self) -> Iterator[Control]:
        if len(self.file.decisions) == 1 and self.file.taken:
            return
        for at, decision in self.file.decisions.items():
            label = gettext("How should the sheet “%s” be imported?") % self.file.sheets[at].title[:60]
            yield Control(f"sheet-{at}", label, options_for(_FOR_A_SHEET), decision)

    def _update_controls(self) -> Iterator[Control]:
        outcome, update = self.outcome, self.outcome.update
        if self.file.similar:
            label = gettext("Choices remembered from “%s”") % self.earlier_name
            forgets = outcome.answers.get("earlier") == "forget"
            yield Control("earlier", label, _EARLIER_CHOICES, "forget" if forgets else "use")
        if update.matches or outcome.purpose:
            yield self._about_purpose()
        if outcome.asks_purpose or not self.file.is_settled:  # The other questions depend on those.
            return

        yield from self._about_doubtful_matches()
        if update.missing_plans:
            yield self._about_missing_plans()
        for question in outcome.questions:
            yield Control(question.key, QUESTIONS[question.topic], answers_to(question), question.answer)

    def _about_purpose(self) -> Control:
        label = _("What is this sheet?")
        if self.outcome.asks_purpose:
            hint = gettext("It has the same columns as “%s”, and similar rows.") % self.earlier_name
            return Control("held", label, PURPOSES, None, hint)
        return Control("held", label, PURPOSES, self.outcome.purpose or Purpose.UPDATE)

    def _about_missing_plans(self) -> Control:
        plans = self.outcome.update.missing_plans
        label = gettext(
            "Some plans that were imported earlier are no longer in the sheet. Should the ledger keep them?"
        )
        hint = listed(described(held.entry) for held in plans[:MISSING_NAMED])
        if len(plans) > MISSING_NAMED:
            hint = gettext("%(some)s, and others (%(count)s plans in all).") % {
                "some": hint,
                "count": len(plans),
            }
        return Control("missing", label, MISSING, self.outcome.missing, hint)

    def _about_doubtful_matches(self) -> Iterator[Control]:
        """A few are asked one by one. Many are asked together, and can still be decided singly in the table."""
        matches = self.outcome.update.matches
        waiting = {place: match for place, match in matches.items() if not match.action}
        if len(waiting) <= ASKED_SINGLY:
            for place, match in waiting.items():
                assert match.held
                text = finding_text(match.finding, [match])
                label = located(gettext("Row %(number)s") % {"number": place}, text)
                hint = explained(Discrepancy(match.held.number, match.held.entry, match.row))
                yield Control(f"match-{place}", label, actions_for(match), None, hint)
            return

        options = {action: ACTIONS[action] for action in KEEP_OR_ADD}
        hint = gettext(
            "Choose for all of these rows here, or for each one in the table below. The table also lets you correct an entry to match its row."
        )
        for finding in dict.fromkeys(match.finding for match in waiting.values()):
            alike = [match for match in waiting.values() if match.finding is finding]
            label = located(gettext("%s rows") % len(alike), finding_text(finding, alike))
            yield Control(f"matches-{finding}", label, options, None, hint)

    @property
    def earlier_name(self) -> str:
        return (self.file.similar and self.file.similar.file_name) or gettext("the cells pasted earlier")

    # The balance

    @cached_property
    def counts(self) -> dict[str, int]:
        """What the import will do."""
        changes = self.outcome.changes
        states = Counter(new.state for _old, new in changes.replaced.values())
        counts = {
            "added": len(changes.added),
            "released": states[State.RELEASED],
            "changed": states[State.PLANNED],
            "removed": len(changes.removed),
            "voided": states[State.VOIDED],
        }
        return {name: count for name, count in counts.items() if count}

    @cached_property
    def overruled(self) -> int:
        """How many rows count otherwise than the sheet has them, by the user's choice."""
        count = 0
        for sheet in self.file.taken:
            selection = sheet.selection
            for line in selection.lines:
                if line.total or line.row.number not in selection.decided_by_user:
                    continue
                if not line.entry or selection.by_row.get(line.row.number) != line.entry:
                    count += 1
        return count

    @property
    def verdict(self) -> str:
        """Whether the ledger will match the sheet, and what was compared."""
        balance = self.outcome.balance
        assert balance
        if balance.is_equal:
            parts = [gettext("The ledger will match the sheet.")]
        else:
            parts = [gettext("The ledger will differ from the sheet.")]
        if balance.span:
            first, last = map(day_name, balance.span)
            text = gettext("Only the dates from %(first)s to %(last)s are compared.")
            parts.append(text % {"first": first, "last": last})
        if self.overruled:
            text = gettext("Rows that you left out, or whose state you changed: %(number)s.")
            parts.append(text % {"number": self.overruled})
        return sentences(parts)

    @property
    def summary(self) -> str:
        return summary_of(self.counts)

    @property
    def balance_lines(self) -> list[BalanceLine]:
        balance = self.outcome.balance
        if not balance:
            return []
        sums = {_("The sheet"): balance.of_sheet, _("The ledger afterwards"): balance.of_ledger}
        if not balance.is_equal:
            sums[_("Difference")] = balance.difference
        return [
            BalanceLine(
                name, figures.spent(each.released, self.places), figures.spent(each.planned, self.places)
            )
            for name, each in sums.items()
        ]

    @property
    def discrepancies(self) -> list[str]:
        balance = self.outcome.balance
        return [explained(each) for each in balance.discrepancies] if balance else []

    @property
    def over(self) -> list[str]:
        texts = []
        for scope, balance in self.outcome.over:
            words = {
                "limit": limit_name(scope, self.outcome.grant.ledger.policy),
                "by": figures.spent(-balance.remaining, self.places),
            }
            texts.append(gettext("The entries would exceed %(limit)s by %(by)s.") % words)
        return texts

    @property
    def shown_values(self) -> dict[str, str]:
        """What the user accepts by confirming, the same in every language."""
        outcome, changes = self.outcome, self.outcome.changes
        values = {name: str(count) for name, count in self.counts.items()}
        values["over"] = "\n".join(
            f"{scope.start if scope else ''} {exact_text(-balance.remaining)}"
            for scope, balance in outcome.over
        )
        if outcome.balance:
            difference = outcome.balance.difference
            values["difference"] = f"{exact_text(difference.released)} / {exact_text(difference.planned)}"
        values["entries"] = keys.digest(repr(changes.replaced), repr(changes.removed))[:8]
        return values
