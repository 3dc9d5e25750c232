"""Released migrations import `today` from here."""

from datetime import date

from django.utils import timezone


def today() -> date:
    return timezone.now().date()
