"""Who may use a ledger: its people, its pipelines and its report link."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta
from enum import IntEnum, StrEnum, auto

from django.db import DatabaseError, models
from django.utils import timezone

from calculator.domain import limits
from calculator.domain.periods import Period
from calculator.domain.text import plain
from calculator.models import keys
from calculator.models.ledger import Ledger
from calculator.models.owner import today
from calculator.models.storage import consistent_read
from calculator.models.workspace import BrowserSession, RecoveryKey, Workspace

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
        lapsed = models.Q(kind__in=INVITING, made_at__lt=timezone.now() - INVITATION_LASTS)
        return self.filter(ended_at=None).exclude(lapsed)

    def people(self) -> "GrantQuerySet":
        return self.filter(kind=Grant.Kind.PERSON)

    def with_secret(self, secret: str) -> "GrantQuerySet":
        return self.filter(secret_hash=keys.digest(secret.strip())).select_related("ledger")

    def without_reachable_owner(self) -> "GrantQuerySet":
        """To the ledgers whose owner has neither a recovery key nor a connected browser."""
        owner = models.OuterRef("ledger__owner")
        has_key = models.Exists(RecoveryKey.objects.filter(workspace=owner))
        has_browser = models.Exists(BrowserSession.live().filter(workspace=owner))
        return self.active().filter(~has_key, ~has_browser).select_related("ledger")

    def opened_by(self, kind: "Grant.Kind", secret: str) -> "Grant | None":
        for grant in self.with_secret(secret)[:1]:
            has_lapsed = grant.lapses_at and grant.lapses_at < timezone.now()
            if grant.kind == kind and not grant.ended_at and not has_lapsed:
                return grant
        return None


class Grant(models.Model):
    """One that has ended stays, so that the history keeps its name."""

    class Kind(StrEnum):
        PERSON = auto()
        INVITATION = auto()
        TOKEN = auto()
        LINK = auto()
        RESCUE = auto()  # The operator's invitation, to become the owner.

    ledger = models.ForeignKey(Ledger, models.CASCADE, related_name="grants")
    kind = models.CharField(max_length=10)
    name = models.CharField(max_length=limits.NAME_CHARACTERS)  # Empty for the link and a first owner.
    can_record = models.BooleanField()
    workspace = models.ForeignKey(Workspace, models.SET_NULL, null=True, related_name="grants")
    # The member or former member whom an invitation is for.
    meant_for = models.ForeignKey(Workspace, models.SET_NULL, null=True, related_name="invitations")
    # Not unique, as one link may invite to several ledgers.
    secret_hash = models.CharField(max_length=64, db_index=True, null=True)
    has_transfer_offer = models.BooleanField(default=False)
    # The one period that a link opens. Without them it opens all dates.
    first_day = models.DateField(null=True)
    last_day = models.DateField(null=True)
    made_by = models.ForeignKey(
        "self", models.DO_NOTHING, null=True, related_name="+", db_index=False, db_constraint=False
    )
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

    @property
    def lapses_at(self) -> datetime | None:
        return self.made_at + INVITATION_LASTS if self.kind in INVITING and self.made_at else None

    @property
    def period(self) -> Period | None:
        """The one that this link opens, unless the ledger has come to renew differently."""
        period = self.ledger.policy.period_of(self.first_day) if self.first_day else None
        if period and (period.start, period.end) == (self.first_day, self.last_day):
            return period
        return None

    @property
    def has_lost_its_period(self) -> bool:
        """Then it opens nothing, as any report would show more than its maker chose."""
        return bool(self.first_day) and not self.period

    @property
    def person(self) -> object:
        """Equal for one person's memberships and invitations. Only someone without saved work goes by a name."""
        return self.workspace_id or self.meant_for_id or plain(self.name) or self.secret_hash

    @property
    def has_lost_its_owner(self) -> bool:
        if self.role is Role.OWNER:
            return False
        return Grant.objects.filter(pk=self.pk).without_reachable_owner().exists()

    def end(self) -> None:
        Grant.objects.filter(pk=self.pk).update(
            ended_at=timezone.now(), secret_hash=None, has_transfer_offer=False
        )

    def lock(self) -> None:
        """Takes the ledger's lock, and reads both again."""
        try:
            ledger = Ledger.objects.select_for_update().get(pk=self.ledger_id)
            if self.kind != Grant.Kind.TOKEN:
                self.refresh_from_db(from_queryset=Grant.objects.active().filter(kind=self.kind))
            elif not Grant.objects.filter(pk=self.pk, ended_at=None).exists():
                raise AccessEnded  # Nothing else changes in a token.
        except (Ledger.DoesNotExist, Grant.DoesNotExist) as error:
            raise AccessEnded from error
        self.ledger = ledger

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Reads of the ledger that agree with each other while others write."""
        with consistent_read():
            try:
                self.ledger.refresh_from_db(from_queryset=Ledger.objects.all())
            except Ledger.DoesNotExist as error:
                raise AccessEnded from error
            yield

    def note_use(self) -> None:
        """Anyone's use keeps the ledger's owner from being pruned."""
        now = timezone.now()
        if self.used_at and self.used_at >= now - USE_NOTED_EVERY:
            return
        with suppress(DatabaseError):  # Reading still works on a full disk.
            Workspace.objects.filter(ledgers=self.ledger_id, last_seen__lt=today()).update(last_seen=today())
            Grant.objects.filter(pk=self.pk).update(used_at=now)


INVITING = Grant.Kind.INVITATION, Grant.Kind.RESCUE


def lock_all(grants: Iterable[Grant]) -> list[Grant]:
    """Takes their ledgers' locks, in the one order. Gives those that have not ended meanwhile, read again."""
    before = {grant.pk: grant for grant in grants}
    locking = Ledger.objects.select_for_update().filter(pk__in=[grant.ledger_id for grant in before.values()])
    ledgers = {ledger.pk: ledger for ledger in locking.order_by("pk")}
    locked = []
    for grant in Grant.objects.active().filter(pk__in=before).order_by("ledger_id"):
        if grant.kind == before[grant.pk].kind:  # An invitation that was accepted is someone's membership.
            grant.ledger = ledgers[grant.ledger_id]
            locked.append(grant)
    return locked
