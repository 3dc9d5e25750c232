"""What is stored, the recovery key, and deleting everything."""

from typing import Any

from django.contrib import messages
from django.forms import Form
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from .. import cookies
from ..forms.data import NewSecretForm, RecoverForm
from ..models import Owner, keys
from ..sessions import claim_owner, current_owner, start_session
from .pages import error_summary, form_page, get_or_post, page, posted


@require_safe
def index(request: HttpRequest) -> HttpResponse:
    return _data_page(request)


@get_or_post
def new_key(request: HttpRequest) -> HttpResponse:
    owner = current_owner(request)
    form = NewSecretForm(posted(request), owner.recovery_hash if owner else None)
    if not form.is_valid():
        return _data_page(request, errors=error_summary(form))
    return page(request, "data/key.html", secret=claim_owner(request).replace_recovery_key())


@require_POST
def download_key(request: HttpRequest) -> HttpResponse:
    """The server has only a hash, so the page that shows the key posts it back."""
    key, owner = request.POST.get("key", ""), current_owner(request)
    if not owner or owner.recovery_hash != keys.recovery_digest(key):
        raise Http404
    disposition = content_disposition_header(True, "epsbudget-recovery-key.txt")
    return HttpResponse(f"{key}\n", "text/plain; charset=utf-8", headers={"Content-Disposition": disposition})


@get_or_post
def recover(request: HttpRequest) -> HttpResponse:
    form = RecoverForm(posted(request))
    if form.is_valid():
        if recovered := Owner.find(recovery_hash=keys.recovery_digest(form.cleaned_data["key"])):
            if owner := current_owner(request):
                recovered.absorb(owner)  # This browser's session follows the pointer.
                recovered.mark_seen()
            else:
                start_session(request, recovered)
            messages.success(request, _("Your saved work is now open in this browser."))
            return redirect("data")
        form.add_error(
            "key", _("No saved work has this recovery key. Check it, and that it is your newest key.")
        )
    return _data_page(request, form=form)


@get_or_post
def delete_everything(request: HttpRequest) -> HttpResponse:
    if request.method != "POST":
        return form_page(
            request,
            Form(),
            form_id="delete-everything",
            title=_("Delete everything?"),
            intro=_(
                "All your scenarios and ledgers will be deleted, in every browser that opens them. Recovery keys, "
                "API tokens and shared links will stop working. This cannot be undone, so first export any "
                "ledger that you need."
            ),
            button=_("Delete everything"),
            danger=True,
            back=reverse("data"),
        )
    if owner := current_owner(request):
        owner.discard()
        request.session.flush()
    messages.success(request, _("Everything has been deleted."))
    response = redirect("data")
    for name in "recent", "theme", "places", "checked":
        cookies.write(response, name, "")
    return response


def _data_page(request: HttpRequest, **context: Any) -> HttpResponse:
    owner = current_owner(request)
    key_form = NewSecretForm(None, owner.recovery_hash if owner else None)
    return page(
        request, "data/index.html", owner=owner, key_form=key_form, **{"form": RecoverForm(), **context}
    )
