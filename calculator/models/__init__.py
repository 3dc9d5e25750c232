"""Storage, ownership and transactions."""

from .owner import Owner
from .scenario import Scenario

__all__ = ["Owner", "Scenario"]
