"""Why input is refused. The form layer words each cause."""

from enum import StrEnum, auto


class Cause(StrEnum):
    REQUIRED = auto()
    TOO_LONG = auto()
    CONTROL_CHARACTER = auto()

    NOT_A_NUMBER = auto()
    NOT_WHOLE = auto()
    AMBIGUOUS_NUMBER = auto()
    DIVISION_BY_ZERO = auto()
    NEGATIVE = auto()
    ZERO = auto()
    TOO_LARGE = auto()
    TOO_SMALL = auto()

    NAME_IN_USE = auto()
    TOO_MANY_SCENARIOS = auto()


class Refusal(Exception):
    def __init__(self, cause: Cause, **details: object) -> None:
        super().__init__(cause, details)
        self.cause = cause
        self.details = details
