"""Whoever saved something. There are no accounts: browsers and a recovery key point here."""

import uuid
from contextlib import suppress
from datetime import date

from django.db import DatabaseError, models
from django.utils import timezone

from calculator.models import keys


def today() -> date:
    return timezone.now().date()


class Owner(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    created_at = models.DateTimeField(default=timezone.now)
    last_seen = models.DateField(default=today)

    @classmethod
    def lock(cls, *owners: "Owner") -> None:
        """Until the transaction ends. Rows that only point to an owner can still be written."""
        list(
            cls.objects.select_for_update(no_key=True)
            .filter(pk__in=[each.pk for each in owners])
            .order_by("pk")
        )

    @classmethod
    def with_key(cls, typed: str) -> "Owner | None":
        return cls.objects.filter(recovery_keys__key_hash=keys.recovery_digest(typed)).first()

    @property
    def has_key(self) -> bool:
        return self.recovery_keys.exists()

    @property
    def has_work(self) -> bool:
        return self.scenarios.exists() or self.grants.active().exists()

    def mark_seen(self) -> None:
        if self.last_seen < today():
            with suppress(DatabaseError):  # Reading still works on a full disk.
                Owner.objects.filter(pk=self.pk).update(last_seen=today())


class RecoveryKey(models.Model):
    """An owner has one, except where release 0.1.0 joined two owners and kept the keys of both."""

    owner = models.ForeignKey(Owner, models.CASCADE, related_name="recovery_keys")
    key_hash = models.CharField(max_length=64, unique=True)
    made_at = models.DateTimeField(null=True)
