"""Why input is refused. The form layer words each cause."""

from enum import StrEnum, auto


class Cause(StrEnum):
    REQUIRED = auto()
    TOO_LONG = auto()
    CONTROL_CHARACTER = auto()

    NOT_A_NUMBER = auto()
    NOT_A_COUNT = auto()
    NOT_WHOLE = auto()
    AMBIGUOUS_NUMBER = auto()
    DIVISION_BY_ZERO = auto()
    NEGATIVE = auto()
    ZERO = auto()
    TOO_LARGE = auto()
    TOO_SMALL = auto()
    NOT_A_DATE = auto()
    AMBIGUOUS_DATE = auto()

    NAME_IN_USE = auto()
    TOO_MANY_SCENARIOS = auto()

    TOO_MANY_LEDGERS = auto()
    TOO_MANY_ENTRIES = auto()
    TOO_MANY_BUDGET_CHANGES = auto()
    TOO_MUCH_TEXT = auto()
    DENOMINATOR_TOO_LONG = auto()
    SAME_BUDGET = auto()
    NOT_PLANNED = auto()
    NOT_RELEASED = auto()
    ENTRY_CHANGED = auto()
    MORE_THAN_PLANNED = auto()
    KEY_REUSED = auto()
    BODY_TOO_LARGE = auto()

    NOTHING_LEFT = auto()
    FIXED_TAKES_ALL = auto()
    NO_WEIGHTED_ROW = auto()
    SHARE_TOO_FINE = auto()

    UPLOAD_TOO_LARGE = auto()
    UNPACKS_TOO_LARGE = auto()
    TOO_MANY_ROWS = auto()
    SHEET_TOO_LARGE = auto()
    NOT_A_TABLE = auto()
    BROKEN_QUOTE = auto()
    NO_ENTRIES = auto()
    TOO_MANY_VALUES = auto()
    ERROR_CELL = auto()
    UNCALCULATED = auto()
    BECAME_DATE = auto()
    DELTA = auto()


class Refusal(Exception):
    def __init__(self, cause: Cause, **details: object) -> None:
        super().__init__(cause, details)
        self.cause = cause
        self.details = details
