"""A spreadsheet into a ledger: its file, its rows, and the preview."""
