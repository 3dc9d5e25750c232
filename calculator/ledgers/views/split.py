"""Splitting what is left: the preview, and adding its shares as plans."""

from dataclasses import dataclass
from typing import Any

from django.http import HttpRequest, HttpResponse

from calculator.domain.entries import Entry, total_of
from calculator.ledgers.context.summary import PeriodResult
from calculator.ledgers.forms.split import SplitForm
from calculator.models import Grant
from calculator.models.grant import Role
from calculator.web import cookies, figures
from calculator.web.access import ledger_view
from calculator.web.figures import Figure
from calculator.web.pages import page
from calculator.web.submission import submit


@dataclass(frozen=True, slots=True)
class Share:
    entry: Entry
    each: Figure
    total: Figure
    percent: Figure


def _shares_of(entries: list[Entry], places: int) -> list[Share]:
    total = total_of(entries)
    return [
        Share(
            entry,
            each=figures.spent(entry.epsilon, places),
            total=figures.spent(entry.cost, places),
            percent=figures.percent(100 * entry.cost / total, places),
        )
        for entry in entries
    ]


@ledger_view(Role.RECORD)
def preview(request: HttpRequest, grant: Grant) -> HttpResponse:
    return _split_page(SplitForm(request, grant))


@ledger_view(Role.RECORD)
def more_rows(request: HttpRequest, grant: Grant) -> HttpResponse:
    return _split_page(SplitForm(request, grant), errors=[])


@ledger_view(Role.RECORD)
def add(request: HttpRequest, grant: Grant) -> HttpResponse:
    form = SplitForm(request, grant)
    return submit(form) or _split_page(form)


def _split_page(form: SplitForm, **context: Any) -> HttpResponse:
    places = cookies.places(form.request)
    form.is_valid()  # Works out the shares.
    form.is_up_to_date = True  # Whatever it showed before, the page now shows these.
    if form.shares:
        context["preview"] = _shares_of(form.shares, places)
    result = PeriodResult(form.ledger.balance_on(form.day), places)
    return page(form.request, "ledgers/split.html", form=form, ledger=form.ledger, result=result, **context)
