"""Storage and transactions. Locks are taken in one order: owners by id, then ledgers by id."""

from calculator.models.entry import LedgerEntry
from calculator.models.grant import Grant
from calculator.models.history import Event
from calculator.models.ledger import Ledger
from calculator.models.repeats import FormReceipt, Receipt
from calculator.models.running_total import Tally
from calculator.models.scenario import Scenario
from calculator.models.upload import Upload
from calculator.models.workspace import Browser, Owner, RecoveryKey
from calculator.models.writers.access import Sharing
from calculator.models.writers.entries import Books
from calculator.models.writers.settings import Setup

__all__ = [
    "Books",
    "Browser",
    "Event",
    "FormReceipt",
    "Grant",
    "Ledger",
    "LedgerEntry",
    "Owner",
    "Receipt",
    "RecoveryKey",
    "Scenario",
    "Setup",
    "Sharing",
    "Tally",
    "Upload",
]
