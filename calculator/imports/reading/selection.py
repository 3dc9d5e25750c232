"""Which rows are taken, given a parsed sheet and the user's decisions."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from calculator.domain.entries import Entry
from calculator.imports.reading.choices import DECISIONS, TAKEN_UNASKED, Answers, Kind, unpack_decisions
from calculator.imports.reading.parsing import Line, ParsedSheet
from calculator.imports.reading.words import ColumnRole


@dataclass(frozen=True)
class RowSelection:
    parsed: ParsedSheet
    lines: Sequence[Line]
    taken: Mapping[int, bool | None]  # By row number; None while a row is undecided.
    kinds: Mapping[Kind, Sequence[Line]]
    by_place: dict[
        str, Entry
    ]  # The rows that are taken. A place is short, unique, and fit for a field's name.

    @property
    def entries(self) -> list[Entry]:
        return list(self.by_place.values())

    @property
    def is_settled(self) -> bool:
        return (
            ColumnRole.EPSILON in self.parsed.layout.at
            and not any(column.may_be for column in self.parsed.layout.columns)
            and all(question.answer for question in self.parsed.questions)
            and None not in self.taken.values()
        )


def select_rows(parsed: ParsedSheet, answers: Answers) -> RowSelection:
    @cache
    def by_kinds(*kinds: Kind) -> bool | None:
        """A row is taken only once every doubt about it is settled."""
        said = {DECISIONS.get(answers.get(f"all-{kind}", ""), TAKEN_UNASKED.get(kind)) for kind in kinds}
        return False if False in said else None if None in said else True

    lines, decisions = parsed.lines, unpack_decisions(answers.get("rows", ""))
    taken, kinds = {}, defaultdict(list)
    for line in lines:
        decision = decisions.get(line.row.number, by_kinds(*line.kinds))
        taken[line.row.number] = None if decision and not line.entry else decision
        for kind in line.kinds:
            kinds[kind].append(line)
    entries = {str(line.row.number): line.entry for line in lines if line.entry and taken[line.row.number]}
    return RowSelection(parsed, lines, taken, {kind: kinds[kind] for kind in Kind if kind in kinds}, entries)
