"""Why input is refused. web/wording.py words each cause."""

from enum import StrEnum, auto


class Cause(StrEnum):
    REQUIRED = auto()
    TOO_LONG = auto()
    CONTROL_CHARACTER = auto()

    NOT_A_NUMBER = auto()
    NOT_A_COUNT = auto()
    NOT_WHOLE = auto()
    AMBIGUOUS_NUMBER = auto()
    MISPLACED_COMMA = auto()
    DIVISION_BY_ZERO = auto()
    NEGATIVE = auto()
    ZERO = auto()
    TOO_LARGE = auto()
    TOO_SMALL = auto()
    NOT_A_DATE = auto()
    DATE_WITHOUT_YEAR = auto()
    AMBIGUOUS_DATE = auto()
    NOT_A_ZONE = auto()

    NAME_IN_USE = auto()
    NAME_TAKEN = auto()
    TOO_MANY_SCENARIOS = auto()

    TOO_MANY_LEDGERS = auto()
    TOO_MANY_ENTRIES = auto()
    TOO_MANY_BUDGET_CHANGES = auto()
    TOO_MANY_CHANGES = auto()
    TOO_MANY_GRANTS = auto()
    TOO_MUCH_TEXT = auto()
    DENOMINATOR_TOO_LONG = auto()
    SAME_BUDGET = auto()
    SAME_AMOUNT = auto()
    CAN_ONLY_BE_LOWERED = auto()
    NEEDS_REASON = auto()
    NEEDS_DATE = auto()
    FUTURE_DATE = auto()
    PAST_DATE = auto()
    PERIOD_CLOSED = auto()
    CLOSING_TOO_SOON = auto()
    PLANS_STILL_OPEN = auto()
    REOPENING_NEEDS_REASON = auto()
    CYCLE_IS_TAKEN = auto()
    CYCLE_IS_FIXED = auto()
    SERIES_ENDS_TOO_LATE = auto()
    NOT_PLANNED = auto()
    NOT_RELEASED = auto()
    NO_SUCH_PLAN = auto()
    MORE_THAN_PLANNED = auto()
    EPSILON_DIFFERS = auto()
    KEY_REUSED = auto()
    VOIDED = auto()
    REMOVED = auto()
    BODY_TOO_LARGE = auto()

    NOTHING_LEFT = auto()
    FIXED_TAKES_ALL = auto()
    NO_WEIGHTED_ROW = auto()
    SHARE_TOO_FINE = auto()
    UNKNOWN_KEY = auto()


class Refusal(Exception):
    def __init__(self, cause: Cause, **details: object) -> None:
        super().__init__(cause, details)
        self.cause = cause
        self.details = details
