"""Taking a mistaken import back, as one change."""

from dataclasses import dataclass, field, replace

from calculator.domain.entries import ENTRY_FIELDS, Entry, State, total_of
from calculator.models.history import Change, HistoryEvent
from calculator.models.storage import erase_deleted_text, in_batches
from calculator.models.writers.entries import EntryWriter


@dataclass
class AddedEntries:
    """What has become of the entries that an import added. Those that can be taken back are by number."""

    line: HistoryEvent
    releases: dict[int, Entry] = field(default_factory=dict)
    plans: dict[int, Entry] = field(default_factory=dict)
    released_since: int = 0  # Added as plans. Their release is a later fact, which stays.

    @classmethod
    def by(cls, line: HistoryEvent) -> "AddedEntries":
        added, numbers = cls(line), line.numbers_imported
        rows = line.ledger.entries.filter(number__gte=numbers.start, number__lt=numbers.stop)
        for row in rows.values("number", "planned_for", "recorded_at", *ENTRY_FIELDS).iterator():
            values = {name: row[name] for name in ENTRY_FIELDS}
            values["state"] = state = State(row["state"])
            # Release 0.2.0 stored no `planned_for`, but it did note when a plan was released.
            was_a_plan = row["planned_for"] or row["recorded_at"] > line.at
            if state is State.PLANNED:
                added.plans[row["number"]] = Entry(**values)
            elif state is State.RELEASED and was_a_plan:
                added.released_since += 1
            elif state is State.RELEASED:
                added.releases[row["number"]] = Entry(**values)
        return added

    @property
    def entries(self) -> dict[int, Entry]:
        return self.releases | self.plans

    @property
    def already_gone(self) -> int:
        """How many are voided or removed."""
        return len(self.line.numbers_imported) - len(self.entries) - self.released_since


class TakeBackWriter(EntryWriter):
    def take_back(self, added: AddedEntries, reason: str) -> None:
        """Voids the releases and removes the plans. They have been read under the ledger's lock."""
        old = list(added.entries.values())
        voided = [replace(entry, state=State.VOIDED, void_reason=reason) for entry in added.releases.values()]
        self._post(voided, old, any_size=True)
        self._store(list(added.releases), list(added.plans), reason)
        self._log(
            Change.TAKEN_BACK,
            sorted(filter(None, {entry.date for entry in old}), reverse=True),
            line=added.line.number,
            number=added.line.numbers_imported.start,
            file=added.line.details.get("file"),
            releases=len(added.releases),
            plans=len(added.plans),
            total=str(total_of(old)),
            reason=reason,
        )

    def _store(self, voided: list[int], removed: list[int], reason: str) -> None:
        rows = self.ledger.entries
        for batch in in_batches(voided):  # They keep who recorded them.
            rows.filter(number__in=batch).update(state=State.VOIDED, void_reason=reason, voided_at=self.now)
        for batch in in_batches(removed):
            rows.filter(number__in=batch).delete()
        taken_back = {*voided, *removed}
        for pk in list(self.ledger.sheets.values_list("pk", flat=True)):  # So that it can be imported afresh.
            self.ledger.sheets.get(pk=pk).forget_rows_of(taken_back)
        if removed:
            erase_deleted_text()
