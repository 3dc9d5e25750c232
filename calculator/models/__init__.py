"""Storage and transactions. Locks are taken in one order: workspaces by id, then ledgers by id."""

from calculator.models.deletion import DeletionNotice
from calculator.models.entry import LedgerEntry
from calculator.models.grant import Grant
from calculator.models.history import HistoryEvent
from calculator.models.ledger import Ledger
from calculator.models.repeats import IdempotencyKey, SentForm
from calculator.models.running_total import RunningTotal
from calculator.models.scenario import Scenario
from calculator.models.sheet import RememberedSheet
from calculator.models.upload import Upload
from calculator.models.workspace import BrowserSession, RecoveryKey, Workspace
from calculator.models.writers.access import AccessWriter
from calculator.models.writers.entries import EntryWriter
from calculator.models.writers.imports import ImportWriter
from calculator.models.writers.joining import JoiningWriter
from calculator.models.writers.releases import ReleaseWriter
from calculator.models.writers.settings import SettingsWriter

__all__ = [
    "AccessWriter",
    "BrowserSession",
    "DeletionNotice",
    "EntryWriter",
    "Grant",
    "HistoryEvent",
    "IdempotencyKey",
    "ImportWriter",
    "JoiningWriter",
    "Ledger",
    "LedgerEntry",
    "RecoveryKey",
    "ReleaseWriter",
    "RememberedSheet",
    "RunningTotal",
    "Scenario",
    "SentForm",
    "SettingsWriter",
    "Upload",
    "Workspace",
]
