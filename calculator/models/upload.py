import uuid
from datetime import timedelta

from django.db import models
from django.utils import timezone

from ..domain import limits
from .ledger import Ledger

KEPT_FOR = timedelta(days=1)
KEPT_PER_OWNER = 5


class Upload(models.Model):
    """A file between its preview and its confirmation. In the database, so that any server can go on."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    ledger = models.ForeignKey(Ledger, models.CASCADE, related_name="uploads")
    name = models.CharField(max_length=limits.NAME_CHARACTERS)
    created_at = models.DateTimeField(default=timezone.now)
    is_workbook = models.BooleanField()
    data = models.BinaryField()

    @staticmethod
    def is_stale() -> models.Q:
        return models.Q(created_at__lt=timezone.now() - KEPT_FOR)

    @classmethod
    def receive(cls, ledger: Ledger, name: str, data: bytes, is_workbook: bool) -> "Upload":
        own = cls.objects.filter(ledger__owner=ledger.owner_id).order_by("-created_at")
        surplus = list(own.values_list("pk", flat=True)[KEPT_PER_OWNER - 1 :])
        cls.objects.filter(models.Q(pk__in=surplus) | cls.is_stale()).delete()
        return ledger.uploads.create(name=name[: limits.NAME_CHARACTERS], data=data, is_workbook=is_workbook)
