"""Every limit that users can meet. docs/method.md states them."""

from fractions import Fraction

NUMBER_CHARACTERS = 64
MIN_EPSILON = Fraction(1, 10**30)
MAX_EPSILON = 10**9
MAX_COUNT = 10**9

NAME_CHARACTERS = 200
NOTE_CHARACTERS = 2_000
FIRST_YEAR = 1901  # Spreadsheets disagree about the days of 1900.
LAST_YEAR = 2999

SCENARIOS = 500
LEDGERS = 200
COMPARED_SCENARIOS = 6

ENTRIES = 20_000
BUDGET_CHANGES = 1_000
SPLIT_ROWS = 100
# Unrelated fractions grow a sum without end; decimals never come near this.
DENOMINATOR_DIGITS = 300

MEGABYTE = 2**20
UPLOAD_BYTES = 10 * MEGABYTE
# These two let a full ledger's export in again, even if XML spells each character in five bytes.
LEDGER_TEXT_BYTES = 5 * MEGABYTE
UNPACKED_BYTES = 50 * MEGABYTE
FILLED_ROWS = ENTRIES + 200  # Room for titles, the header and totals.
SHEET_ROWS = 100_000
SHEET_COLUMNS = 200
SHEET_CELLS = 500_000
API_BODY_BYTES = 64 * 1024
