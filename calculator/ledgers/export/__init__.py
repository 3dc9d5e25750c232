"""A ledger as CSV or .xlsx."""
