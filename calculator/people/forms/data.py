"""The forms of the Data page. Each is about the connection in use, which their facts name."""

from django import forms
from django.utils.translation import gettext_lazy as _

from calculator.models import BrowserSession
from calculator.web.fields import NameField
from calculator.web.forms import ActionForm

CONNECTION = "connection"


class WorkspaceForm(ActionForm):
    fact_labels = {
        "key": _("Recovery key (fingerprint)"),
        "scenarios": _("Scenarios"),
        "ledgers": _("Ledgers"),
        "memberships": _("Ledgers shared with you"),
        "people": _("People who use your ledgers"),
    }

    @property
    def is_for_another_connection(self) -> bool:
        """As after signing out: the form must not go on to the work that was left aside."""
        return self.facts_seen.get(CONNECTION, "") not in ("", self.facts[CONNECTION])

    def is_at_stake(self, fact: str) -> bool:
        return fact != CONNECTION


class RecoveryKeyForm(WorkspaceForm):
    form_id = "new-recovery-key"
    title = _("Recovery key")
    intro = _("A new key ends the old one, and disconnects every other browser.")
    button = _("Make a recovery key")


class SignOutForm(WorkspaceForm):
    form_id = "sign-out"
    title = button = _("Sign out of this browser")


class DisconnectForm(ActionForm):
    form_id = "disconnect"
    title = _("Disconnect that browser?")
    intro = _(
        "It loses access at once. If someone else may have it, or may know your recovery key, replace the key instead."
    )
    button = _("Disconnect")
    is_dangerous = True


class DeleteEverythingForm(WorkspaceForm):
    form_id = "delete-everything"
    title = _("Delete everything?")
    button = _("Delete everything")
    is_dangerous = True


class RecoverForm(WorkspaceForm):
    form_id = "recover"
    title = _("Use a recovery key")
    button = _("Open my saved work")

    key = NameField(
        label=_("Recovery key"),
        help_text=_("32 letters and digits, in groups of four."),
        widget=forms.TextInput({"spellcheck": "false"}),
    )


class LeaveAsideForm(RecoverForm):
    form_id = "leave-aside"
    button = _("Leave it aside")

    key = NameField(label=_("Recovery key"), widget=forms.HiddenInput)


class JoinForm(LeaveAsideForm):
    form_id = "confirm-join"
    button = _("Move it in for good")
    is_dangerous = True


def connection_facts(browser: BrowserSession | None) -> dict[str, str]:
    if not browser:
        return {CONNECTION: ""}
    marks = (key.key_hash[:8] for key in browser.workspace.recovery_keys.order_by("pk"))
    return {CONNECTION: str(browser.pk), "key": " ".join(marks)}
