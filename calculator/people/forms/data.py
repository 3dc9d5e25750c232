"""The forms of the Data page."""

from collections.abc import Sequence
from functools import cached_property
from uuid import UUID

from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from calculator.models import AccessWriter, BrowserSession, Grant, RecoveryKey, keys
from calculator.models.grant import lock_all
from calculator.models.writers import workspaces
from calculator.people.saved_work import SavedWork
from calculator.people.secrets import SecretForm
from calculator.web import cookies
from calculator.web.access import grants_of
from calculator.web.actions import ActionForm
from calculator.web.pages import Gone, MessageRedirect


class DataForm(ActionForm):
    @property
    def back(self) -> str:
        return reverse("data")


class WorkspaceForm(DataForm):
    """About the open workspace as a whole."""

    shown_labels = {
        "key": _("Recovery key (fingerprint)"),
        "scenarios": _("Scenarios"),
        "ledgers": _("Ledgers"),
        "memberships": _("Ledgers shared with you"),
        "people": _("People who use your ledgers"),
        "offers": _("Open offers to hand over"),
    }

    @cached_property
    def saved_work(self) -> SavedWork:
        return SavedWork.of(self.session.workspace)

    def shown_values(self) -> dict[str, str]:
        if not self.session.workspace:
            return {}
        hashes = self.session.workspace.recovery_keys.order_by("pk").values_list("key_hash", flat=True)
        return {"key": " ".join(key_hash[:8] for key_hash in hashes)}

    def check_session(self) -> None:
        """As after signing out: the form must not go on to the work that was left aside."""
        if self.is_for_other_work:
            message = _(
                "The work that this form was for is no longer open in this browser, so nothing more was done."
            )
            raise Gone(self.back, message)


class RecoveryKeyForm(SecretForm, WorkspaceForm):
    form_id = "new-recovery-key"
    secret_template = "people/key.html"
    creates_workspace = True
    title = _("Recovery key")
    intro = _("A new key ends the old one, and disconnects every other browser.")
    button = _("Make a recovery key")
    called_off: Sequence[Grant] = ()

    def as_shown(self, secret: str) -> str:
        return keys.as_recovery_key(secret)

    def find(self, secret: str) -> RecoveryKey | None:
        return RecoveryKey.objects.filter(key_hash=keys.recovery_digest(self.as_shown(secret))).first()

    def save(self) -> MessageRedirect:
        workspace = self.session.claim().workspace
        if workspace.has_key:  # Whoever had the old key may have offered a ledger to themselves.
            on_offer = grants_of(self.request).filter(
                ledger__owner=workspace, ledger__grants__has_transfer_offer=True
            )
            locked = lock_all(on_offer)
            self.called_off = SavedWork.of(workspace).offers
            for grant in locked:
                AccessWriter(grant).end_offer()
        self.session.claim().replace_recovery_key(self.as_shown(self.secret_from(self.seed)))
        return self.done("")


class SignOutForm(WorkspaceForm):
    form_id = "sign-out"
    template = "people/sign-out.html"
    title = button = _("Sign out of this browser")

    @cached_property
    def is_for_good(self) -> bool:
        return bool(self.session.workspace and self.session.workspace.depends_on_one_browser)

    def shown_values(self) -> dict[str, str]:
        if self.is_for_good:
            return super().shown_values() | self.saved_work.shared_names
        return super().shown_values()

    def check_session(self) -> None:
        if self.session.browser:
            super().check_session()

    def is_at_stake(self, name: str) -> bool:
        """A browser that has been disconnected already has nothing left to lose."""
        return bool(self.session.browser)

    def save(self) -> MessageRedirect:
        if self.session.browser:
            self.session.sign_out()
        if self.session.workspace:
            done = self.done(_("Signed out. The work that you left aside is open again."))
        else:
            done = self.done(_("Signed out."))
        cookies.forget_visit(self.request, done)
        return done


class DisconnectForm(DataForm):
    form_id = "disconnect"
    template = "people/disconnect.html"
    title = _("Disconnect that browser?")
    intro = _(
        "It loses access at once. If someone else may have it, or may know your recovery key, replace the key instead."
    )
    button = _("Disconnect")
    is_dangerous = True

    def __init__(self, request: HttpRequest, browser_id: UUID) -> None:
        super().__init__(request)
        other = BrowserSession.objects.filter(pk=browser_id, workspace=self.session.workspace).first()
        if not other or other == self.session.browser:
            raise Gone(self.back, _("That browser is not connected."))
        self.other = other

    def save(self) -> MessageRedirect:
        self.other.delete()
        return self.done(_("The browser is disconnected."))


class DeleteEverythingForm(WorkspaceForm):
    form_id = "delete-everything"
    template = "people/delete-everything.html"
    title = _("Delete everything?")
    button = _("Delete everything")
    is_dangerous = True

    def shown_values(self) -> dict[str, str]:
        return super().shown_values() | self.saved_work.names

    def save(self) -> MessageRedirect:
        if self.session.workspace:
            workspaces.discard(self.session.workspace)
            self.session.sign_out()
            done = self.done(_("Everything that was listed has been deleted."))
        else:
            done = self.done(
                _(
                    "This browser’s settings were deleted. It is connected to no saved work, so nothing else was."
                )
            )
        cookies.forget_visit(self.request, done)
        for name in "theme", "places", "checked":
            cookies.write(done, name, "")
        return done
