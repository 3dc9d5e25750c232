"""Who may use a ledger: its people, its pipelines and its report link."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from enum import IntEnum, StrEnum, auto

from django.db import DatabaseError, models
from django.utils import timezone

from calculator.domain import limits
from calculator.models import keys
from calculator.models.ledger import Ledger
from calculator.models.storage import consistent_read
from calculator.models.workspace import Workspace

DEFAULT_TOKEN_NAME = "API"
INVITATION_LASTS = timedelta(days=7)
USE_NOTED_EVERY = timedelta(minutes=1)


class Role(IntEnum):
    READ = auto()
    RECORD = auto()
    OWNER = auto()


class AccessEnded(Exception):
    """The grant was revoked, or its ledger deleted, while the request was under way."""


class GrantQuerySet(models.QuerySet["Grant"]):
    def active(self) -> "GrantQuerySet":
        lapsed = models.Q(kind=Grant.Kind.INVITATION, made_at__lt=timezone.now() - INVITATION_LASTS)
        return self.filter(ended_at=None).exclude(lapsed)

    def opened_by(self, kind: "Grant.Kind", secret: str) -> "Grant | None":
        rows = self.active().select_related("ledger__owner")
        return rows.filter(kind=kind, secret_hash=keys.digest(secret.strip())).first()


class Grant(models.Model):
    """One that has ended stays, so that the history keeps its name."""

    class Kind(StrEnum):
        PERSON = auto()
        INVITATION = auto()
        TOKEN = auto()
        LINK = auto()

    ledger = models.ForeignKey(Ledger, models.CASCADE, related_name="grants")
    kind = models.CharField(max_length=10)
    name = models.CharField(max_length=limits.NAME_CHARACTERS)  # Empty for the link and a first owner.
    can_record = models.BooleanField()
    workspace = models.ForeignKey(Workspace, models.SET_NULL, null=True, related_name="grants")
    secret_hash = models.CharField(max_length=64, unique=True, null=True)
    has_transfer_offer = models.BooleanField(default=False)
    made_at = models.DateTimeField(null=True)
    used_at = models.DateTimeField(null=True)
    ended_at = models.DateTimeField(null=True)

    objects = GrantQuerySet.as_manager()

    class Meta:
        ordering = ["pk"]
        indexes = [models.Index(fields=["ledger", "ended_at"], name="grants_in_use")]

    @property
    def role(self) -> Role:
        if self.workspace_id == self.ledger.owner_id:
            return Role.OWNER
        return Role.RECORD if self.can_record else Role.READ

    def lock(self) -> None:
        """Takes the ledger's lock, and reads both again."""
        try:
            ledger = Ledger.objects.select_for_update().get(pk=self.ledger_id)
            self.refresh_from_db(from_queryset=Grant.objects.active().filter(kind=self.kind))
        except (Ledger.DoesNotExist, Grant.DoesNotExist) as error:
            raise AccessEnded from error
        self.ledger = ledger

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Reads of the ledger that agree with each other while others write."""
        with consistent_read():
            try:
                self.ledger.refresh_from_db()
            except Ledger.DoesNotExist as error:
                raise AccessEnded from error
            yield

    def note_use(self) -> None:
        """Anyone's use keeps the ledger's owner from being pruned."""
        self.ledger.owner.note_visit()
        now = timezone.now()
        if not self.used_at or self.used_at < now - USE_NOTED_EVERY:
            with suppress(DatabaseError):  # Reading still works on a full disk.
                Grant.objects.filter(pk=self.pk).update(used_at=now)
