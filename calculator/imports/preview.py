"""An import's preview: its sheets, and what they would do to the ledger."""

from collections.abc import Iterator, Mapping

from django.utils.translation import gettext as _

from calculator.domain.entries import total_of
from calculator.domain.notation import exact_text
from calculator.imports.check import ImportCheck
from calculator.imports.controls import Control
from calculator.imports.reading.choices import Decision
from calculator.imports.reading.selection import RowSelection
from calculator.imports.sheet_preview import SheetPreview
from calculator.imports.update_preview import UpdatePreview
from calculator.imports.wording import ANSWERS, QUESTIONS, explain_flaw, options_for
from calculator.ledgers.context.summary import PeriodResult
from calculator.web import figures
from calculator.web.wording import located

_FOR_A_SHEET = Decision.TAKE, Decision.RELEASED, Decision.PLANNED, Decision.LEAVE


def sheet_controls(check: ImportCheck) -> list[Control]:
    if len(check.decisions) == 1 and all(check.decisions.values()) and check.taken:
        return []
    controls = []
    for at, decision in check.decisions.items():
        label = _("Sheet “%s”") % check.sheets[at].title[:60]
        controls.append(Control(f"sheet-{at}", label, options_for(_FOR_A_SHEET), decision))
    return controls


class Preview:
    def __init__(
        self, check: ImportCheck, selection: RowSelection, asked: Mapping[str, str], places: int
    ) -> None:
        assert check.outcome
        self.selection, self.outcome = selection, check.outcome
        self.sheets = [SheetPreview(sheet, asked, len(check.taken) > 1) for sheet in check.taken]
        self.update = UpdatePreview(check.outcome.update)
        self.result = self.outcome.afterwards and PeriodResult(self.outcome.afterwards, places)
        self.taken = figures.spent(total_of(selection.entries), places)
        self.undecided = sum(len(sheet.undecided) for sheet in self.sheets)
        shortfall = self.outcome.overspend.shortfall if self.outcome.overspend else 0
        self.shown_values = {"changes": self.update.summary, "overspend": exact_text(shortfall)}

    @property
    def place(self) -> str:
        """The page of rows that stays in view when the preview is updated."""
        sheet = next((sheet for sheet in self.sheets if sheet.earlier), self.sheets[0])
        return f"{sheet.prefix}{sheet.page[0].row.number}" if sheet.page else ""

    @property
    def questions(self) -> Iterator[Control]:
        """Those about the import as a whole."""
        yield from self.update.questions
        for each in self.outcome.questions:
            options = {name: ANSWERS[name] for name in each.options}
            yield Control(each.key, QUESTIONS[each.topic], options, each.answer)

    @property
    def errors(self) -> Iterator[tuple[str, str]]:
        """What stands in the way, each with the id of its control."""
        for sheet in self.sheets:
            for name, text in sheet.errors:
                yield name, located(sheet.title, text) if sheet.title else text
        for control in self.questions:
            if not control.current:
                yield control.name, str(control.label)
        if self.outcome.refusal:
            yield "", explain_flaw(self.outcome.refusal)
        elif self.selection.is_settled and not self.selection.entries:
            yield "", _("No row is taken, so there is nothing to import.")
