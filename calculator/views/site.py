"""The root address, display settings and the health check."""

from django.db import Error as DatabaseError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from calculator.browser import cookies
from calculator.browser.access import get_or_post
from calculator.browser.middleware import Notice
from calculator.forms.display import DisplayForm
from calculator.models import Browser
from calculator.views.pages import form_page, posted, query


@require_safe
def choose_language(request: HttpRequest) -> HttpResponse:
    return redirect(f"/{request.LANGUAGE_CODE}{request.get_full_path()}")


@get_or_post
def display(request: HttpRequest) -> HttpResponse:
    # Appended to our own root, `next` cannot lead to another site. Without it, the query is a plan.
    back = reverse("calculator") + request.GET.get("next", query(request.GET.dict()))
    current = {"theme": cookies.theme(request), "places": str(cookies.places(request))}
    form = DisplayForm(posted(request), initial=current)
    if not form.is_valid():
        return form_page(request, form, back)
    response = Notice(back, _("Display settings saved."))
    for name, value in form.cleaned_data.items():
        cookies.write(response, name, value)
    return response


@require_safe
def health(request: HttpRequest) -> HttpResponse:
    try:
        Browser.objects.exists()
    except DatabaseError:
        return HttpResponse("database unavailable\n", content_type="text/plain", status=503)
    return HttpResponse("ok\n", content_type="text/plain")
