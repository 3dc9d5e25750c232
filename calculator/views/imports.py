"""Upload, preview and confirm. The preview's answers live in its address."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from .. import cookies
from ..domain.balance import Balance
from ..domain.ledger import Entry, Overspend, State, post
from ..domain.notation import exact_text
from ..domain.refusals import Refusal
from ..domain.rounding import Rounding, figure
from ..forms.import_wording import ANSWERS, REASONS
from ..forms.imports import AnswersForm, SourceForm, UploadForm, summarise_problems
from ..forms.wording import explain
from ..models import Ledger, Upload
from ..results import balance_summary
from ..spreadsheets.columns import Role
from ..spreadsheets.importer import read_prepared
from ..spreadsheets.reading import Problem, Reading, Topic, spans
from .ownership import owned_or_404
from .pages import get_or_post, page, posted

ROWS_PER_PAGE = 100


@dataclass
class Proposal:
    """What a reading would do to a ledger."""

    entries: list[Entry] = field(default_factory=list)
    held_rows: str = ""
    planned_rows: str = ""
    afterwards: Balance | None = None


@get_or_post
def upload(request: HttpRequest, pk: UUID) -> HttpResponse:
    ledger = owned_or_404(request, Ledger, pk)
    form = UploadForm(posted(request), request.FILES if request.method == "POST" else None)
    if not form.is_valid():
        return page(request, "imports/upload.html", ledger=ledger, form=form)
    return redirect(
        "import-preview", pk, Upload.receive(ledger, form.name, form.content, form.is_workbook).pk
    )


@get_or_post
def preview(request: HttpRequest, pk: UUID, upload: UUID) -> HttpResponse:
    ledger = owned_or_404(request, Ledger, pk)
    file = ledger.uploads.filter(pk=upload).exclude(Upload.is_stale()).first()
    if not file:
        if ledger.has_seen(f"import {upload}"):
            return _imported(request, ledger, None)
        messages.success(request, _("That upload is no longer kept, and was not imported. Upload it again."))
        return redirect("import", pk)

    reading, problem = read_prepared(bytes(file.data), file.is_workbook, request.GET.dict()), ""
    proposal = _propose(ledger, reading, cookies.places(request))
    if request.method == "POST" and reading.is_settled:
        try:
            return _imported(request, ledger, _record(ledger, file, proposal, request.POST.get("remaining")))
        except Refusal as refusal:
            problem = explain(refusal)
        except Overspend:
            problem = _(
                "The ledger changed after the preview, and nothing was imported. Check the figures again."
            )
        proposal = _propose(ledger, reading, cookies.places(request))
    errors = summarise_problems(reading) or ([("", problem)] if problem else [])
    return page(
        request,
        "imports/preview.html",
        ledger=ledger,
        file=file,
        errors=errors,
        **_describe(request, ledger, reading, proposal),
    )


def _propose(ledger: Ledger, reading: Reading, places: int) -> Proposal:
    """Adds to the reading whatever the ledger's own rules object to."""
    if not reading.is_settled:
        return Proposal(held_rows=reading.answers.get("held", ""))
    held = Counter(ledger.entries.values_list("label", "epsilon", "count", "date", "state"))
    entries, held_rows, planned_rows = [], [], []
    for row, entry in reading.entries:
        same = entry.label, entry.epsilon, entry.count, entry.date
        if held and held[*same, entry.state] > 0:
            held[*same, entry.state] -= 1
            held_rows.append(row.number)
            if reading.answers.get("held") == "skip":
                continue
        elif held and entry.state is State.RELEASED and held[*same, State.PLANNED] > 0:
            planned_rows.append(row.number)  # Never left out: the ledger would miss the release.
        entries.append(entry)
    afterwards = None
    try:
        ledger.size.plus(entries)
        afterwards, _posted = post(ledger.balance, entries, confirmed=[State.RELEASED])
    except Refusal as refusal:
        reading.problems.append(Problem(refusal))
    except Overspend as overspend:
        shortfall = figure(overspend.shortfall, places, Rounding.UP)
        reading.ask("overspend", Topic.PLANNED_OVERSPEND, ["accept"], shortfall=shortfall)
        afterwards, _posted = post(ledger.balance, entries, confirmed=list(State))
    return Proposal(entries, spans(held_rows), spans(planned_rows), afterwards)


def _record(ledger: Ledger, file: Upload, proposal: Proposal, previewed_remaining: str | None) -> int | None:
    """How many entries were added, or None if this upload had been imported before."""

    def act() -> str:
        # Confirming accepts the overspend that the preview showed, and no other.
        as_previewed = exact_text(ledger.balance.remaining) == previewed_remaining
        ledger.record(proposal.entries, list(State) if as_previewed else [])
        ledger.uploads.filter(pk=file.pk).delete()
        return ""

    _answer, replayed = ledger.once(f"import {file.pk}", "", act)
    return None if replayed else len(proposal.entries)


def _imported(request: HttpRequest, ledger: Ledger, count: int | None) -> HttpResponse:
    again = _("This upload had already been imported, so nothing was added.")
    messages.success(request, again if count is None else _("Entries imported: %s.") % count)
    return redirect("ledger", ledger.pk)


def _describe(request: HttpRequest, ledger: Ledger, reading: Reading, proposal: Proposal) -> dict[str, Any]:
    current = Paginator(reading.entries, ROWS_PER_PAGE).get_page(request.GET.get("page"))
    dates = reading.column(Role.DATE)
    return {
        **(balance_summary(proposal.afterwards, cookies.places(request)) if proposal.afterwards else {}),
        "reading": reading,
        "proposal": proposal,
        "remaining": exact_text(ledger.balance.remaining),
        "current": current,
        "lines": [(str(row.number), entry, row[dates]) for row, entry in current],
        "date_order": reading.date_order and ANSWERS[reading.date_order],
        "blank_states": spans(reading.blank_states),
        "empty_rows": spans(reading.empty_rows),
        "rows_left_out": [
            (str(row.number), row.excerpt, REASONS[reason]) for row, reason in reading.left_out
        ],
        "columns_left_out": [
            name for name, role in zip(reading.names, reading.roles, strict=True) if role is Role.UNUSED
        ],
        "sheets_left_out": [
            title for sheet, title in enumerate(reading.sheets) if reading.sheet not in (sheet, None)
        ],
        "source_form": SourceForm(reading),
        "answers_form": AnswersForm(reading, proposal.held_rows, request.GET.dict()),
        "upload_form": UploadForm(),
    }
