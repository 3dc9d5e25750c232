"""Whoever saved something. There are no accounts: sessions and a recovery key point here."""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, timedelta
from itertools import count

from django.db import models, transaction
from django.utils import timezone

from ..domain import limits
from . import keys

FIRST_SAVE_WINDOW = timedelta(minutes=5)


def today() -> date:
    return timezone.now().date()


class Owner(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    created_at = models.DateTimeField(default=timezone.now)
    last_seen = models.DateField(default=today)
    first_save_hash = models.CharField(max_length=64, unique=True, null=True)
    recovery_hash = models.CharField(max_length=64, unique=True, null=True)
    # An absorbed owner stays as a pointer, so that its key and its other browsers keep working.
    merged_into = models.ForeignKey("self", models.CASCADE, null=True, related_name="absorbed")

    @classmethod
    def find(cls, **lookup: object) -> "Owner | None":
        owner = cls.objects.select_related("merged_into").filter(**lookup).first()
        return owner and (owner.merged_into or owner)

    @classmethod
    def for_first_save(cls, browser_secret: str) -> "Owner":
        """Parallel first saves carry no session yet. A secret that they share gives them one owner."""
        key = keys.digest("first save", browser_secret)
        expired = cls.objects.filter(first_save_hash=key, created_at__lt=timezone.now() - FIRST_SAVE_WINDOW)
        expired.update(first_save_hash=None)
        return cls.objects.get_or_create(first_save_hash=key)[0]

    @contextmanager
    def locked(self) -> Iterator["Owner"]:
        """A transaction on the owner who holds this one's work now."""
        with transaction.atomic():
            owner = Owner.objects.select_for_update().get(pk=self.pk)
            while owner.merged_into_id:
                owner = Owner.objects.select_for_update().get(pk=owner.merged_into_id)
            yield owner

    def mark_seen(self) -> None:
        if self.last_seen < today():
            Owner.objects.filter(pk=self.pk).update(last_seen=today())

    def discard(self) -> None:
        with self.locked() as owner:
            list(owner.ledgers.select_for_update())  # So that no entry arrives between the deletes.
            owner.delete()

    def replace_recovery_key(self) -> str:
        key = keys.new_recovery_key()
        with self.locked() as owner:
            owner.absorbed.update(recovery_hash=None)
            owner.recovery_hash = keys.recovery_digest(key)
            owner.save(update_fields=["recovery_hash"])
        return key

    def absorb(self, other: "Owner") -> None:
        """Take over the other's work, whatever the limits: a recovery must lose nothing."""
        first, second = sorted((self, other), key=lambda owner: owner.pk)  # One lock order, so no deadlock.
        with first.locked(), second.locked(), self.locked() as keeper, other.locked() as giver:
            if keeper == giver:
                return
            kept = set(keeper.scenarios.values_list("name", flat=True))
            taken = kept | set(giver.scenarios.values_list("name", flat=True))
            for scenario in giver.scenarios.filter(name__in=kept):
                scenario.name = _unused_name(scenario.name, taken)
                taken.add(scenario.name)
                scenario.save(update_fields=["name"])
            giver.scenarios.update(owner=keeper)
            giver.ledgers.update(owner=keeper)
            Owner.objects.filter(models.Q(pk=giver.pk) | models.Q(merged_into=giver)).update(
                merged_into=keeper
            )


def _unused_name(name: str, taken: set[str]) -> str:
    suffixes = (f" ({number})" for number in count(2))
    names = (name[: limits.NAME_CHARACTERS - len(suffix)] + suffix for suffix in suffixes)
    return next(name for name in names if name not in taken)
