"""Plans into a ledger: from a result, or by splitting what is left."""

from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.translation import gettext as _

from calculator.browser import cookies
from calculator.browser.access import grants_of, ledger_view, locked, own_view
from calculator.browser.middleware import Notice
from calculator.domain.ledger import Entry
from calculator.domain.refusals import Cause, Refusal
from calculator.forms.entries import AddPlanForm
from calculator.forms.plan import PARAMETERS
from calculator.forms.search import RangeForm
from calculator.forms.split import SplitForm
from calculator.models import Books, Grant, keys
from calculator.models.grant import Role
from calculator.presentation.ledgers import StandingResult, hint
from calculator.presentation.split import SplitResult
from calculator.views.pages import form_page, ledger_url, page, picked, posted, query
from calculator.views.submission import refusals_on, submit


@own_view
def add_plan(request: HttpRequest) -> HttpResponse:
    grants = {str(grant.ledger_id): grant for grant in grants_of(request) if grant.role >= Role.RECORD}
    plan = {
        "epsilon": request.GET.get("epsilonPerRelease", ""),
        "count": request.GET.get("plannedReleaseCount", ""),
    }
    for_new_ledger = query(picked(request, "epsilonBudget", "epsilonSpent") | plan)
    if not grants:
        return page(request, "ledgers/index.html", offered=for_new_ledger)

    sources = [
        pk
        for pk, grant in grants.items()
        if len(grants) == 1 or hint(grant.ledger) == request.GET.get("from")
    ]
    offered = sources[0] if sources else ""
    grant = grants.get(request.POST.get("ledger", offered)) or next(iter(grants.values()))
    form = AddPlanForm(
        posted(request), grant.ledger, initial={**plan, **picked(request, "date"), "ledger": offered}
    )
    form.offer([each.ledger for each in grants.values()])

    def change() -> Notice:
        with locked(request, grant, Role.RECORD):
            Books(grant).record([form.entry])
        return Notice(reverse("ledger", args=[grant.ledger_id]), _("Entry added."))

    back = reverse("calculator") + query(picked(request, *PARAMETERS, "from", "date"))
    return submit(request, form, change) or form_page(
        request, form, back, "ledgers/add-plan.html", offered=for_new_ledger
    )


@ledger_view(Role.RECORD)
def split(request: HttpRequest, grant: Grant, step: str = "preview") -> HttpResponse:
    ledger, places = grant.ledger, cookies.places(request)
    day = RangeForm(request.GET, ledger).value("date") or ledger.today
    form = SplitForm(posted(request), ledger, day, more_rows=step == "more rows" and request.method == "POST")

    def add() -> Notice:
        shares = form.shares()
        if _mark(shares) != form.cleaned_data["previewed"]:
            raise Refusal(Cause.SHARES_CHANGED)
        Books(grant).record(shares)
        return Notice(ledger_url(request, ledger), _("Planned entries added: %s.") % len(shares))

    is_complete = step != "more rows" and form.is_valid()
    if step == "add" and (done := submit(request, form, add)):
        return done
    preview = None
    if is_complete:
        with refusals_on(form, request):
            shares = form.shares()
            Books(grant).check(shares)
            preview, form.data["previewed"] = SplitResult.of(shares, places), _mark(shares)
    return page(
        request,
        "ledgers/split.html",
        ledger=ledger,
        result=StandingResult(ledger.standing(form.day if is_complete else day), places),
        form=form,
        errors=list(dict.fromkeys(form.error_summary)) if step != "more rows" else [],
        preview=preview,
    )


def _mark(shares: list[Entry]) -> str:
    return keys.digest(repr(shares))
