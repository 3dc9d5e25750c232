"""Upload, preview and confirm."""

from collections.abc import Sequence
from uuid import UUID

from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.urls import reverse
from django.utils.translation import gettext as _

from calculator.imports.formats.sheets import Unreadable
from calculator.imports.forms import ConfirmForm, UploadForm, answers_in, changed
from calculator.imports.outcome import outcome_of
from calculator.imports.preview import Preview
from calculator.imports.reading.choices import Answers
from calculator.imports.taking import TakenSheet
from calculator.imports.wording import explain_flaw
from calculator.models import Grant, Upload
from calculator.models.grant import Role
from calculator.web import cookies
from calculator.web.access import ledger_view, locked
from calculator.web.in_view import PeriodInView
from calculator.web.pages import MessageRedirect, page, query
from calculator.web.submission import submit


@ledger_view(Role.RECORD, lock=False)
def upload(request: HttpRequest, grant: Grant) -> HttpResponse:
    ledger, in_view = grant.ledger, _in_view(request, grant)
    form = UploadForm(ledger, request.POST, request.FILES) if request.method == "POST" else UploadForm(ledger)
    if not form.is_valid():
        back = reverse("ledger", args=[ledger.pk]) + query(in_view)
        return page(request, "imports/upload.html", form=form, back=back)
    with locked(request, grant, Role.RECORD):
        form.upload.keep(ledger)
    return HttpResponseRedirect(
        reverse("import-preview", args=[ledger.pk, form.upload.pk]) + query(in_view | form.answers)
    )


@ledger_view(Role.RECORD, lock=False)
def preview(request: HttpRequest, grant: Grant, upload: UUID) -> HttpResponse:
    uploads = grant.ledger.uploads.filter(pk=upload).exclude(Upload.is_stale()).defer("data")
    answers, in_view = answers_in(request.GET), _in_view(request, grant)
    start_again = reverse("import", args=[grant.ledger_id]) + query(in_view)
    if not (file := uploads.first()):
        return MessageRedirect(
            start_again, _("That upload is no longer kept. If you have not imported it yet, upload it again.")
        )
    try:  # Before any lock is taken, as this may be slow.
        seen = None if file.is_imported() else outcome_of(file, grant, answers).file
    except Unreadable as error:  # In the encoding or with the separator that was chosen.
        return MessageRedirect(request.path + query(in_view) if answers else start_again, explain_flaw(error))
    if not seen or request.method != "POST":
        return _confirm(request, grant, file, answers)

    new = changed(answers, request.POST, seen.taken)
    address = request.path + query(in_view | new | _rows_in_view(request, seen.taken))
    if "from" in request.POST:
        return HttpResponseRedirect(address)
    if new != answers:
        return MessageRedirect(
            address,
            _(
                "Nothing was imported, because you changed a choice. Check the updated preview, and confirm again."
            ),
        )
    with locked(request, grant, Role.RECORD):
        return _confirm(request, grant, file, answers)


def _in_view(request: HttpRequest, grant: Grant) -> dict[str, str]:
    return PeriodInView(grant.ledger, request.GET).params


def _rows_in_view(request: HttpRequest, sheets: Sequence[TakenSheet]) -> dict[str, str]:
    """Which rows each sheet shows, and from where. Another choice of rows starts at their top."""
    place = {"from": request.POST.get("from", "")}
    for sheet in sheets:
        name = f"{sheet.prefix}show"
        place[name] = request.POST.get(name) or request.GET.get(name, "")
        if request.POST.get(name):
            place["from"] = ""
    return {name: text for name, text in place.items() if text}


def _confirm(request: HttpRequest, grant: Grant, file: Upload, answers: Answers) -> HttpResponse:
    ledger, places, view_query = grant.ledger, cookies.places(request), query(_in_view(request, grant))
    back = reverse("ledger", args=[ledger.pk]) + view_query
    if file.is_imported():
        return MessageRedirect(back, _("This upload had already been imported, so nothing was added."))
    shown = Preview(outcome_of(file, grant, answers), request.GET, places)
    form = ConfirmForm(request, grant, file, shown)
    done = submit(form) if shown.outcome.is_settled else None
    return done or page(
        request,
        "imports/preview.html",
        form=form,
        errors=[*form.error_summary, *shown.errors],
        only_asks=request.method != "POST",  # A question is no error until Confirm has been tried.
        view_query=view_query,
        ledger=ledger,
        upload=file,
        preview=shown,
        outcome=shown.outcome,
    )
