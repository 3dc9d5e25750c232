"""Someone's saved work. There are no accounts: browser sessions and a recovery key point here."""

import uuid
from contextlib import suppress
from datetime import timedelta

from django.db import DatabaseError, IntegrityError, models, transaction
from django.utils import timezone

from calculator.domain import limits
from calculator.domain.refusals import Cause, Refusal
from calculator.models import keys
from calculator.models.owner import today

LASTS = timedelta(days=400)  # The longest that browsers keep a cookie.


REPEAT_WINDOW = timedelta(minutes=5)


class Workspace(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    created_at = models.DateTimeField(default=timezone.now)
    last_seen = models.DateField(default=today)
    # The one that its person gave themselves, for the ledgers that they make. An inviter's label is not it.
    name = models.CharField(max_length=limits.NAME_CHARACTERS, default="")

    @classmethod
    def lock(cls, *workspaces: "Workspace") -> None:
        """Until the transaction ends. Rows that only point to a workspace can still be written."""
        list(
            cls.objects.select_for_update(no_key=True)
            .filter(pk__in=[each.pk for each in workspaces])
            .order_by("pk")
        )

    @classmethod
    def with_key(cls, key_hash: str) -> "Workspace | None":
        return cls.objects.filter(recovery_keys__key_hash=key_hash).first()

    @property
    def has_key(self) -> bool:
        return self.recovery_keys.exists()

    @property
    def has_work(self) -> bool:
        return self.scenarios.exists() or self.grants.active().exists()

    def choose_name(self, name: str) -> None:
        self.name = name
        self.save(update_fields=["name"])

    @property
    def depends_on_one_browser(self) -> bool:
        return not self.has_key and BrowserSession.live().filter(workspace=self).count() == 1

    def check_room_for_a_ledger(self) -> None:
        if self.ledgers.count() >= limits.LEDGERS:
            raise Refusal(Cause.TOO_MANY_LEDGERS, limit=limits.LEDGERS)

    def note_visit(self) -> None:
        if self.last_seen < today():
            with suppress(DatabaseError):  # Reading still works on a full disk.
                Workspace.objects.filter(pk=self.pk).update(last_seen=today())


class RecoveryKey(models.Model):
    """A workspace has one, except where release 0.1.0 joined two workspaces and kept the keys of both."""

    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="recovery_keys")
    key_hash = models.CharField(max_length=64, unique=True)
    made_at = models.DateTimeField(null=True)


class BrowserSession(models.Model):
    """One browser's connection to one workspace."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="browsers")
    secret_hash = models.CharField(max_length=64, unique=True)
    attempt_hash = models.CharField(max_length=64, unique=True, null=True)
    name = models.CharField(max_length=50)
    connected_at = models.DateTimeField(null=True)
    last_seen = models.DateTimeField()
    # If not, this browser's own first save made the workspace.
    has_used_key = models.BooleanField(default=False)

    class Meta:
        ordering = ["-last_seen"]

    @classmethod
    def live(cls) -> "models.QuerySet[BrowserSession]":
        return cls.objects.filter(last_seen__gt=timezone.now() - LASTS).select_related("workspace")

    @classmethod
    def connect(cls, workspace: Workspace | None, attempt: str, name: str) -> "tuple[BrowserSession, str]":
        """A connection and its secret, to a new workspace if none is given.

        A double click or parallel first saves share an `attempt`, and so get one and the same connection.
        """
        now, attempt_hash = timezone.now(), keys.digest(attempt, str(workspace and workspace.pk))
        same = cls.objects.filter(attempt_hash=attempt_hash)
        same.filter(connected_at__lt=now - REPEAT_WINDOW).update(attempt_hash=None)
        browser = cls(attempt_hash=attempt_hash, name=name, connected_at=now, last_seen=now)
        try:
            with transaction.atomic():
                browser.has_used_key = workspace is not None
                browser.workspace = workspace or Workspace.objects.create()
                browser.secret_hash = keys.digest(browser._secret)
                browser.save(force_insert=True)
        except IntegrityError:
            browser = same.get()
        return browser, browser._secret

    @classmethod
    def is_repeat_for(cls, workspace: Workspace, attempt: str) -> bool:
        """Whether connecting with this `attempt` to a new workspace would find that one."""
        same = workspace.browsers.filter(attempt_hash=keys.digest(attempt, str(None)))
        return same.filter(connected_at__gte=timezone.now() - REPEAT_WINDOW).exists()

    @property
    def code(self) -> str:
        """Tells two browsers of one kind apart. Each finds its own on the Data page."""
        return keys.digest("code", str(self.pk))[:4].upper()

    @property
    def _secret(self) -> str:
        return keys.derive("browser", str(self.pk), str(self.attempt_hash))

    def replace_recovery_key(self, key: str) -> None:
        """Whoever had the old key may have connected with it, so every other browser is disconnected."""
        self.workspace.browsers.exclude(pk=self.pk).delete()
        self.workspace.recovery_keys.all().delete()
        self.workspace.recovery_keys.create(key_hash=keys.recovery_digest(key), made_at=timezone.now())
