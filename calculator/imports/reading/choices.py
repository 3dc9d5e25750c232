"""What the user has chosen, and what is still asked."""

import zlib
from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum, auto

from calculator.domain.entries import State
from calculator.imports.formats.sheets import LAST_ROW

Answers = Mapping[str, str]


class Kind(StrEnum):
    """What a row is, or why it is in doubt. All rows of a kind can be taken or left at once."""

    UNREADABLE = auto()
    NEEDS_DATE = auto()
    TEXT_ONLY = auto()
    ABOVE_HEADER = auto()
    WRONG_TOTAL = auto()
    MAYBE_TOTAL = auto()
    BALANCE = auto()
    BELOW_TOTAL = auto()
    INCOMPLETE = auto()
    DELTA = auto()
    STATE_WORD = auto()
    BLANK_COUNT = auto()
    COST_DIFFERS = auto()
    SHARED_EPSILON = auto()
    MISALIGNED = auto()
    RELEASE = auto()
    TOTAL = auto()
    HEADING = auto()
    EMPTY = auto()


DECISIONS = {"take": True, "leave": False}
TAKEN_UNASKED = {Kind.RELEASE: True, Kind.TOTAL: False, Kind.HEADING: False, Kind.EMPTY: False}


class Topic(StrEnum):
    COMMA = auto()
    DATE_ORDER = auto()
    STATE = auto()
    BLANK_STATE = auto()
    PER_ROW = auto()
    OVERSPEND = auto()


@dataclass(frozen=True, slots=True)
class Question:
    key: str
    topic: Topic
    options: Sequence[str]
    text: str  # What it is about.
    answer: str | None  # A question never has a default.


_OPTIONS: dict[Topic, Sequence[str]] = {
    Topic.COMMA: ["decimal", "thousands"],
    Topic.STATE: [*State],
    Topic.BLANK_STATE: ["as_above", State.RELEASED],
    Topic.PER_ROW: ["each_release", "whole_row"],
    Topic.OVERSPEND: ["accept"],
}


def ask(answers: Answers, topic: Topic, text: str, options: Sequence[str] = (), key: str = "") -> Question:
    answer, options = answers.get(topic + key), options or _OPTIONS[topic]
    return Question(topic + key, topic, options, text, answer if answer in options else None)


def pack_decisions(decisions: Mapping[int, bool]) -> str:
    """Whether to take each row, by its number. Any number of these decisions fits in an address."""
    signs = bytes(1 + decisions.get(number, -1) for number in range(max(decisions, default=-1) + 1))
    return urlsafe_b64encode(zlib.compress(signs)).decode() if decisions else ""


def unpack_decisions(text: str) -> dict[int, bool]:
    try:
        signs = zlib.decompressobj().decompress(urlsafe_b64decode(text), LAST_ROW + 1)
    except (ValueError, zlib.error):
        return {}
    return {number: sign > 1 for number, sign in enumerate(signs) if sign}
