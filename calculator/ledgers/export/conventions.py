"""What the writers and the readers agree on, so that an export comes back as it left."""

import re
from decimal import Context, Decimal
from fractions import Fraction

DIGITS = 15  # All that a spreadsheet keeps of a number.
FRACTION_DIGITS = 12  # With fewer, a fraction cannot be told from a coincidence.
LARGEST_DIVISOR = 1_000

# Text that a spreadsheet would run as a formula, after any apostrophes that already guard it.
FORMULA = re.compile("'*[=+\\-@＝＋－＠\t\r]")
# Where Excel's locale splits CSV at semicolons, a cell may also start after one.
CELL_START = "(?:^|(?<=;))"


def fraction_behind(number: Decimal) -> Fraction | None:
    """The simple fraction, such as 5/12, of which a numeric cell holds the first 15 digits."""
    if len(number.as_tuple().digits) < FRACTION_DIGITS or abs(number) > LARGEST_DIVISOR:
        return None
    simple = Fraction(number).limit_denominator(LARGEST_DIVISOR)
    rounded = Context(prec=DIGITS).divide(simple.numerator, simple.denominator)
    return simple if rounded == number != simple else None
