"""Cells to entries, with a question for whatever is doubtful."""
