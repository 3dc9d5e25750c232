"""Plans into a ledger: from a result, or by splitting what is left."""

from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.translation import gettext as _

from .. import cookies
from ..domain.ledger import Entry, State, post
from ..domain.notation import exact_text, field_text
from ..domain.split import split
from ..forms.ledgers import PlanIntoLedgerForm
from ..forms.split import SplitForm
from ..models import Ledger, keys
from ..results import balance_summary
from .changes import commit, refusals_on
from .ownership import owned, owned_or_404
from .pages import error_summary, form_page, get_or_post, page, posted


@get_or_post
def add_plan(request: HttpRequest) -> HttpResponse:
    ledgers = {str(ledger.pk): ledger for ledger in owned(request, Ledger)}
    budget, spent = request.GET.get("epsilonBudget", ""), request.GET.get("epsilonSpent", "")
    plan = {
        "epsilon": request.GET.get("epsilonPerRelease", ""),
        "count": request.GET.get("plannedReleaseCount", ""),
    }
    if not ledgers:
        return page(request, "ledgers/index.html", plan=plan)
    # Result addresses get shared, so they name no ledger. Its figures show which one the plan started from.
    sources = [
        pk
        for pk, ledger in ledgers.items()
        if (field_text(ledger.budget), field_text(ledger.balance.total)) == (budget, spent)
        or len(ledgers) == 1
    ]
    form = PlanIntoLedgerForm(
        posted(request),
        {pk: ledger.name for pk, ledger in ledgers.items()},
        initial=plan | {"ledger": sources[0] if len(sources) == 1 else ""},
    )
    if form.is_valid():
        ledger = ledgers[form.cleaned_data["ledger"]]
        if added := commit(request, ledger, form, lambda: ledger.record([form.entry]), _("Entry added.")):
            return added
    return form_page(
        request,
        form,
        form_id="add-plan",
        title=_("Add this plan to a ledger"),
        intro=_("Only the planned releases are added. The ledger keeps its own budget and history."),
        button=_("Add as a planned entry"),
        back=f"{reverse('calculator')}?{request.GET.urlencode()}",
    )


@get_or_post
def split_budget(request: HttpRequest, pk: UUID) -> HttpResponse:
    """The preview's own form sends the shares back as fixed rows, so what is added is what was shown."""
    ledger, places = owned_or_404(request, Ledger, pk), cookies.places(request)
    form, shares = SplitForm(posted(request)), []
    if "more" not in request.POST and form.is_valid() and not form.row_errors:
        with refusals_on(form, request):
            shares = _shares(ledger, form)
            if "add" not in request.POST:
                post(ledger.balance, shares)  # Only to refuse an overspend already in the preview.
            elif added := commit(
                request, ledger, form, lambda: ledger.record(shares), _("Planned entries added.")
            ):
                return added
    errors = error_summary(form) + form.row_errors
    return page(
        request,
        "ledgers/split.html",
        **balance_summary(ledger.balance, places),
        ledger=ledger,
        form=form,
        errors=errors,
        shares=[] if errors else shares,
        total=exact_text(sum(share.cost for share in shares)),
        submission=keys.new_token(),
    )


def _shares(ledger: Ledger, form: SplitForm) -> list[Entry]:
    claims = [row.claim for row in form.filled_rows]
    epsilons = [claim.fixed for claim in claims if claim.fixed]
    if "add" not in form.data or len(epsilons) < len(claims):
        epsilons = split(form.cleaned_data["amount"] or ledger.balance.remaining, claims)
    return [
        Entry(row.cleaned_data["label"], epsilon, claim.count, State.PLANNED)
        for row, claim, epsilon in zip(form.filled_rows, claims, epsilons, strict=True)
    ]
