"""What the forms about people have in common."""

from typing import Any

from django import forms
from django.http import HttpRequest
from django.urls import reverse
from django.utils.text import capfirst
from django.utils.translation import gettext_lazy as _

from calculator.models import Grant
from calculator.people.directory import Directory, Person
from calculator.web.actions import ActionForm, LedgerActionForm
from calculator.web.fields import ChoiceField
from calculator.web.pages import Gone, query
from calculator.web.wording import ACCESS, grant_name

ACCESS_CHOICES = [("read", capfirst(ACCESS[False])), ("record", capfirst(ACCESS[True]))]
HAS_ENDED = _("That access has ended.")


class DirectoryForm(ActionForm):
    """It may change several of an owner's ledgers at once."""

    def __init__(self, request: HttpRequest, directory: Directory, **options: Any) -> None:
        self.directory = directory
        super().__init__(request, **options)

    @property
    def back(self) -> str:
        return reverse("people")


class PersonForm(DirectoryForm):
    person: Person

    def __init__(self, request: HttpRequest, directory: Directory, number: int) -> None:
        person = directory.find(number)
        if not person:
            raise Gone(reverse("people"), HAS_ENDED)
        self.person, self.subject = person, grant_name(person.first.kind, person.first.name)
        super().__init__(request, directory)


def access_field(initial: str) -> ChoiceField:
    return ChoiceField(label=_("Access"), choices=ACCESS_CHOICES, initial=initial, widget=forms.RadioSelect)


def field_of(grant: Grant) -> str:
    """The name of the field for its ledger."""
    return f"ledger-{grant.ledger_id}"


def access_url(form: LedgerActionForm) -> str:
    return reverse("ledger-access", args=[form.ledger.pk]) + query(form.in_view.params)
