"""Exact numbers as text."""

from fractions import Fraction

from calculator.domain import limits


def decimal_text(units: int, places: int) -> str:
    """units / 10**places, without trailing zeros."""
    whole, part = divmod(abs(units), 10**places)
    sign = "-" if units < 0 else ""
    return f"{sign}{whole}.{part:0{places}}".rstrip("0") if part else f"{sign}{whole}"


def exact_text(value: Fraction | int) -> str:
    """A plain decimal where one exists, else numerator/denominator."""
    numerator, denominator = value.as_integer_ratio()
    places = denominator.bit_length()  # No smaller than the power of 2 or of 5 in it.
    units, rest = divmod(numerator * 10**places, denominator)
    return f"{numerator}/{denominator}" if rest else decimal_text(units, places)


def scientific_text(decimal: str) -> str:
    """A positive plain decimal, such as 0.00012, as 1.2e-4."""
    whole, _, part = decimal.partition(".")
    digits = (whole + part).lstrip("0")
    mantissa = f"{digits[0]}.{digits[1:]}".rstrip("0").rstrip(".")
    return f"{mantissa}e{len(digits) - len(part) - 1}"


def field_text(value: Fraction | int) -> str:
    """The plainest exact text that fits a form field; the shortest where none does."""
    text = exact_text(value)
    if len(text) <= limits.NUMBER_CHARACTERS:
        return text
    divisor = (value * 10 ** value.denominator.bit_length()).denominator
    decimal = exact_text(value * divisor)
    tail = f"/{divisor}" if divisor > 1 else ""
    return min(str(value), decimal.lstrip("0") + tail, scientific_text(decimal) + tail, key=len)
