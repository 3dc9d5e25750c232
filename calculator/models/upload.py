import uuid
from datetime import timedelta

from django.db import models
from django.db.models.functions import Length
from django.utils import timezone

from calculator.domain import limits
from calculator.models.ledger import Ledger
from calculator.models.storage import erase_deleted_text

KEPT_FOR = timedelta(days=1)
# How many uploads are kept, and how many bytes. The oldest give way.
PER_OWNER = 5, 30 * limits.MEGABYTE
IN_ALL = 1_000, 100 * limits.MEGABYTE


class Upload(models.Model):
    """A file between its preview and its confirmation. In the database, so that any server can go on."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    ledger = models.ForeignKey(Ledger, models.CASCADE, related_name="uploads")
    name = models.CharField(max_length=limits.NAME_CHARACTERS)
    created_at = models.DateTimeField(default=timezone.now)
    is_workbook = models.BooleanField()
    data = models.BinaryField()  # Empty once it has been imported.

    @staticmethod
    def is_stale() -> models.Q:
        return models.Q(created_at__lt=timezone.now() - KEPT_FOR)

    def keep(self, ledger: Ledger) -> None:
        self.ledger = ledger
        self.save(force_insert=True)
        Upload.objects.filter(self.is_stale()).delete()
        _delete_oldest(Upload.objects.filter(ledger__owner=ledger.owner_id), *PER_OWNER)
        _delete_oldest(Upload.objects.all(), *IN_ALL)

    def is_imported(self) -> bool:
        return Upload.objects.filter(pk=self.pk).values_list(Length("data"), flat=True).first() == 0

    def discard_data(self) -> None:
        Upload.objects.filter(pk=self.pk).update(data=b"")
        erase_deleted_text()


def _delete_oldest(uploads: models.QuerySet[Upload], most: int, most_bytes: int) -> None:
    surplus, total_bytes = [], 0
    for number, (pk, size) in enumerate(uploads.order_by("-created_at").values_list("pk", Length("data")), 1):
        total_bytes += size
        if number > most or total_bytes > most_bytes:
            surplus.append(pk)
    Upload.objects.filter(pk__in=surplus).delete()
