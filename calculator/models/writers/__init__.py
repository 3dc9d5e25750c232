"""Every change to a ledger. Each is checked, and noted in the history."""
