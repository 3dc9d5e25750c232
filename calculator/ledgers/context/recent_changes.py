"""The last changes of many ledgers, in a fixed number of queries that never walk a pipeline's lines."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import timedelta
from fractions import Fraction
from operator import attrgetter
from uuid import UUID

from django.db.models import Count, OuterRef, Subquery
from django.utils import timezone
from django.utils.translation import gettext as _

from calculator.ledgers.context.history import sentences_of
from calculator.models import HistoryEvent, Ledger
from calculator.models.history import Change
from calculator.web import figures
from calculator.web.wording import sentences

WEEK = timedelta(days=7)
CHANGES_SHOWN = 100


@dataclass(frozen=True, slots=True)
class RecentChange:
    event: HistoryEvent
    times: int = 1  # The latest of a ledger's routine lines stands for them all.

    def in_words(self, places: int) -> str:
        what = _in_brief(self.event, places)
        if self.times == 1:
            return what
        words = {"times": f"{self.times:,}", "what": what}
        return _("Pipelines recorded entries %(times)s times. The latest: %(what)s") % words


class RecentChanges:
    def __init__(self, ledgers: Collection[UUID]) -> None:
        since = timezone.now() - WEEK
        week = HistoryEvent.objects.filter(at__gte=since)
        notable = week.filter(is_routine=False)
        own = {"ledger": OuterRef("pk")}
        counted = notable.filter(**own).order_by().values("ledger").annotate(lines=Count("*"))
        summaries = Ledger.objects.filter(pk__in=ledgers).values(
            "history_lines",
            last=Subquery(HistoryEvent.objects.filter(**own).reverse().values("pk")[:1]),
            first_number=Subquery(week.filter(**own).order_by("at", "pk").values("number")[:1]),
            notable_lines=Subquery(counted.values("lines")),
            last_routine=Subquery(
                week.filter(is_routine=True, **own).order_by("-at", "-pk").values("pk")[:1]
            ),
        )

        last_lines, routine_times = [], {}
        for summary in summaries:
            if summary["last"]:
                last_lines.append(summary["last"])
            if summary["last_routine"]:
                # Lines are numbered without gaps, so the many routine ones need not be counted.
                lines_in_week = summary["history_lines"] - summary["first_number"] + 1
                routine_times[summary["last_routine"]] = lines_in_week - (summary["notable_lines"] or 0)
        latest_first = notable.filter(ledger__in=ledgers).order_by("-at", "-pk")
        notable_lines = list(latest_first.values_list("pk", flat=True)[: CHANGES_SHOWN + 1])
        self.has_more = len(notable_lines) > CHANGES_SHOWN
        times = dict.fromkeys(notable_lines[:CHANGES_SHOWN], 1) | routine_times

        events = HistoryEvent.objects.select_related("by").order_by().in_bulk({*last_lines, *times})
        self.last_of_each = [RecentChange(events[pk]) for pk in last_lines]
        self.in_week = [RecentChange(events[pk], times[pk]) for pk in times]
        self.in_week.sort(key=attrgetter("event.at", "event.pk"), reverse=True)


def _in_brief(event: HistoryEvent, places: int) -> str:
    """Only the ledger's own history spells a batch out."""
    details = event.details
    if "rows" not in details:
        return sentences_of(event, places)
    if event.change == Change.PLANNED:
        sentence = _("Planned %(entries)s entries together, with a total ε of %(total)s.")
    else:
        sentence = _("Released %(entries)s entries together, with a total ε of %(total)s.")
    sentence %= {"entries": details["entries"], "total": figures.spent(Fraction(details["total"]), places)}
    if "overspent" in details:
        return sentences([sentence, _("Recorded as an overspend.")])
    return sentence
