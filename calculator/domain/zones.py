"""Time zones by their IANA names, in any letter case or width."""

import unicodedata
from functools import cache
from zoneinfo import available_timezones

from calculator.domain.refusals import Cause, Refusal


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
