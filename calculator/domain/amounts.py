"""Typed text to exact numbers: one character map, then one strict grammar."""

import re
from fractions import Fraction
from functools import lru_cache

from calculator.domain import limits
from calculator.domain.notation import exact_text, field_text
from calculator.domain.refusals import Cause, Refusal

# What keyboards and Japanese input methods give for each key. NFKC would turn 10² into 102.
_TYPED_AS = {
    **{str(digit): chr(ord("０") + digit) for digit in range(10)},
    ".": "．。｡",
    ",": "，、､",
    "/": "／",
    "・": "･·",
    "+": "＋",
    "-": "－−ーｰ‐–",
    "e": "EｅＥえ",
    " ": "\u3000\u00a0\u2009\u202f",
}
_PLAIN = {ord(typed): plain for plain, spellings in _TYPED_AS.items() for typed in spellings}

_TERM = r"([0-9.,]+)(?:e([+-]?[0-9]+))?"
_NUMBER = re.compile(rf"([+-]?){_TERM}(?: */ *{_TERM})?")
_DECIMAL = re.compile(r"(?=.*[0-9])([0-9]*)[.,]?([0-9]*)")
_LEAD = "[1-9][0-9]{0,2}"
_ONE_GROUP = re.compile(rf"{_LEAD}([.,])[0-9]{{3}}")
_GROUPED = re.compile(rf"{_LEAD}([.,])[0-9]{{3}}(?:\1[0-9]{{3}})*(?:(?!\1)[.,][0-9]+)?")
_MIDDLE_DOT = re.compile("([0-9]+)・([0-9]+)")
_SPACED = re.compile(rf"{_LEAD}(?:[ '’][0-9]{{3}})+")
# Any exponent past this is out of range whatever its digits, and 10**999999999 would hang.
_MAX_EXPONENT = 3 * limits.NUMBER_CHARACTERS
_SHORT_DENOMINATOR = 10**20  # With less, an ε can be neither too small nor too long for a field.


def parse_epsilon(text: str, *, allow_zero: bool = False) -> Fraction:
    return check_epsilon(_read(_plain(text), is_count=False), allow_zero=allow_zero)


def check_epsilon(value: Fraction, *, allow_zero: bool = False) -> Fraction:
    """Refuse a value that could not be typed, so that whatever is stored can be edited and exported."""
    _check_range(value, limits.MAX_EPSILON, allow_zero=allow_zero)
    if value.denominator < _SHORT_DENOMINATOR:
        return value
    if value < limits.MIN_EPSILON:
        raise Refusal(Cause.TOO_SMALL, limit=field_text(limits.MIN_EPSILON))
    if len(field_text(value)) > limits.NUMBER_CHARACTERS:
        raise Refusal(Cause.TOO_LONG, limit=limits.NUMBER_CHARACTERS)
    return value


@lru_cache(100)  # The entries of a batch mostly share theirs.
def parse_count(text: str, *, allow_zero: bool = False) -> int:
    text = _plain(text).removesuffix("回").rstrip()
    if _SPACED.fullmatch(text):
        text = re.sub("[^0-9]", "", text)
    value = _read(text, is_count=True)
    _check_range(value, limits.MAX_COUNT, allow_zero=allow_zero)
    if value.denominator != 1:
        raise Refusal(Cause.NOT_WHOLE)
    return value.numerator


def parse_number(text: str) -> Fraction:
    """Any number of the grammar, whatever its sign and size."""
    return _read(_plain(text), is_count=False)


def _plain(text: str) -> str:
    text = text.strip()
    if not text:
        raise Refusal(Cause.REQUIRED)
    if len(text) > limits.NUMBER_CHARACTERS:
        raise Refusal(Cause.TOO_LONG, limit=limits.NUMBER_CHARACTERS)
    # A figure copied from a result brings its ≈ along.
    return text.translate(_PLAIN).removeprefix("≈").lstrip()


def _check_range(value: Fraction, most: int, *, allow_zero: bool) -> None:
    if value.numerator < 0:
        raise Refusal(Cause.NEGATIVE)
    if not value and not allow_zero:
        raise Refusal(Cause.ZERO)
    if value.numerator > most * value.denominator:
        raise Refusal(Cause.TOO_LARGE, limit=most)


def _read(text: str, is_count: bool) -> Fraction:
    match = _NUMBER.fullmatch(text)
    if not match:
        # An input method gives ・ for the slash key, and Japanese prose uses it as the decimal mark.
        if not is_count and _MIDDLE_DOT.fullmatch(text):
            raise Refusal(Cause.AMBIGUOUS_NUMBER, one=text.replace("・", "."), other=text.replace("・", "/"))
        raise Refusal(Cause.NOT_A_COUNT if is_count else Cause.NOT_A_NUMBER)
    sign, top, top_exponent, bottom, bottom_exponent = match.groups()
    numerator, top_places = _digits(top, is_count)
    denominator, bottom_places = _digits(bottom, is_count) if bottom else (1, 0)
    if not denominator:
        raise Refusal(Cause.DIVISION_BY_ZERO)
    exponent = int(top_exponent or 0) - top_places - int(bottom_exponent or 0) + bottom_places
    scale = 10 ** min(abs(exponent), _MAX_EXPONENT)
    if sign == "-":
        numerator = -numerator
    return (
        Fraction(numerator * scale, denominator) if exponent > 0 else Fraction(numerator, denominator * scale)
    )


def _digits(text: str, is_count: bool) -> tuple[int, int]:
    """The digits as one integer, and how many of them follow the decimal mark."""
    if group := _ONE_GROUP.fullmatch(text):
        # 1.250 is a usual ε and 1,250 a usual count. The other way round, either reading is possible.
        mark, digits = group[1], int(text.replace(group[1], ""))
        if mark == "," and is_count:
            return digits, 0
        if mark == "," or is_count:
            raise Refusal(Cause.AMBIGUOUS_NUMBER, one=exact_text(Fraction(digits, 1000)), other=str(digits))
    elif group := _GROUPED.fullmatch(text):
        text = text.replace(group[1], "")
    elif is_count and "," in text:
        raise Refusal(Cause.MISPLACED_COMMA)
    decimal = _DECIMAL.fullmatch(text)
    if not decimal:
        raise Refusal(Cause.NOT_A_COUNT if is_count else Cause.NOT_A_NUMBER)
    return int(decimal[1] + decimal[2]), len(decimal[2])
