"""Ending access. Each form lists what will end, and its message says what did."""

from collections.abc import Iterable

from django import forms
from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from calculator.models import Grant
from calculator.models.grant import Role
from calculator.models.writers.ending import Ending, leaving
from calculator.people.directory import Directory, access_of
from calculator.people.forms.base import HAS_ENDED, PersonForm, access_url
from calculator.web.actions import ActionForm, LedgerActionForm
from calculator.web.ledger_labels import ledger_labels
from calculator.web.pages import Gone, MessageRedirect
from calculator.web.wording import grant_name, listed, sentences


class EndingForm(ActionForm):
    template = "people/ending.html"
    shown_labels = {"ending": _("What ends")}
    ending: Ending

    endTheirs = forms.BooleanField(required=False, initial=True)

    def prepare(self, ending: Ending, *, offers_to_end_theirs: bool = True) -> None:
        """Words the tick for a former owner's tokens and link, or drops it if there are none."""
        self.ending = ending
        if not ending.made:
            del self.fields["endTheirs"]
            return
        tick = self.fields["endTheirs"]
        tick.label = gettext("Also end what they made as the owner: %s") % listed(self._names(ending.made))
        tick.initial = offers_to_end_theirs

    @property
    def what_ends(self) -> list[str]:
        offer = gettext("the offer to hand over “%s”")
        return self._names(self.ending.grants) + [offer % member.ledger.name for member in self.ending.offers]

    def shown_values(self) -> dict[str, str]:
        lines = []
        for grant in self.ending.grants:
            lines.append(f"{grant.ledger.name}: {grant.name} ({grant.kind} {grant.pk}, {access_of(grant)})")
        return {"ending": "\n".join(lines)}

    def end(self) -> str:
        """Gives the sentences that say what was done."""
        self.ending.carry_out(also_made=self.cleaned_data.get("endTheirs", False))
        done = []
        if self.what_ends:
            done.append(gettext("This access has ended: %s.") % listed(self.what_ends))
        if self.ending.made:
            still_working = listed(self._names(self.ending.made))
            done.append(gettext("What they made as the owner still works: %s.") % still_working)
        return sentences(done)

    def _names(self, grants: Iterable[Grant]) -> list[str]:
        labels = ledger_labels(writer.ledger for writer in self.ending.writers.values())
        return [f"{grant_name(grant.kind, grant.name)} ({labels[grant.ledger_id]})" for grant in grants]


class RevokeForm(EndingForm, LedgerActionForm):
    form_id = "revoke"
    title = _("End this access?")
    intro = _("It ends at once. What was recorded stays, under the same name.")
    button = _("End the access")
    is_dangerous = True

    def __init__(self, request: HttpRequest, directory: Directory, grant: Grant, number: int) -> None:
        super().__init__(request, grant)
        other = self._in_place_of(number, directory)
        if not other:
            raise Gone(self.back, HAS_ENDED)
        self.other = other
        self.prepare(Ending(directory.owned.values(), [other]))

    @property
    def back(self) -> str:
        return access_url(self)

    def draft_subject(self) -> list[object]:
        return [self.other.pk]

    def save(self) -> MessageRedirect:
        return self.done(self.end())

    def _in_place_of(self, number: int, directory: Directory) -> Grant | None:
        """That grant or, if it has been replaced, the one that works now: “has ended” must be true."""
        others = self.ledger.grants.exclude(pk=self.grant.pk)
        asked = others.filter(pk=number).first()
        if not asked or others.active().contains(asked):
            return asked
        if asked.kind in (Grant.Kind.TOKEN, Grant.Kind.LINK):
            return others.active().filter(kind=asked.kind, name=asked.name).first()
        person = directory.find(number)
        return person.by_ledger().get(self.ledger.pk) if person else None


class RemovePersonForm(EndingForm, PersonForm):
    form_id = "remove-person"
    title = _("Remove them from all your ledgers?")
    intro = _("It ends at once. What was recorded stays, under the same name.")
    button = _("End the access")
    is_dangerous = True

    def __init__(self, request: HttpRequest, directory: Directory, number: int) -> None:
        super().__init__(request, directory, number)
        self.prepare(Ending(directory.owned.values(), self.person.grants + self.person.former))

    def check_subject(self) -> None:
        if not self.person.grants:
            raise Gone(self.back, HAS_ENDED)

    def save(self) -> MessageRedirect:
        return self.done(self.end())


class LeaveForm(EndingForm, LedgerActionForm):
    form_id = "leave-ledger"
    title = _("Leave this ledger?")
    intro = _("What you recorded stays, under your name. To come back you need a new invitation.")
    button = _("Leave the ledger")
    is_dangerous = True

    def __init__(self, request: HttpRequest, grant: Grant) -> None:
        super().__init__(request, grant)
        self.prepare(leaving(grant), offers_to_end_theirs=False)

    def check_subject(self) -> None:
        if self.grant.role is Role.OWNER:
            raise Gone(self.back, _("An owner cannot leave. Hand the ledger over first."))

    def save(self) -> MessageRedirect:
        message = sentences([gettext("You have left “%s”.") % self.ledger.name, self.end()])
        return MessageRedirect(reverse("ledgers"), message, deleted=self.ledger.pk)
