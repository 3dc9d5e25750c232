from typing import Any
from uuid import UUID

from django.core.management import BaseCommand, CommandError

from calculator.management.commands.ledgers import printable
from calculator.models import Ledger
from calculator.models.storage import consistent_read
from calculator.models.verification import UNREADABLE, faults_of

FAULTS_LISTED = 20  # For each ledger.


class Command(BaseCommand):
    help = "Check each ledger's stored totals against its entries. List the ledgers that differ, and exit with 1."

    def handle(self, *args: Any, **options: Any) -> None:
        checked = at_fault = 0
        with consistent_read():
            for ledger_id, name in Ledger.objects.order_by("pk").values_list("pk", "name").iterator():
                checked += 1
                faults = _first_faults(ledger_id)
                if faults:
                    at_fault += 1
                    self.stdout.write(f"{ledger_id}\t{printable(name)}")
                for fault in faults:
                    self.stdout.write(f"  {printable(fault)}")
        summary = f"Ledgers checked: {checked}. At fault: {at_fault}."
        if at_fault:
            raise CommandError(summary)
        self.stdout.write(summary)
        if not checked:
            self.stderr.write("This database has no ledgers. If it should, check the restore or the move.")


def _first_faults(ledger_id: UUID) -> list[str]:
    faults: list[str] = []
    unlisted = 0
    try:
        for fault in faults_of(Ledger.objects.get(pk=ledger_id)):
            if len(faults) < FAULTS_LISTED:
                faults.append(fault)
            else:
                unlisted += 1
    except UNREADABLE as error:
        faults.append(f"it holds a value that cannot be read ({error})")
    if unlisted:
        faults.append(f"and {unlisted} more")
    return faults
