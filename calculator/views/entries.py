"""Editing, removing and releasing planned entries, and voiding released ones."""

from collections.abc import Callable
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from ..domain.ledger import State
from ..domain.notation import field_text
from ..domain.refusals import Cause, Refusal
from ..forms.ledgers import OnceForm, PlannedEntryForm, ReleaseForm, VoidForm
from ..models import Ledger, LedgerEntry
from ..models.entry import columns
from .changes import commit, ledger_form_page
from .ownership import owned_or_404
from .pages import get_or_post, posted


@get_or_post
def edit(request: HttpRequest, pk: UUID, number: int) -> HttpResponse:
    ledger, row = _find(request, pk, number)
    texts = {"epsilon": field_text(row.epsilon), "count": str(row.count), "date": str(row.date or "")}
    form = PlannedEntryForm(posted(request), initial=columns(row.entry) | texts)
    return _entry_page(
        request,
        ledger,
        row,
        form,
        lambda: ledger.revise(number, form.entry),
        _("Entry saved."),
        form_id="edit-entry",
        title=_("Edit a planned entry"),
        button=_("Save"),
    )


@get_or_post
def remove(request: HttpRequest, pk: UUID, number: int) -> HttpResponse:
    ledger, row = _find(request, pk, number)
    return _entry_page(
        request,
        ledger,
        row,
        OnceForm(posted(request)),
        lambda: ledger.remove(number),
        _("Entry removed."),
        form_id="remove-entry",
        title=_("Remove this planned entry?"),
        button=_("Remove"),
        danger=True,
    )


@get_or_post
def release(request: HttpRequest, pk: UUID, number: int) -> HttpResponse:
    ledger, row = _find(request, pk, number)
    # A release cannot be taken back, so how many of several is never assumed.
    form = ReleaseForm(posted(request), initial={"count": "1" if row.count == 1 else ""})
    return _entry_page(
        request,
        ledger,
        row,
        form,
        lambda: ledger.release(number, form.values["count"], form.values["date"], form.confirmed),
        _("Release recorded."),
        form_id="release-entry",
        title=_("Record a release"),
        intro=_("This moves ε from planned to released. A released entry can be voided, but not edited."),
        button=_("Record the release"),
    )


@get_or_post
def void(request: HttpRequest, pk: UUID, number: int) -> HttpResponse:
    ledger, row = _find(request, pk, number)
    form = VoidForm(posted(request))
    return _entry_page(
        request,
        ledger,
        row,
        form,
        lambda: ledger.void(number, form.values["reason"]),
        _("Entry voided."),
        form_id="void-entry",
        title=_("Void this entry?"),
        intro=_(
            "Void only what was recorded by mistake: withdrawing published data gives no ε back. "
            "The entry stops counting, and stays visible with your reason."
        ),
        button=_("Void the entry"),
        danger=True,
    )


def _find(request: HttpRequest, pk: UUID, number: int) -> tuple[Ledger, LedgerEntry]:
    ledger = owned_or_404(request, Ledger, pk)
    return ledger, get_object_or_404(ledger.entries.all(), number=number)


def _entry_page(
    request: HttpRequest,
    ledger: Ledger,
    row: LedgerEntry,
    form: OnceForm,
    change: Callable[[], object],
    done: str,
    **context: object,
) -> HttpResponse:
    def change_if_as_shown() -> None:
        """An edit opened before a part was released would otherwise plan that part again."""
        row.refresh_from_db()  # Under the ledger's lock.
        if row.state == State.PLANNED and request.POST.get("version", row.version) != row.version:
            raise Refusal(Cause.ENTRY_CHANGED)
        change()

    changed = commit(request, ledger, form, change_if_as_shown, done)
    return changed or ledger_form_page(request, ledger, form, entry=row, **context)
