"""The root address, display settings and the health check."""

from django.contrib import messages
from django.contrib.sessions.models import Session
from django.db import Error as DatabaseError
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from .. import cookies
from ..forms.display import DisplayForm
from .pages import form_page, get_or_post, posted


@require_safe
def choose_language(request: HttpRequest) -> HttpResponse:
    return redirect(f"/{request.LANGUAGE_CODE}{request.get_full_path()}")


@get_or_post
def display(request: HttpRequest) -> HttpResponse:
    # Appended to our own root, `next` cannot lead to another site.
    back = reverse("calculator") + request.GET.get("next", "")
    current = {"theme": cookies.theme(request), "places": str(cookies.places(request))}
    form = DisplayForm(posted(request), initial=current)
    if not form.is_valid():
        intro = _("These settings are kept only in this browser.")
        return form_page(
            request,
            form,
            form_id="display",
            title=_("Display settings"),
            intro=intro,
            button=_("Save"),
            back=back,
        )
    messages.success(request, _("Display settings saved."))
    response = HttpResponseRedirect(back)
    for name, value in form.cleaned_data.items():
        cookies.write(response, name, value)
    return response


@require_safe
def health(request: HttpRequest) -> HttpResponse:
    try:
        Session.objects.exists()
    except DatabaseError:
        return HttpResponse("database unavailable\n", content_type="text/plain", status=503)
    return HttpResponse("ok\n", content_type="text/plain")
