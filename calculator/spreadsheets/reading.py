"""The account of how a file was read: entries, problems, questions and whatever was left out."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum, auto

from ..domain.dates import Order
from ..domain.ledger import Entry
from ..domain.refusals import Refusal
from .columns import Role
from .table import Row


class Topic(StrEnum):
    SHEET = auto()
    COLUMN = auto()
    MAYBE_COUNT = auto()
    BLANK_COUNT = auto()
    COMMA = auto()
    DATE_ORDER = auto()
    STATE = auto()
    ABOVE_HEADER = auto()
    MAYBE_TOTAL = auto()
    WRONG_TOTAL = auto()
    LARGER_TOTAL = auto()
    BALANCE = auto()
    JOINED_ROWS = auto()
    TEXT_ONLY = auto()
    PLANNED_OVERSPEND = auto()


class Reason(StrEnum):
    TITLE = auto()
    REPEATED_HEADER = auto()
    TOTAL = auto()
    ANSWER = auto()


@dataclass(frozen=True, slots=True)
class Question:
    topic: Topic
    choices: dict[str, str]  # The answer, and its text where that comes from the file.
    details: dict[str, object]
    answer: str | None


@dataclass(frozen=True, slots=True)
class Problem:
    refusal: Refusal
    row: int | None = None
    column: str | None = None


@dataclass
class Reading:
    answers: Mapping[str, str]
    encoding: str = ""
    sheets: list[str] = field(default_factory=list)
    sheet: int | None = None
    header: Row | None = None
    names: list[str] = field(default_factory=list)
    samples: list[str] = field(default_factory=list)
    roles: list[Role] = field(default_factory=list)
    date_order: Order | None = None
    entries: list[tuple[Row, Entry]] = field(default_factory=list)
    blank_states: list[int] = field(default_factory=list)
    empty_rows: list[int] = field(default_factory=list)
    left_out: list[tuple[Row, Reason]] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    questions: dict[str, Question] = field(default_factory=dict)

    @property
    def is_settled(self) -> bool:
        return not self.problems and all(question.answer for question in self.questions.values())

    @property
    def is_export(self) -> bool:
        """One of ours, which has no totals or stray quotes."""
        return Role.VOID_REASON in self.roles

    def column(self, role: Role) -> int | None:
        return self.roles.index(role) if role in self.roles else None

    def ask(
        self, key: str, topic: Topic, choices: Iterable[str] | dict[str, str], **details: object
    ) -> str | None:
        """The user's answer, or None while there is none. A question never has a default."""
        if key not in self.questions:
            options = choices if isinstance(choices, dict) else dict.fromkeys(choices, "")
            answer = self.answers.get(key)
            self.questions[key] = Question(topic, options, details, answer if answer in options else None)
        return self.questions[key].answer


def spans(numbers: Iterable[int]) -> str:
    """Row numbers, as 2–4, 7."""
    runs: list[list[int]] = []
    for number in numbers:
        if runs and number == runs[-1][1] + 1:
            runs[-1][1] = number
        else:
            runs.append([number, number])
    return ", ".join(str(first) if first == last else f"{first}–{last}" for first, last in runs)
