"""Which rows are taken, and as what, given the parsed sheets and the user's decisions."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from types import MappingProxyType

from calculator.domain.entries import Entry, State, total_of
from calculator.imports.reading.choices import (
    DECIDED_UNASKED,
    DECISIONS,
    DOUBTS_ABOUT_STATE,
    Answers,
    Decision,
    Question,
    RowKind,
    Topic,
    ask,
    unpack_decisions,
)
from calculator.imports.reading.groups import Group, by_value, column_key, dataset_columns, sections
from calculator.imports.reading.parsing import ParsedSheet, ReadRow
from calculator.imports.reading.totals import NOISE, agree
from calculator.imports.reading.words import ColumnRole

# Of two choices that are equally close to a row, the one that is easier to undo holds.
_SAFEST_FIRST = Decision.LEAVE, Decision.PLANNED, Decision.VOIDED, Decision.RELEASED, Decision.TAKE


@dataclass(frozen=True)
class SheetSelection:
    parsed: ParsedSheet
    taken: Mapping[int, bool | None]  # By row number; None while a row is undecided.
    by_row: Mapping[int, Entry]  # The rows that are taken, each in the state that was chosen.
    kinds: Mapping[RowKind, Sequence[ReadRow]]
    groups: Sequence[Group]
    questions: Sequence[Question]
    decided_by_user: Mapping[int, Decision]  # Singly or by kind, and not by a default or a group alone.

    @property
    def lines(self) -> Sequence[ReadRow]:
        return self.parsed.lines

    @property
    def is_settled(self) -> bool:
        return (
            ColumnRole.EPSILON in self.parsed.layout.at
            and not any(column.may_be for column in self.parsed.layout.columns)
            and all(question.answer for question in self.questions)
            and None not in self.taken.values()
        )


def select_rows(
    parsed: ParsedSheet,
    answers: Answers,
    for_sheet: Decision = Decision.TAKE,
    recalled: Mapping[int, Decision | None] = MappingProxyType({}),
) -> SheetSelection:
    """`recalled` has what the user once decided about a row, or None if the row has changed since."""

    @cache
    def decide(for_groups: Decision | None, *kinds: RowKind) -> tuple[Decision | None, bool]:
        return _by_groups_and_kinds(for_groups, kinds, answers)

    groups = _groups_in_play(parsed, answers)
    for_groups = _decisions_of_groups(groups, answers, for_sheet)
    for_rows = {**recalled, **unpack_decisions(answers.get("rows", ""))}
    parsed = _with_changed_rows_doubted(parsed, recalled)
    taken: dict[int, bool | None] = {}
    by_row, decided_by_user, by_kind = {}, {}, defaultdict(list)
    for line in parsed.lines:
        number = line.row.number
        of_groups = for_groups.get(number, for_sheet)
        if number not in for_groups and line.entry and line.entry.state is State.VOIDED:
            of_groups = Decision.TAKE  # A sheet of plans may list some that were called off.
        decision, is_by_user = for_rows.get(number), True
        if not decision:
            decision, is_by_user = decide(of_groups, *line.kinds)

        taken[number] = None
        if decision is Decision.LEAVE:
            taken[number] = False
        elif decision and line.entry:
            taken[number] = True
            by_row[number] = _taken_as(decision, line.entry)
        if decision and is_by_user and taken[number] is not None:
            decided_by_user[number] = decision
        for kind in line.kinds:
            by_kind[kind].append(line)

    questions = list(parsed.questions)
    if None not in taken.values():
        questions += _about_a_total_that_differs(by_kind.get(RowKind.WRONG_TOTAL, []), by_row, answers)
    kinds = {kind: by_kind[kind] for kind in RowKind if kind in by_kind}
    return SheetSelection(parsed, taken, by_row, kinds, groups, questions, decided_by_user)


def _with_changed_rows_doubted(parsed: ParsedSheet, recalled: Mapping[int, Decision | None]) -> ParsedSheet:
    if None not in recalled.values():
        return parsed
    lines = list(parsed.lines)
    for at, line in enumerate(lines):
        if line.row.number in recalled and not recalled[line.row.number]:
            doubts = [kind for kind in line.kinds if kind not in DECIDED_UNASKED]
            lines[at] = replace(line, kinds=[RowKind.CHANGED, *doubts])
    return replace(parsed, lines=lines)


def _groups_in_play(parsed: ParsedSheet, answers: Answers) -> list[Group]:
    """The sections, and the values of each column that is asked about, opened or already decided."""
    groups, datasets = sections(parsed), dataset_columns(parsed)
    decided = {name.partition("_")[0] for name in answers if name.startswith("value-")}
    for at in range(len(parsed.layout.columns)):
        if answers.get("group") == str(at) or (decided and column_key(parsed, at) in decided):
            groups += by_value(parsed, at)
        elif at in datasets:
            groups += [group for group in by_value(parsed, at) if group.needs_answer]
    return groups


def _decisions_of_groups(
    groups: list[Group], answers: Answers, for_sheet: Decision
) -> dict[int, Decision | None]:
    """By row number. A choice about a section or a value goes before the sheet's."""
    said: dict[int, set[Decision | None]] = defaultdict(set)
    for group in groups:
        decision = DECISIONS.get(answers.get(group.key, ""))
        if decision or group.needs_answer:
            for line in group.lines:
                said[line.row.number].add(decision)

    decisions = {}
    for number, choices in said.items():
        safest = _safest(choices)
        decisions[number] = for_sheet if safest is Decision.TAKE else safest
    return decisions


