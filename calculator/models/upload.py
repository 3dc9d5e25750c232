import uuid
from datetime import timedelta
from itertools import accumulate

from django.db import models
from django.db.models.functions import Length
from django.utils import timezone

from calculator.domain import limits
from calculator.models.ledger import Ledger
from calculator.models.storage import erase_deleted_text

KEPT_FOR = timedelta(days=1)
# How many uploads are kept, and how many bytes. The oldest give way.
PER_OWNER, IN_ALL = (5, 30 * limits.MEGABYTE), (1_000, 100 * limits.MEGABYTE)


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
        everyones = Upload.objects.order_by("-created_at").values_list("pk", Length("data"))
        owners = everyones.filter(ledger__owner=ledger.owner_id)
        for uploads, (most, most_bytes) in (owners, PER_OWNER), (everyones, IN_ALL):
            sums = accumulate(size for _, size in uploads)
            surplus = [pk for at, (pk, _) in enumerate(uploads) if next(sums) > most_bytes or at >= most]
            Upload.objects.filter(models.Q(pk__in=surplus) | self.is_stale()).delete()

    def is_imported(self) -> bool:
        return Upload.objects.filter(pk=self.pk).values_list(Length("data"), flat=True).first() == 0

    def discard_data(self) -> None:
        Upload.objects.filter(pk=self.pk).update(data=b"")
        erase_deleted_text()
