"""What every page needs besides its own content."""

from typing import Any

from django.conf import settings
from django.contrib.messages import get_messages
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import get_language
from django.views.decorators.http import require_http_methods

from .. import cookies

SECTIONS = "scenarios", "ledgers", "data", "display"

get_or_post = require_http_methods(["GET", "HEAD", "POST"])


def page(request: HttpRequest, template: str, status: int = 200, **context: Any) -> HttpResponse:
    language = get_language()
    # A path outside the languages has no twin, so the language links lead to the calculator.
    prefix, address = f"/{language}/", request.get_full_path()
    common = {
        "language": language,
        "address": address.removeprefix(prefix) if address.startswith(prefix) else "",
        "section": next((name for name in SECTIONS if address.startswith(prefix + name)), "calculator"),
        "origin": settings.PUBLIC_ORIGIN,
        "theme": cookies.theme(request),
        "messages": get_messages(request) if status < 400 else (),
        "errors": error_summary(context["form"]) if "form" in context else (),
    }
    return render(request, template, common | context, status=status)


def form_page(request: HttpRequest, form: BaseForm, **context: Any) -> HttpResponse:
    """A page with one question or form. templates/form.html lists what it takes."""
    return page(request, "form.html", form=form, **context)


def posted(request: HttpRequest) -> Any:
    """The data to bind a form to, or None when the form is only being shown."""
    return request.POST if request.method == "POST" else None


def error_summary(form: BaseForm) -> list[tuple[str, str]]:
    """Each error, with the id of the field that it links to."""
    return [
        (form[name].auto_id if name in form.fields else "", str(message))
        for name, messages in form.errors.items()
        for message in messages
    ]


def absolute_url(request: HttpRequest, path: str) -> str:
    return (settings.PUBLIC_ORIGIN or f"{request.scheme}://{request.get_host()}") + path
