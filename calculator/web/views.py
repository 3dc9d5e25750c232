"""The root address, display settings and the health check."""

from django import forms
from django.db import Error as DatabaseError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_safe

from calculator.models import BrowserSession
from calculator.web import cookies
from calculator.web.access import get_or_post
from calculator.web.cookies import PLACES
from calculator.web.fields import ChoiceField
from calculator.web.forms import Form
from calculator.web.pages import MessageRedirect, page, query


class DisplayForm(Form):
    form_id = "display"
    title = gettext_lazy("Display settings")
    intro = gettext_lazy("These settings are kept only in this browser.")

    theme = ChoiceField(
        label=gettext_lazy("Theme"),
        choices=[
            ("auto", gettext_lazy("Follow this device")),
            ("light", gettext_lazy("Light")),
            ("dark", gettext_lazy("Dark")),
        ],
        widget=forms.RadioSelect,
    )
    places = ChoiceField(
        label=gettext_lazy("Decimal places"),
        help_text=gettext_lazy("Longer figures are rounded and marked ≈. The arithmetic stays exact."),
        choices=[(places, places) for places in PLACES],
    )


@require_safe
def choose_language(request: HttpRequest) -> HttpResponse:
    return redirect(f"/{request.LANGUAGE_CODE}{request.get_full_path()}")


@get_or_post
def display(request: HttpRequest) -> HttpResponse:
    # Appended to our own root, `next` cannot lead to another site. Without it, the query is a plan.
    back = reverse("calculator") + request.GET.get("next", query(request.GET.dict()))
    current = {"theme": cookies.theme(request), "places": str(cookies.places(request))}
    form = DisplayForm(request.POST if request.method == "POST" else None, initial=current)
    if not form.is_valid():
        return page(request, "web/form-page.html", form=form, back=back)
    response = MessageRedirect(back, _("Display settings saved."))
    for name, value in form.cleaned_data.items():
        cookies.write(response, name, value)
    return response


@require_safe
def health(request: HttpRequest) -> HttpResponse:
    try:
        BrowserSession.objects.exists()
    except DatabaseError:
        return HttpResponse("database unavailable\n", content_type="text/plain", status=503)
    return HttpResponse("ok\n", content_type="text/plain")
