"""What ledgers are called where several stand side by side."""

from collections import Counter
from collections.abc import Iterable
from uuid import UUID

from django.utils.translation import gettext as _

from calculator.domain.text import plain
from calculator.models import Ledger
from calculator.web.dates import time_name


def ledger_labels(ledgers: Iterable[Ledger]) -> dict[UUID, str]:
    """Each ledger's name, with as much more as it takes to tell it from the others."""
    by_id = {ledger.pk: ledger for ledger in ledgers}
    labels = {pk: ledger.name for pk, ledger in by_id.items()}
    for longer_label in (_with_time, _with_start_of_id, _with_whole_id):
        uses = Counter(map(plain, labels.values()))
        for pk, ledger in by_id.items():
            if uses[plain(labels[pk])] > 1:
                labels[pk] = longer_label(ledger)
    return labels


def _with_time(ledger: Ledger, id_text: str = "") -> str:
    words = {"name": ledger.name, "time": time_name(ledger.created_at, ledger.zone), "id": id_text}
    if id_text:
        return _("%(name)s (created %(time)s, ID %(id)s)") % words
    return _("%(name)s (created %(time)s)") % words


def _with_start_of_id(ledger: Ledger) -> str:
    return _with_time(ledger, ledger.pk.hex[:4])


def _with_whole_id(ledger: Ledger) -> str:
    return _with_time(ledger, str(ledger.pk))
