"""Taking a mistaken import back, from its line in the history."""

from heapq import nsmallest

from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from calculator.domain.entries import total_of
from calculator.domain.notation import exact_text
from calculator.ledgers.context.entries import EntryRow, entry_rows
from calculator.ledgers.context.history import PLANS_REMOVED, RELEASES_VOIDED, HistoryLine, history_lines
from calculator.models import Grant
from calculator.models.writers.take_back import AddedEntries, TakeBackWriter
from calculator.web import cookies
from calculator.web.actions import LedgerActionForm
from calculator.web.fields import NameField
from calculator.web.pages import Gone, MessageRedirect, ledger_url, query
from calculator.web.wording import sentences

ENTRIES_LISTED = 100


class TakeBackForm(LedgerActionForm):
    form_id = "take-back-import"
    template = "ledgers/take-back.html"
    title = _("Take this import back?")
    button = _("Take the import back")
    is_dangerous = True
    shown_labels = {
        "releases": _("Releases to void"),
        "released": _("Released ε"),
        "plans": _("Plans to remove"),
        "planned": _("Planned ε"),
    }

    reason = NameField(label=_("Reason"))

    def __init__(self, request: HttpRequest, grant: Grant, number: int) -> None:
        line = grant.ledger.history.filter(number=number).first()
        if not line or not line.numbers_imported:
            message = _("This line of the history is not an import that added entries.")
            raise Gone(ledger_url(request, grant.ledger), message)
        self.added = AddedEntries.by(line)
        super().__init__(request, grant)

    @property
    def back(self) -> str:
        return reverse("history", args=[self.ledger.pk]) + query(self.in_view.params)

    @property
    def line(self) -> HistoryLine:
        return next(history_lines(self.ledger, [self.added.line], cookies.places(self.request)))

    @property
    def listed(self) -> list[EntryRow]:
        rows = self.ledger.entries.filter(number__in=nsmallest(ENTRIES_LISTED, self.added.entries))
        return list(entry_rows(self.ledger, rows, cookies.places(self.request)))

    @property
    def unlisted(self) -> int:
        return max(len(self.added.entries) - ENTRIES_LISTED, 0)

    def draft_subject(self) -> list[object]:
        return [self.ledger.pk, self.added.line.number]

    def shown_values(self) -> dict[str, str]:
        releases, plans = list(self.added.releases.values()), list(self.added.plans.values())
        return {
            "releases": str(len(releases)),
            "released": exact_text(total_of(releases)),
            "plans": str(len(plans)),
            "planned": exact_text(total_of(plans)),
        }

    def check_subject(self) -> None:
        if not self.added.entries:
            message = _(
                "Nothing of this import is left to take back. "
                "Its entries have been voided or removed, or were plans that have since been released."
            )
            raise Gone(self.back, message)

    def save(self) -> MessageRedirect:
        TakeBackWriter(self.grant).take_back(self.added, self.cleaned_data["reason"])
        parts = [gettext("The import was taken back.")]
        if self.added.releases:
            parts.append(RELEASES_VOIDED % {"releases": len(self.added.releases)})
        if self.added.plans:
            parts.append(PLANS_REMOVED % {"plans": len(self.added.plans)})
        return self.done(sentences(parts))
