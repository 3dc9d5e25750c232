"""A ledger's tokens and its read-only link."""

from typing import Any

from django import forms
from django.http import HttpRequest
from django.urls import reverse
from django.utils.text import capfirst
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from calculator.domain.periods import Period
from calculator.models import AccessWriter, Grant
from calculator.models.grant import DEFAULT_TOKEN_NAME
from calculator.people.forms.base import access_field
from calculator.people.forms.names import unused_name
from calculator.people.secrets import SecretForm
from calculator.web.actions import LedgerActionForm
from calculator.web.fields import ChoiceField, NameField
from calculator.web.pages import MessageRedirect, absolute_url, query


class GrantForm(SecretForm, LedgerActionForm):
    """A new secret replaces the one of the same kind and name, so the form shows those in use."""

    secret_template = "people/new-access.html"
    kind: Grant.Kind
    default_name = ""
    offered_period: Period | None = None
    has_replaced = False

    def __init__(self, request: HttpRequest, grant: Grant, active: list[Grant], **options: Any) -> None:
        self.active = active
        super().__init__(request, grant, auto_id=f"{self.form_id}-%s", **options)
        self.shown_labels = {"": self.title}

    @property
    def grant_name(self) -> str:
        return str(self.cleaned_data.get("name") or self.default_name)

    @property
    def chosen_period(self) -> Period | None:
        return self.offered_period if self.cleaned_data.get("covers") == "period" else None

    @property
    def server(self) -> str:
        return absolute_url(self.request, "")

    @property
    def action(self) -> str:
        return reverse(self.form_id, args=[self.ledger.pk]) + query(self.in_view.params)

    def shown_values(self) -> dict[str, str]:
        return {grant.name: str(grant.secret_hash)[:8] for grant in self.active if grant.kind == self.kind}

    def is_at_stake(self, name: str) -> bool:
        return name == self.grant_name

    def find(self, secret: str) -> Grant | None:
        return Grant.objects.opened_by(self.kind, secret)

    def save(self) -> MessageRedirect:
        can_record = self.cleaned_data.get("access") == "record"
        secret = self.secret_from(self.seed)
        self.has_replaced = AccessWriter(self.grant).grant(
            self.kind, secret, self.grant_name, can_record=can_record, period=self.chosen_period
        )
        return self.done("")


class LinkForm(GrantForm):
    kind = Grant.Kind.LINK
    form_id = "new-share-link"
    title = _("Read-only link")
    intro = _(
        "Anyone with the link can read the current report, notes and names included. A new link ends the old one."
    )
    button = _("Make a link")

    covers = ChoiceField(label=_("The link opens"), widget=forms.RadioSelect)

    def __init__(self, request: HttpRequest, grant: Grant, active: list[Grant], **options: Any) -> None:
        super().__init__(request, grant, active, **options)
        self.offered_period = self.in_view.period
        choices = [("all", gettext("All dates"))]
        if self.offered_period:
            choices.insert(0, ("period", capfirst(gettext("%s only") % self.in_view.name)))
        field = self.fields["covers"]
        assert isinstance(field, ChoiceField)
        field.choices = choices

    @property
    def action(self) -> str:
        """It names even today's period, as the form may be sent in the next."""
        params = self.in_view.fixed_params or self.in_view.params
        return reverse(self.form_id, args=[self.ledger.pk]) + query(params)

    def as_shown(self, secret: str) -> str:
        return f"{self.server}{reverse('shared-report')}?key={secret}"

    def initial_values(self) -> dict[str, str]:
        return {"covers": "period" if self.in_view.period else "all"}


class TokenForm(GrantForm):
    kind = Grant.Kind.TOKEN
    form_id = "new-api-token"
    title = _("API token")
    intro = _(
        "Lets a pipeline read this ledger, or record in it. A new token ends the one with the same name."
    )
    button = _("Make a token")

    name = NameField(label=_("Name of the pipeline"), required=False)
    access = access_field("record")

    def initial_values(self) -> dict[str, str]:
        """A name that is not in use, so that leaving it alone stops no pipeline."""
        self.default_name = unused_name(DEFAULT_TOKEN_NAME, {grant.name for grant in self.active})
        return {"name": self.default_name}
