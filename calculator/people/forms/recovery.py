"""Opening saved work with its recovery key."""

from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from calculator.domain.refusals import Cause, Refusal
from calculator.models import Workspace, keys
from calculator.models.writers import workspaces
from calculator.people import pending_key
from calculator.people.forms.data import DataForm, WorkspaceForm
from calculator.web.fields import SecretField
from calculator.web.pages import Gone, MessageRedirect
from calculator.web.session import VisitorSession

NOW_OPEN = _("Your saved work is now open in this browser.")


def lock_work_of(key_hash: str, session: VisitorSession) -> Workspace | None:
    """Both it and the open work are locked until the transaction ends."""
    found = Workspace.with_key(key_hash)
    if not found:
        return None
    session.lock(found)
    return Workspace.with_key(key_hash)  # The key may have ended while this waited.


class RecoverForm(DataForm):
    """A right key always leads to a redirect, so that no browser keeps it to send again."""

    form_id = "recover"
    title = _("Use a recovery key")
    button = _("Open my saved work")
    acts_once = False

    key = SecretField(label=_("Recovery key"), help_text=_("32 letters and digits, in groups of four."))

    def check_session(self) -> None:
        """It changes nothing in the work that is open, so it does not matter which that is."""

    def save(self) -> MessageRedirect:
        key_hash = keys.recovery_digest(self.cleaned_data["key"])
        found, own = lock_work_of(key_hash, self.session), self.session.workspace
        if not found:
            raise Refusal(Cause.UNKNOWN_KEY)
        if own and own != found and own.has_work:
            question = MessageRedirect(reverse("leave-aside"), _("The key is right."))
            pending_key.keep(question, key_hash)
            return question
        self.session.open(found)
        return self.done(NOW_OPEN)


class LeaveAsideForm(WorkspaceForm):
    form_id = "leave-aside"
    button = _("Leave it aside")
    shown_labels = {**WorkspaceForm.shown_labels, "pending": _("The key that you entered (fingerprint)")}

    def shown_values(self) -> dict[str, str]:
        return {"pending": pending_key.hash_of(self.request)[:8]}

    def check_subject(self) -> None:
        found = lock_work_of(pending_key.hash_of(self.request), self.session)
        if not found:
            raise Gone(self.back, _("Nothing was changed. To open other saved work, enter its key again."))
        self.found = found

    def save(self) -> MessageRedirect:
        self.session.open(self.found)
        done = self.done(NOW_OPEN)
        pending_key.forget(done)
        return done


class JoinForm(LeaveAsideForm):
    form_id = "confirm-join"
    button = _("Move it in for good")
    is_dangerous = True

    def shown_values(self) -> dict[str, str]:
        return WorkspaceForm.shown_values(self) | self.saved_work.names | super().shown_values()

    def check_session(self) -> None:
        """After a lost answer no work is open, as it has been moved. The key's work then still has to open."""
        if self.session.browser:
            super().check_session()

    def is_at_stake(self, name: str) -> bool:
        return bool(self.session.browser)

    def save(self) -> MessageRedirect:
        own = self.session.workspace
        if own and own != self.found:
            workspaces.move(own, self.found)
            self.session.sign_out()
        return super().save()
