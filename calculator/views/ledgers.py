"""Ledgers: the list, one ledger's page, and its details."""

from typing import Any
from uuid import UUID

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.http import urlencode
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from .. import cookies
from ..domain.notation import field_text
from ..forms.data import NewSecretForm
from ..forms.ledgers import BudgetForm, DetailsForm, EntryForm, NewLedgerForm
from ..forms.plan import next_plan_query
from ..models import Ledger, keys
from ..results import SHOWN_COLUMNS, balance_summary, entry_row, ledger_result
from ..sessions import claim_owner
from .changes import commit, ledger_form_page, refusals_on
from .ownership import owned, owned_or_404
from .pages import form_page, get_or_post, page, posted

ENTRIES_PER_PAGE = 50
CATEGORIES_ON_PAGE = 20
BUDGET_CHANGES_ON_PAGE = 5


@require_safe
def index(request: HttpRequest) -> HttpResponse:
    places, ledgers = cookies.places(request), owned(request, Ledger)
    rows = [{"ledger": ledger, **balance_summary(ledger.balance, places)} for ledger in ledgers]
    return page(request, "ledgers/index.html", rows=rows, owner=ledgers and ledgers[0].owner)


@get_or_post
def new(request: HttpRequest) -> HttpResponse:
    form = NewLedgerForm(posted(request), initial={"epsilonBudget": request.GET.get("epsilonBudget")})
    if form.is_valid():
        details = form.values
        details["budget"] = details.pop("epsilonBudget")
        with refusals_on(form, request):
            ledger = Ledger.open(claim_owner(request), form.key and keys.digest(form.key), **details)
            messages.success(request, _("Ledger created."))
            plan = urlencode(_offered_entry(request))
            return redirect(reverse("ledger", args=[ledger.pk]) + (f"?{plan}" if plan else ""))
    return form_page(
        request,
        form,
        form_id="new-ledger",
        title=_("New ledger"),
        button=_("Create the ledger"),
        back=reverse("ledgers"),
    )


@get_or_post
def show(request: HttpRequest, pk: UUID) -> HttpResponse:
    ledger = owned_or_404(request, Ledger, pk)
    form = EntryForm(posted(request), initial=_offered_entry(request))
    added = commit(
        request, ledger, form, lambda: ledger.record([form.entry], form.confirmed), _("Entry added.")
    )
    return added or ledger_page(request, ledger, form=form)


def ledger_page(request: HttpRequest, ledger: Ledger, **context: Any) -> HttpResponse:
    places = cookies.places(request)
    numbers, statement = ledger.statement()
    newest_first = range(len(numbers) - 1, -1, -1)
    current = Paginator(newest_first, ENTRIES_PER_PAGE).get_page(request.GET.get("page"))
    positions = {numbers[position]: position for position in current}
    return page(
        request,
        "ledgers/ledger.html",
        **ledger_result(statement, places, CATEGORIES_ON_PAGE),
        ledger=ledger,
        owner=ledger.owner,
        current=current,
        rows=[
            entry_row(row, statement.left_after(positions[row["number"]]), places)
            for row in ledger.entries.filter(number__in=positions).reverse().values(*SHOWN_COLUMNS)
        ],
        budget_changes=ledger.budget_changes.reverse()[:BUDGET_CHANGES_ON_PAGE],
        plan_query=next_plan_query(statement.balance),
        token_form=NewSecretForm(None, ledger.token_hash),
        link_form=NewSecretForm(None, ledger.link_hash),
        **context,
    )


@get_or_post
def edit(request: HttpRequest, pk: UUID) -> HttpResponse:
    ledger = owned_or_404(request, Ledger, pk)
    form = DetailsForm(posted(request), initial={name: getattr(ledger, name) for name in DetailsForm.DETAILS})
    saved = commit(request, ledger, form, lambda: ledger.update(**form.values), _("Details saved."))
    return saved or ledger_form_page(
        request, ledger, form, form_id="edit-ledger", title=_("Edit the details"), button=_("Save")
    )


@get_or_post
def change_budget(request: HttpRequest, pk: UUID) -> HttpResponse:
    ledger = owned_or_404(request, Ledger, pk)
    form = BudgetForm(posted(request), initial={"epsilonBudget": field_text(ledger.budget)})
    changed = commit(
        request, ledger, form, lambda: ledger.change_budget(*form.values.values()), _("Budget changed.")
    )
    return changed or ledger_form_page(
        request,
        ledger,
        form,
        form_id="change-budget",
        title=_("Change the budget"),
        intro=_("The change is recorded, and appears in the report."),
        button=_("Change the budget"),
    )


@get_or_post
def delete(request: HttpRequest, pk: UUID) -> HttpResponse:
    ledger = owned_or_404(request, Ledger, pk)
    if request.method != "POST":
        return page(request, "ledgers/delete.html", ledger=ledger)
    ledger.discard()
    messages.success(request, _("Deleted “%s”.") % ledger.name)
    return redirect("ledgers")


def _offered_entry(request: HttpRequest) -> dict[str, str]:
    """A plan brought from the calculator by someone who had no ledger yet."""
    return {name: request.GET[name] for name in ("epsilon", "count") if name in request.GET}
