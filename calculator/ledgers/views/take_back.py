"""The page that takes an import back."""

from django.http import HttpRequest, HttpResponse

from calculator.ledgers.forms.take_back import TakeBackForm
from calculator.models import Grant
from calculator.models.grant import Role
from calculator.web.access import ledger_view
from calculator.web.submission import handle_form


@ledger_view(Role.OWNER)
def take_back(request: HttpRequest, grant: Grant, number: int) -> HttpResponse:
    return handle_form(TakeBackForm(request, grant, number))
