"""The links beside each entry. A template draws them far slower."""

from collections.abc import Mapping

from django.urls import reverse
from django.utils.html import escape
from django.utils.safestring import SafeString
from django.utils.translation import gettext, pgettext

from calculator.domain.entries import State
from calculator.ledgers.context.entries import EntryRow
from calculator.models import Grant
from calculator.models.grant import Role
from calculator.web.access import voidable_by


class EntryLinks:
    def __init__(self, grant: Grant, place: str) -> None:
        """`place` is the query that leads back to the same part of the ledger."""
        self.entries_path = reverse("ledger", args=[grant.ledger_id]) + "entries"
        self.ledger, self.place = grant.ledger, escape(place)
        self.may_record, self.voidable = grant.role >= Role.RECORD, voidable_by(grant)
        self.of_plan = {
            "release": escape(pgettext("action", "Release")),
            "edit": escape(pgettext("action", "Edit")),
            "remove": escape(pgettext("action", "Remove")),
        }
        self.of_release = {"void": escape(gettext("Void"))}

    def of(self, row: EntryRow) -> SafeString:
        links = [
            f'<a href="{self.entries_path}/{row.number}/{action}/{self.place}">{text}</a>'
            for action, text in self._actions(row).items()
        ]
        return SafeString(" ".join(links))

    def _actions(self, row: EntryRow) -> Mapping[str, str]:
        if self.ledger.is_closed(row.entry["date"]):
            return {}
        if row.entry["state"] == State.PLANNED and self.may_record:
            return self.of_plan
        if row.entry["state"] == State.RELEASED and row.recorder in self.voidable:
            return self.of_release
        return {}
