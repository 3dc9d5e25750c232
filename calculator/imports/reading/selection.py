"""Which rows are taken, given a parsed sheet, the user's decisions and what the ledger already holds."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from fractions import Fraction
from functools import cache

from calculator.domain.entries import Entry, State
from calculator.imports.reading.choices import DECISIONS, TAKEN_UNASKED, Answers, Kind, unpack_decisions
from calculator.imports.reading.parsing import Line, ParsedSheet
from calculator.imports.reading.words import ColumnRole

Held = Iterable[tuple[str, Fraction, int, date | None, str]]  # Label, ε, count, date and state.


@dataclass(frozen=True)
class RowSelection:
    parsed: ParsedSheet
    lines: Sequence[Line]
    taken: Mapping[int, bool | None]  # By row number; None while a row is undecided.
    kinds: Mapping[Kind, Sequence[Line]]
    entries: Sequence[Entry]

    @property
    def is_settled(self) -> bool:
        return (
            ColumnRole.EPSILON in self.parsed.layout.at
            and not any(column.may_be for column in self.parsed.layout.columns)
            and all(question.answer for question in self.parsed.questions)
            and None not in self.taken.values()
        )


def select_rows(parsed: ParsedSheet, answers: Answers, held: Held = ()) -> RowSelection:
    @cache
    def by_kinds(*kinds: Kind) -> bool | None:
        """A row is taken only once every doubt about it is settled."""
        said = {DECISIONS.get(answers.get(f"all-{kind}", ""), TAKEN_UNASKED.get(kind)) for kind in kinds}
        return False if False in said else None if None in said else True

    lines, decisions = _with_held(parsed.lines, held), unpack_decisions(answers.get("rows", ""))
    taken, kinds = {}, defaultdict(list)
    for line in lines:
        decision = decisions.get(line.row.number, by_kinds(*line.kinds))
        taken[line.row.number] = None if decision and not line.entry else decision
        for kind in line.kinds:
            kinds[kind].append(line)
    entries = [line.entry for line in lines if line.entry and taken[line.row.number]]
    return RowSelection(parsed, lines, taken, {kind: kinds[kind] for kind in Kind if kind in kinds}, entries)


def _with_held(lines: Sequence[Line], held: Held) -> Sequence[Line]:
    """Each of the ledger's entries accounts for one row: in its own state if it can, else in any."""
    left, lines = Counter(held), list(lines)
    waiting = {at: line.entry for at, line in enumerate(lines) if line.entry and left}
    for state in None, *State:
        for at, entry in list(waiting.items()):
            if left[same := (entry.label, entry.epsilon, entry.count, entry.date, state or entry.state)]:
                left[same] -= 1
                del waiting[at]
                # Leaving out a release that the ledger only plans would leave it unrecorded.
                is_plan = entry.state is State.RELEASED and state is State.PLANNED
                others = [kind for kind in lines[at].kinds if kind is not Kind.RELEASE]
                lines[at] = replace(lines[at], kinds=[*others, Kind.HELD_AS_PLAN if is_plan else Kind.HELD])
    return lines
