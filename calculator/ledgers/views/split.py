"""Splitting what is left: the preview, and adding its shares as plans."""

from dataclasses import dataclass
from fractions import Fraction

from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from calculator.domain.entries import Entry
from calculator.domain.refusals import Cause, Refusal
from calculator.ledgers.context.summary import PeriodResult
from calculator.ledgers.forms.search import RangeForm
from calculator.ledgers.forms.split import SplitForm
from calculator.models import EntryWriter, Grant, keys
from calculator.models.grant import Role
from calculator.web import cookies, figures
from calculator.web.access import ledger_view
from calculator.web.figures import Figure
from calculator.web.middleware import MessageRedirect
from calculator.web.pages import ledger_url, page, posted
from calculator.web.submission import refusals_on, submit


@dataclass(frozen=True, slots=True)
class Share:
    entry: Entry
    each: Figure
    total: Figure
    percent: Figure


@dataclass(frozen=True, slots=True)
class SplitResult:
    shares: list[Share]
    total: Figure

    @classmethod
    def of(cls, entries: list[Entry], places: int) -> "SplitResult":
        total = sum((entry.cost for entry in entries), Fraction(0))
        shares = [
            Share(
                entry,
                each=figures.spent(entry.epsilon, places),
                total=figures.spent(entry.cost, places),
                percent=figures.percent(100 * entry.cost / total, places),
            )
            for entry in entries
        ]
        return cls(shares, figures.spent(total, places))


@ledger_view(Role.RECORD)
def split(request: HttpRequest, grant: Grant, step: str = "preview") -> HttpResponse:
    ledger, places = grant.ledger, cookies.places(request)
    day = RangeForm(request.GET, ledger).value("date") or ledger.today
    form = SplitForm(posted(request), ledger, day, more_rows=step == "more rows" and request.method == "POST")

    def add() -> MessageRedirect:
        shares = form.shares()
        if _mark(shares) != form.cleaned_data["previewed"]:
            raise Refusal(Cause.SHARES_CHANGED)
        EntryWriter(grant).record(shares)
        return MessageRedirect(ledger_url(request, ledger), _("Planned entries added: %s.") % len(shares))

    is_complete = step != "more rows" and form.is_valid()
    if step == "add" and (done := submit(request, form, add)):
        return done
    preview = None
    if is_complete:
        with refusals_on(form, request):
            shares = form.shares()
            EntryWriter(grant).check(shares)
            preview, form.data["previewed"] = SplitResult.of(shares, places), _mark(shares)
    return page(
        request,
        "ledgers/split.html",
        ledger=ledger,
        result=PeriodResult(ledger.balance_on(form.day if is_complete else day), places),
        form=form,
        errors=list(dict.fromkeys(form.error_summary)) if step != "more rows" else [],
        preview=preview,
    )


def _mark(shares: list[Entry]) -> str:
    return keys.digest(repr(shares))
