"""What a ledger remembers of a file that it has imported, so that a newer version can be compared with it."""

from collections.abc import Container

from django.db import models

from calculator.domain import limits

NO_ENTRY = 0  # In place of a number, for a row that was called off.


class RememberedSheet(models.Model):
    """The last version of one file. It holds digests and numbers, and no text but the user's corrections."""

    ledger = models.ForeignKey("Ledger", models.CASCADE, related_name="sheets")
    file_name = models.CharField(max_length=limits.NAME_CHARACTERS)
    header = models.JSONField()  # A digest of each column's title.
    choices = models.JSONField()  # imports/memory.py writes and reads them.
    rows = models.JSONField()  # By the digest of a row as it was taken: the entry of each such row.
    # The span of its rows' dates. A row without one counts as `date.min`.
    earliest = models.DateField()
    latest = models.DateField()

    class Meta:
        ordering = ["-pk"]  # A newer version is a new record, so the latest comes first.

    @property
    def numbers(self) -> list[int]:
        return [number for numbers in self.rows.values() for number in numbers if number != NO_ENTRY]

    def forget_rows_of(self, entries: Container[int]) -> None:
        """They then count as new. With no row left, the choices that led to them go too."""
        rows = {}
        for digest, numbers in self.rows.items():
            kept = [number for number in numbers if number not in entries]
            if kept:
                rows[digest] = kept
        if rows == self.rows:
            return
        self.rows = rows
        if self.numbers:
            self.save(update_fields=["rows"])
        else:
            self.delete()
