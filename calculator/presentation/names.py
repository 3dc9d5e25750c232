"""What to call whoever, or whatever, uses a ledger."""

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from calculator.models import Grant, Ledger

_GRANTS = {
    Grant.Kind.PERSON: _("%(name)s"),
    Grant.Kind.INVITATION: _("invitation for %(name)s"),
    Grant.Kind.TOKEN: _("token “%(name)s”"),
    Grant.Kind.LINK: _("read-only link"),
}


def name_of(grant: Grant) -> str:
    return grant.name or gettext("Owner")


def grant_name(kind: str, name: str) -> str:
    """With its kind, so that a token cannot pass for a person."""
    return str(_GRANTS[Grant.Kind(kind)]) % {"name": name}


def names_in(ledger: Ledger) -> dict[int | None, str]:
    """By grant. Release 0.1.0 stored no names."""
    return {None: "", **{grant.pk: grant_name(grant.kind, name_of(grant)) for grant in ledger.grants.all()}}
