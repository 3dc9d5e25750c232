"""Names, labels, notes and time zones, as forms, the API and imports all take them."""

import re
import unicodedata
from functools import cache
from zoneinfo import available_timezones

from calculator.domain.refusals import Cause, Refusal

# What PostgreSQL, UTF-8 or a workbook's XML cannot hold.
_UNSTORABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")

# What a word processor, or saving a sheet in cp932, puts in place of each mark. The long vowel ー is a letter.
_LOOK_ALIKES = {
    "~": "\N{WAVE DASH}\N{TILDE OPERATOR}",
    "-": "\N{HYPHEN}\N{FIGURE DASH}\N{EN DASH}\N{EM DASH}\N{HORIZONTAL BAR}\N{MINUS SIGN}",
    "'": "‘’‚‛",
    '"': "“”„‟〝〞〟",
    "\N{DOUBLE VERTICAL LINE}": "\N{PARALLEL TO}",
    "\\": "\N{YEN SIGN}",
}
_USUAL_MARK = {mark: usual for usual, marks in _LOOK_ALIKES.items() for mark in marks}
_LOOK_ALIKE = re.compile(f"[{''.join(_USUAL_MARK)}]")


def parse_text(text: str, limit: int) -> str:
    # Browsers send each line break as CR LF, and workbooks keep only LF.
    text = text.replace("\r\n", "\n").replace("\r", "\n").strip()
    if len(text) > limit:
        raise Refusal(Cause.TOO_LONG, limit=limit)
    if _UNSTORABLE.search(text):
        raise Refusal(Cause.CONTROL_CHARACTER)
    return text


def fold(text: str) -> str:
    """The same for texts that differ only in case or width."""
    # Each step can undo the other: ㎒ widens to capitals, and folding ǰ splits off its accent.
    return unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", text).casefold())


def plain(text: str) -> str:
    """The same for labels or names that differ only in case, width, spacing or look-alike marks.

    Entries store it, so a change to this rule needs a migration.
    """
    if text.isascii():
        return "".join(text.lower().split())
    unspaced = "".join(fold(text).split())
    return _LOOK_ALIKE.sub(lambda found: _USUAL_MARK[found[0]], unspaced)


@cache
def zone_names() -> dict[str, str]:
    # "localtime" would follow the server.
    return {name.lower(): name for name in sorted(available_timezones() - {"localtime"})}


def find_zone(text: str) -> str | None:
    return (
        zone_names().get(unicodedata.normalize("NFKC", text[:64]).strip().lower().replace(" ", "_"))
        if text
        else None
    )


def parse_zone(text: str) -> str:
    if name := find_zone(text):
        return name
    raise Refusal(Cause.NOT_A_ZONE)
