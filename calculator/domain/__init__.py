"""The arithmetic and the rules. Standard library only."""
