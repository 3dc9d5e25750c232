"""Storage, ownership and transactions."""

from .entry import BudgetChange, LedgerEntry, Receipt
from .ledger import Ledger
from .owner import Owner
from .scenario import Scenario
from .upload import Upload

__all__ = ["BudgetChange", "Ledger", "LedgerEntry", "Owner", "Receipt", "Scenario", "Upload"]