def _by_groups_and_kinds(
    for_groups: Decision | None, kinds: Sequence[RowKind], answers: Answers
) -> tuple[Decision | None, bool]:
    """The decision, once every doubt is settled, and whether an answer about a kind led to it."""
    for_kinds = {kind: DECISIONS.get(answers.get(f"all-{kind}", "")) for kind in kinds}
    if RowKind.CHANGED in kinds:  # The row was an exception, so no other choice speaks for it.
        if not for_kinds[RowKind.CHANGED]:
            return None, False
        if for_groups is Decision.LEAVE:
            for_groups = Decision.TAKE

    said = {for_groups}
    for kind, answer in for_kinds.items():
        answer = answer or DECIDED_UNASKED.get(kind)
        if answer or not _settles(for_groups, kind):
            said.add(answer)
    decision = _safest(said)
    if decision is Decision.LEAVE:
        return decision, decision in for_kinds.values()
    return decision, any(for_kinds.values())


def _settles(for_groups: Decision | None, doubt: RowKind) -> bool:
    """A group's state answers a doubt about the state, but does not vouch for a release in the future."""
    if doubt not in DOUBTS_ABOUT_STATE or for_groups is Decision.TAKE:
        return False
    return not (doubt is RowKind.FUTURE and for_groups is Decision.RELEASED)


def _safest(said: set[Decision | None]) -> Decision | None:
    if None in said and Decision.LEAVE not in said:
        return None
    return next(decision for decision in _SAFEST_FIRST if decision in said)


def _taken_as(decision: Decision, entry: Entry) -> Entry:
    if not entry.epsilon:  # It can only be called off.
        return entry
    if decision is Decision.TAKE or decision.value == entry.state.value:
        return entry
    return replace(entry, state=State(decision.value), void_reason="", overspent=False)


def _about_a_total_that_differs(
    totals: list[ReadRow], by_row: dict[int, Entry], answers: Answers
) -> list[Question]:
    """Leaving a total out does not explain it: subtotals may be hiding among the rows that are taken."""
    stated = {}
    for line in totals:
        if line.total and line.total.stated and line.row.number not in by_row:
            stated[line.row.number] = line.total.stated
    if not stated:
        return []
    number = max(stated, key=stated.__getitem__)
    spent = total_of(list(by_row.values()))
    if agree(stated[number], spent, NOISE):
        return []
    key = f"-{hash(spent):x}"  # The answer does not outlive the sum that it was for.
    return [ask(answers, Topic.TOTAL_DIFFERS, str(number), key=key)]
