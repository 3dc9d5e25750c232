"""What the templates of a ledger are given."""
