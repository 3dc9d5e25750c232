"""Rendering a page."""

from collections.abc import Mapping
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import urlencode
from django.utils.translation import get_language

from calculator.models import Ledger, keys
from calculator.web import cookies
from calculator.web.forms import ActionForm, Form
from calculator.web.session import session_of

PLACE = "date", "q", "state", "since", "until", "page"


def page(request: HttpRequest, template: str, status: int = 200, **context: Any) -> HttpResponse:
    """The error summary lists the problems of `form`, or else the given `errors`."""
    if "form" in context:
        context.setdefault("errors", context["form"].error_summary)
    return render(request, template, context, status=status)


def form_page(
    request: HttpRequest, form: Form, back: str, template: str = "web/form-page.html", **context: Any
) -> HttpResponse:
    if isinstance(form, ActionForm) and not form.is_bound:
        # With its token in the address, Back brings the same form and not a new one, even without script.
        if token := request.GET.get("form"):
            form.initial["submission"] = token
        elif request.headers.get("Sec-Fetch-Mode") == "navigate":
            return redirect(request.path + query({**request.GET.dict(), "form": keys.new_token()}))
    return page(request, template, form=form, back=back, **context)


def ledger_form_page(request: HttpRequest, ledger: Ledger, form: Form, **context: Any) -> HttpResponse:
    return form_page(
        request, form, ledger_url(request, ledger), subject=ledger.name, ledger=ledger, **context
    )


def posted(request: HttpRequest) -> dict[str, Any] | None:
    """The data to bind a form to, or None when the form is only being shown."""
    return request.POST.dict() if request.method == "POST" else None


def query_params(request: HttpRequest, *names: str) -> dict[str, str]:
    """Those of the address's parameters."""
    return {name: request.GET[name] for name in names if request.GET.get(name)}


def query(parameters: Mapping[str, str]) -> str:
    return f"?{urlencode(parameters)}" if parameters else ""


def ledger_url(request: HttpRequest, ledger: Ledger) -> str:
    """The place in the ledger that the visitor came from."""
    return reverse("ledger", args=[ledger.pk]) + query(query_params(request, *PLACE))


def absolute_url(request: HttpRequest, path: str) -> str:
    return (settings.PUBLIC_ORIGIN or f"{request.scheme}://{request.get_host()}") + path


def site(request: HttpRequest) -> dict[str, Any]:
    """The context processor: what every page needs besides its own content."""
    language = get_language()
    # A path outside the languages has no twin, so the language links lead to the calculator.
    prefix, address = f"/{language}/", request.get_full_path()
    address = address.removeprefix(prefix) if address.startswith(prefix) else ""
    return {
        "language": language,
        "address": address,
        "section": address.partition("/")[0],
        "origin": settings.PUBLIC_ORIGIN,
        "theme": cookies.theme(request),
        "session_fingerprint": session_of(request).fingerprint,
        "zone_cookie": settings.COOKIE_PREFIX + "zone",
    }
