"""What the user has chosen, and what is still asked."""

import zlib
from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum, auto
from hashlib import blake2s

from calculator.domain.entries import State
from calculator.domain.text import plain
from calculator.imports.formats.sheets import LAST_ROW

Answers = Mapping[str, str]


class RowKind(StrEnum):
    """What a row is, or why it is in doubt. All rows of a kind can be taken or left at once."""

    CHANGED = auto()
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
    FUTURE = auto()
    BLANK_COUNT = auto()
    COST_DIFFERS = auto()
    SHARED_EPSILON = auto()
    MISALIGNED = auto()
    RELEASE = auto()
    TOTAL = auto()
    HEADING = auto()
    EMPTY = auto()


class Decision(StrEnum):
    """What the user says of a row or a group. Addresses hold these by position, so add only at the end."""

    LEAVE = auto()
    TAKE = auto()  # In the state that was read.
    RELEASED = auto()
    PLANNED = auto()
    VOIDED = auto()


DECISIONS = {decision.value: decision for decision in Decision}
DECIDED_UNASKED = {
    RowKind.RELEASE: Decision.TAKE,
    RowKind.TOTAL: Decision.LEAVE,
    RowKind.HEADING: Decision.LEAVE,
    RowKind.EMPTY: Decision.LEAVE,
}
DOUBTS_ABOUT_STATE = RowKind.STATE_WORD, RowKind.FUTURE
_SIGNS = {decision: sign for sign, decision in enumerate(Decision, 1)}


class Topic(StrEnum):
    COMMA = auto()
    DATE_ORDER = auto()
    YEAR = auto()
    DAY = auto()
    STATE = auto()
    BLANK_STATE = auto()
    BLANK_DATE = auto()
    TOTAL_DIFFERS = auto()
    PER_ROW = auto()
    OVERSPEND = auto()


@dataclass(frozen=True, slots=True)
class Question:
    key: str
    topic: Topic
    options: Sequence[str]
    text: str  # What it is about.
    answer: str | None  # None until the user has answered.


_OPTIONS: dict[Topic, Sequence[str]] = {
    Topic.COMMA: ["decimal", "thousands"],
    Topic.DAY: ["first_day", "last_day"],
    Topic.STATE: [*State],
    Topic.BLANK_STATE: [State.RELEASED, State.PLANNED, "as_above"],
    Topic.BLANK_DATE: ["no_date", "as_above"],
    Topic.TOTAL_DIFFERS: ["rows_are_right"],
    Topic.PER_ROW: ["each_release", "whole_row"],
    Topic.OVERSPEND: ["accept"],
}


def ask(answers: Answers, topic: Topic, text: str, options: Sequence[str] = (), key: str = "") -> Question:
    answer, options = answers.get(topic + key), options or _OPTIONS[topic]
    return Question(topic + key, topic, options, text, answer if answer in options else None)


def digest(text: str) -> str:
    """Stands for a text in an answer's key, which is stored and must fit the sheet's next version."""
    return blake2s(plain(text).encode(), digest_size=5).hexdigest()


def pack_decisions(decisions: Mapping[int, Decision]) -> str:
    """By row number, and small enough for an address."""
    if not decisions:
        return ""
    signs = bytearray(max(decisions) + 1)
    for number, decision in decisions.items():
        signs[number] = _SIGNS[decision]
    return urlsafe_b64encode(zlib.compress(signs)).decode()


def unpack_decisions(text: str) -> dict[int, Decision]:
    try:
        signs = zlib.decompressobj().decompress(urlsafe_b64decode(text), LAST_ROW + 1)
    except (ValueError, zlib.error):
        return {}
    by_sign = dict(enumerate(Decision, 1))
    return {number: by_sign[sign] for number, sign in enumerate(signs) if sign in by_sign}
