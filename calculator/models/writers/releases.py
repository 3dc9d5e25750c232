"""Recording releases, of which some or all take their ε from plans."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import Any

from calculator.domain import limits
from calculator.domain.entries import Entry, State
from calculator.domain.notation import field_text
from calculator.domain.plan_finder import PlanFinder
from calculator.domain.refusals import Cause, Refusal
from calculator.domain.text import parse_text, plain
from calculator.models.entry import LedgerEntry, sort_date
from calculator.models.history import Change
from calculator.models.writers.entries import EntryWriter, listed_numbers


@dataclass(frozen=True, slots=True)
class Release:
    entry: Entry
    plan: LedgerEntry | None = None


class ReleaseWriter(EntryWriter):
    def release_of(
        self, row: LedgerEntry, count: int, day: date | None, note: str = "", category: str = ""
    ) -> Release:
        """The note is added to the plan's, and a category replaces the plan's."""
        plan = row.require_state(State.PLANNED)
        entry = replace(
            plan,
            count=count,
            state=State.RELEASED,
            date=day or self.ledger.policy.date_of_release(plan, self.today),
            note=parse_text("\n".join(dict.fromkeys([plan.note, note])), limits.NOTE_CHARACTERS),
            category=category or plan.category,
        )
        return Release(entry, row)

    def plans_for(self, releases: Sequence[Entry]) -> list[LedgerEntry | None]:
        """The plan that each would take, after those before it have taken theirs."""
        rows = {row.number: row for row in self._plans_like(releases)}
        finder, unreleased = PlanFinder(self.ledger.policy), {}
        for number, row in rows.items():
            finder.add(number, row.entry)
            unreleased[number] = row.count

        found: list[LedgerEntry | None] = []
        for release in releases:
            taken = next(finder.candidates(release, release.date or self.today), None)
            found.append(rows[taken] if taken else None)
            if taken:
                unreleased[taken] -= release.count
                if unreleased[taken] <= 0:
                    finder.discard(taken, rows[taken].entry)
        return found

    def release(self, releases: Sequence[Release], *, confirmed: bool = False) -> list[int]:
        """Gives their numbers. A plan's last release takes its place; an earlier part becomes a new entry."""
        plans = {each.plan.number: each.plan.entry for each in releases if each.plan}
        unreleased = {number: plan.count for number, plan in plans.items()}
        numbers, last_number = [], self.ledger.last_number
        for each in releases:
            if each.plan:
                if each.entry.count > unreleased[each.plan.number]:
                    raise Refusal(Cause.MORE_THAN_PLANNED, limit=unreleased[each.plan.number])
                unreleased[each.plan.number] -= each.entry.count
            if each.plan and not unreleased[each.plan.number]:
                numbers.append(each.plan.number)
            else:
                last_number += 1
                numbers.append(last_number)

        rests = {number: replace(plans[number], count=count) for number, count in unreleased.items() if count}
        entries = [self.dated(each.entry) for each in releases]
        posted = self._post([*entries, *rests.values()], list(plans.values()), confirmed=confirmed)
        self._store(releases, dict(zip(numbers, posted, strict=False)), rests)
        self.ledger.last_number = last_number
        self._log_releases(releases, numbers, list(plans.values()))
        return numbers

    def _plans_like(self, releases: Sequence[Entry]) -> list[LedgerEntry]:
        days = [release.date or self.today for release in releases]
        plans = self.ledger.entries.plans().filter(
            folded_label__in={plain(release.label) for release in releases},
            epsilon__in={release.epsilon for release in releases},
        )
        first, last = self.ledger.policy.period_of(min(days)), self.ledger.policy.period_of(max(days))
        if first and last:
            plans = plans.between(first.start, last.end)
        if len(releases) == 1:  # A pipeline's usual record must not read a whole series.
            return list(plans.filter(sort_date=days[0])[:1] or plans[:1])
        return list(plans)

    def _store(self, releases: Sequence[Release], entries: dict[int, Entry], rests: dict[int, Entry]) -> None:
        planned_for = []
        for number, each in zip(entries, releases, strict=True):
            planned_for.append(sort_date(each.plan.entry) if each.plan else None)
            self.planned_for[number] = each.plan.date if each.plan else None
        LedgerEntry.overwrite_all(entries, planned_for, ledger_id=self.ledger.pk, **self._signature())
        self.stored |= entries
        by_count = defaultdict(list)
        for number, rest in rests.items():
            by_count[rest.count].append(number)
        for count, numbers in by_count.items():  # They keep who planned them.
            self.ledger.entries.filter(number__in=numbers).update(count=count)

    def _log_releases(self, releases: Sequence[Release], numbers: list[int], plans: list[Entry]) -> None:
        entries, plan = [self.stored[number] for number in numbers], releases[0].plan
        details: dict[str, Any] = {}
        if len(entries) > 1:
            details["rows"] = [
                [each.label, field_text(each.epsilon), each.count] for each in entries[: limits.SPLIT_ROWS]
            ]
            details["released"] = listed_numbers(list({each.plan.number for each in releases if each.plan}))
        elif plan:
            if plan.date and plan.date != entries[0].date:
                details["due"] = plan.date.isoformat()
            if plan.number != numbers[0]:
                details["plan"] = plan.number
        self._log_entries(Change.RELEASED, numbers[0], entries, plans, **details)
