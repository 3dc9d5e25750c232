"""Upload, preview and confirm."""

from uuid import UUID

from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.urls import reverse
from django.utils.translation import gettext as _

from calculator.imports.check import check_import
from calculator.imports.formats.sheets import Unreadable
from calculator.imports.forms import ConfirmForm, UploadForm, answers_in, changed
from calculator.imports.preview import Preview, sheet_control
from calculator.imports.reading.choices import Answers
from calculator.imports.update import HELD
from calculator.imports.wording import explain_flaw
from calculator.models import Grant, Upload
from calculator.models.grant import Role
from calculator.web import cookies
from calculator.web.access import ledger_view, locked
from calculator.web.pages import MessageRedirect, page, query
from calculator.web.submission import submit


@ledger_view(Role.RECORD, lock=False)
def upload(request: HttpRequest, grant: Grant) -> HttpResponse:
    ledger = grant.ledger
    form = UploadForm(request.POST, request.FILES) if request.method == "POST" else UploadForm()
    form.subject = ledger.name
    if not form.is_valid():
        back = reverse("ledger", args=[ledger.pk])
        return page(request, "imports/upload.html", form=form, back=back)
    with locked(request, grant, Role.RECORD):
        form.upload.keep(ledger)
    answers = answers_in({HELD: form.cleaned_data["held"]})
    return HttpResponseRedirect(reverse("import-preview", args=[ledger.pk, form.upload.pk]) + query(answers))


@ledger_view(Role.RECORD, lock=False)
def preview(request: HttpRequest, grant: Grant, upload: UUID) -> HttpResponse:
    uploads = grant.ledger.uploads.filter(pk=upload).exclude(Upload.is_stale()).defer("data")
    answers, start_again = answers_in(request.GET), reverse("import", args=[grant.ledger_id])
    if not (file := uploads.first()):
        return MessageRedirect(
            start_again, _("That upload is no longer kept. Unless it was imported, send it again.")
        )
    try:  # Before any lock is taken, as this may be slow.
        seen = None if file.is_imported() else check_import(file, grant, answers)
    except Unreadable as error:  # In the encoding chosen, or as an earlier release stored it.
        return MessageRedirect(request.path if answers else start_again, explain_flaw(error))
    if not seen or request.method != "POST":
        return _confirm(request, grant, file, answers)

    new = changed(answers, request.POST, seen.selection)
    place = {"show": request.GET.get("show", ""), "from": request.POST.get("from", "")}
    place = {"show": request.POST["show"]} if request.POST.get("show") else place
    address = request.path + query({name: text for name, text in (new | place).items() if text})
    if "from" in request.POST:
        return HttpResponseRedirect(address)
    if new != answers:
        return MessageRedirect(
            address, _("Nothing was imported, as you changed a choice. Check, and confirm again.")
        )
    with locked(request, grant, Role.RECORD):
        return _confirm(request, grant, file, answers)


def _confirm(request: HttpRequest, grant: Grant, file: Upload, answers: Answers) -> HttpResponse:
    ledger, places, back = grant.ledger, cookies.places(request), reverse("ledger", args=[grant.ledger_id])
    if file.is_imported():
        return MessageRedirect(back, _("This upload had already been imported, so nothing was added."))
    now = check_import(file, grant, answers)
    shown = Preview(now, now.selection, request.GET, places) if now.selection else None
    form = ConfirmForm(request, grant, file, shown)
    done = submit(form) if now.is_settled else None
    if done:
        return done
    sheets = sheet_control(now)
    errors = [*form.error_summary, *(shown.errors if shown else [("sheet", str(sheets.label))])]
    context = {"ledger": ledger, "file": file, "check": now, "preview": shown, "sheets": sheets}
    return page(request, "imports/preview.html", 200, form=form, errors=errors, **context)
