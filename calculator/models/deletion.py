"""What follows the deletion of a ledger: its members are told, and its rows are erased.

A deleted ledger has no owner and no grants, so nothing leads to it. A large one is then erased in short
transactions, as SQLite lets only one write at a time.
"""

import logging
import time
from collections.abc import Iterable
from datetime import timedelta
from threading import Lock, Thread

from django.db import DatabaseError, connection, models, transaction
from django.utils import timezone

from calculator.domain import limits
from calculator.models.ledger import Ledger
from calculator.models.storage import erase_deleted_text
from calculator.models.workspace import Workspace

NOTICE_LISTED_FOR = timedelta(days=30)
ROWS_IN_A_STEP = 2_000
PAUSE_SECONDS = 0.12  # A writer that waits for SQLite tries again every 0.1 s.
RETRY_SECONDS = 30

_erasing = Lock()  # A second thread would fill the pauses of the first.


class DeletionNoticeQuerySet(models.QuerySet["DeletionNotice"]):
    def recent(self) -> "DeletionNoticeQuerySet":
        return self.filter(deleted_at__gt=timezone.now() - NOTICE_LISTED_FOR)


class DeletionNotice(models.Model):
    """Tells one member that a ledger has gone from their list. Its name is all that is kept of it."""

    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="deletion_notices")
    ledger_id = models.UUIDField()
    name = models.CharField(max_length=limits.NAME_CHARACTERS)
    deleted_at = models.DateTimeField()
    has_new_owner = models.BooleanField(default=False)  # Then it was not deleted, but rescued from them.

    objects = DeletionNoticeQuerySet.as_manager()

    class Meta:
        ordering = ["-pk"]


def delete_ledgers(ledgers: Iterable[Ledger]) -> None:
    """The caller holds their locks. What fits in one step is erased at once, and the rest after the commit."""
    allowance = ROWS_IN_A_STEP
    for ledger in ledgers:
        _tell_members(ledger)
        ledger.grants.all().delete()
        Ledger.objects.filter(pk=ledger.pk).update(owner=None)
        allowance -= _erase_rows(ledger, allowance)
    erase_deleted_text()
    if not allowance:
        transaction.on_commit(erase_in_background)


def erase_deleted_ledgers() -> None:
    """Safe to stop at any point, and to run in several processes."""
    with _erasing:
        while _erase_one_step():
            time.sleep(PAUSE_SECONDS)
    erase_deleted_text()


def erase_in_background() -> None:
    Thread(target=_erase_until_done, daemon=True).start()


def _erase_until_done() -> None:
    while True:
        try:
            erase_deleted_ledgers()
            return
        except DatabaseError as error:
            logging.getLogger(__name__).warning("Erasing deleted ledgers will be tried again: %s", error)
        finally:
            connection.close()
        time.sleep(RETRY_SECONDS)


def _erase_one_step() -> bool:
    """False if nothing was left to erase."""
    deleted = Ledger.including_deleted.filter(owner=None).order_by("pk")
    if not deleted.exists():  # Without taking SQLite's write lock.
        return False
    with transaction.atomic():
        ledger = deleted.select_for_update().first()
        if ledger:
            _erase_rows(ledger, ROWS_IN_A_STEP)
    return True


def _erase_rows(ledger: Ledger, most: int) -> int:
    """Gives their number. If that is less than `most`, the ledger itself has gone too."""
    erased = 0
    for table in ledger.entries, ledger.history, ledger.idempotency_keys, ledger.running_totals:
        some = table.order_by().values_list("pk", flat=True)[: most - erased]
        count, _ = table.model.objects.filter(pk__in=some).delete()
        erased += count
        if erased == most:
            return erased
    ledger.delete()
    return erased


def _tell_members(ledger: Ledger) -> None:
    members = Workspace.objects.filter(pk__in=ledger.grants.active().values("workspace"))
    for member in members.exclude(ledgers=ledger):
        member.deletion_notices.create(ledger_id=ledger.pk, name=ledger.name, deleted_at=timezone.now())
