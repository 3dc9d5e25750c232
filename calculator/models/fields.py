from fractions import Fraction
from typing import TYPE_CHECKING, Any

from django.db import models

if TYPE_CHECKING:
    _Field = models.Field[Fraction | int, Fraction]
else:
    _Field = models.Field


def split_ratio(text: str) -> tuple[int, int]:
    numerator, _, denominator = text.partition("/")
    return int(numerator), int(denominator or 1)


class FractionField(_Field):
    """An exact number, stored as the text `7/20` or `5`. SQLite's decimals would keep only 15 digits."""

    def get_internal_type(self) -> str:
        return "TextField"

    def from_db_value(self, value: str, *_: Any) -> Fraction:
        return Fraction(*split_ratio(value))

    def to_python(self, value: Any) -> Fraction:
        return self.from_db_value(value) if isinstance(value, str) else Fraction(value, 1)

    def get_prep_value(self, value: Any) -> str:
        return str(self.to_python(value))  # With two arguments, Fraction refuses a float.
