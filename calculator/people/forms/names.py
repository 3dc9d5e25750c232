"""The name that someone gives themselves."""

from collections.abc import Container, Iterable

from django.urls import reverse
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from calculator.domain.refusals import Refusal
from calculator.models import AccessWriter, Grant
from calculator.models.grant import lock_all
from calculator.web.access import grants_of
from calculator.web.actions import ActionForm, Unanswered
from calculator.web.fields import NameField
from calculator.web.pages import Gone, MessageRedirect
from calculator.web.wording import explain


class OwnNameForm(ActionForm):
    form_id = "own-name"
    title = _("Your name")
    intro = _("It stands beside your entries, earlier ones too, in every ledger that you use.")
    edits = True

    name = NameField(label=_("Your name"))

    @property
    def back(self) -> str:
        return reverse("ledgers")

    def check_subject(self) -> None:
        if not grants_of(self.request).exists():
            raise Gone(self.back, _("You need a name only once you use a ledger."))

    def shown_values(self) -> dict[str, str]:
        named = grants_of(self.request).exclude(name="").first()
        return {"name": named.name if named else ""}

    def save(self) -> MessageRedirect:
        take_name(self, "name", lock_all(grants_of(self.request)))
        return self.done(gettext("Saved “%s”.") % self.cleaned_data["name"])


def take_name(form: ActionForm, field: str, grants: Iterable[Grant]) -> None:
    """Gives the visitor the name in this field, if any, in these locked ledgers and in those they make later."""
    name = form.cleaned_data.get(field)
    if not name:
        return
    try:
        for grant in grants:
            AccessWriter(grant).rename(grant.person, name)
    except Refusal as refusal:
        form.add_problem(field, explain(refusal))
        raise Unanswered from refusal
    form.session.claim().workspace.choose_name(name)


def unnamed(grants: Iterable[Grant]) -> list[Grant]:
    """Of an owner's own grants, those where they are still just “Owner”."""
    return [grant for grant in grants if not grant.name]


def unused_name(name: str, taken: Container[str]) -> str:
    candidate, number = name, 1
    while candidate in taken:
        number += 1
        candidate = f"{name} {number}"
    return candidate
