"""The list of ledgers, and each one's entries, series, split, history, report and export."""
