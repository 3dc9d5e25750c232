"""Dates as people and spreadsheets spell them."""

import re
import unicodedata
from contextlib import suppress
from datetime import date, datetime, timedelta, timezone, tzinfo
from enum import StrEnum, auto

from calculator.domain import limits
from calculator.domain.refusals import Cause, Refusal


class Order(StrEnum):
    DAY_FIRST = "dmy"
    MONTH_FIRST = "mdy"
    YEAR_FIRST = "ymd"


class DatePart(StrEnum):
    YEAR = auto()
    DAY = auto()


_ORDERS = tuple(Order)
_YEAR_BEFORE_ERA = {"令和": 2018, "令": 2018, "r": 2018, "平成": 1988, "平": 1988, "h": 1988}
_MONTHS = "january february march april may june july august september october november december"
_MONTH_NUMBERS = {
    name[:length]: str(number) for number, name in enumerate(_MONTHS.split(), 1) for length in (3, 4, 9)
}
_DASHES = str.maketrans("−ー‐–・。", "----/.")
_WEEKDAY = re.compile(
    r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*[., ]+|\([日月火水木金土]\)|[日月火水木金土]曜日"
)
_TIME = re.compile(
    r"[t ,]+(?P<hour>[0-9]{1,2}):(?P<minute>[0-9]{2})(?::[0-9]{2}(?:\.[0-9]+)?)? ?(?P<half>[ap]m)? ?"
    r"(?P<utc>z|utc|gmt)?(?:(?P<sign>[+-])(?P<hours>[01]?[0-9]):?(?P<minutes>[0-5][0-9])?)?$"
)
_PART = r"([0-9]+|[a-z]+)(?:st|nd|rd|th)?"
_THREE_PARTS = re.compile(rf"(令和?|平成?|[rh])? ?{_PART}([-/., 年]+){_PART}[-/., 月]+{_PART}[ 日.]*")
_TWO_PARTS = re.compile(rf"(令和?|平成?|[rh](?=[0-9]))? ?{_PART}([-/., 年月]+){_PART}[ 月日.]*")
_DECIMAL = re.compile("[0-9]+[.,][0-9]+")
_LEAP_YEAR = 2024
_ISO = re.compile("[0-9]{4}-[0-9]{2}-[0-9]{2}")
_COMPACT = re.compile("^([0-9]{4})([0-9]{2})([0-9]{2})$")


def parse_date(text: str, order: Order | None = None, zone: tzinfo | None = None) -> date:
    found = {day for each, day in readings(text, zone).items() if order in (each, None)}
    if not found:
        if _lacks_only_the_year(text):
            raise Refusal(Cause.DATE_WITHOUT_YEAR)
        raise not_a_date()
    if len(found) > 1:
        raise Refusal(Cause.AMBIGUOUS_DATE, readings=" / ".join(sorted(map(date.isoformat, found))))
    return found.pop()


def not_a_date() -> Refusal:
    return Refusal(Cause.NOT_A_DATE, first=str(limits.FIRST_YEAR), last=str(limits.LAST_YEAR))


def readings(text: str, zone: tzinfo | None = None) -> dict[Order, date]:
    """The date under each order that gives one. A timestamp with an offset gives its date in `zone`."""
    if len(text) > limits.NUMBER_CHARACTERS:
        return {}
    if _ISO.fullmatch(text):  # What programs and workbooks give, by the thousand.
        return _in_any_order(_date(*text.split("-")))
    text = _tidied(text)
    time = _TIME.search(text)
    days = _days(text[: time.start()] if time else text)
    if zone and time and (time["utc"] or time["sign"]):
        return {order: _in_zone(day, time, zone) for order, day in days.items()}
    return days


def partial_readings(text: str) -> tuple[DatePart, dict[Order, date]] | None:
    """For a date that lacks one part. A leap year stands in for the year, and the 1st for the day."""
    text = _tidied(text[: limits.NUMBER_CHARACTERS])
    match = _TWO_PARTS.fullmatch(text)
    if not match or _DECIMAL.fullmatch(text):
        return None
    era, first, separator, second = match.groups("")
    if era or "年" in separator or (first.isdigit() and len(first) == 4):
        missing, whole = DatePart.DAY, f"{era}{first}年{second}月1日"
    elif second.isdigit() and len(second) == 4:
        missing, whole = DatePart.DAY, f"{second}年{first}月1日"
    elif "月" in separator:
        missing, whole = DatePart.YEAR, f"{_LEAP_YEAR}年{first}月{second}日"
    else:
        missing, whole = DatePart.YEAR, f"{first}/{second}/{_LEAP_YEAR}"
    days = _days(whole)
    return (missing, days) if days else None


def _lacks_only_the_year(text: str) -> bool:
    partial = partial_readings(text)
    return partial is not None and partial[0] is DatePart.YEAR


def _tidied(text: str) -> str:
    text = unicodedata.normalize("NFKC", text).lower().translate(_DASHES).replace("元年", "1年").strip()
    return _WEEKDAY.sub("", text).strip()


def _in_zone(day: date, time: re.Match[str], zone: tzinfo) -> date:
    hour = int(time["hour"])
    if time["half"]:
        hour %= 12
    if time["half"] == "pm":
        hour += 12
    offset = timedelta(hours=int(time["hours"] or 0), minutes=int(time["minutes"] or 0))
    midnight = datetime(
        day.year, day.month, day.day, tzinfo=timezone(-offset if time["sign"] == "-" else offset)
    )
    return (midnight + timedelta(hours=hour, minutes=int(time["minute"]))).astimezone(zone).date()


def _days(text: str) -> dict[Order, date]:
    match = _THREE_PARTS.fullmatch(_COMPACT.sub(r"\1-\2-\3", text))
    if not match:
        return {}
    era, first, separator, second, third = match.groups()
    if era and first.isdigit():
        return _in_any_order(_date(str(_YEAR_BEFORE_ERA[era] + int(first)), second, third))
    days = {
        Order.DAY_FIRST: _date(year=third, month=second, day=first),
        Order.MONTH_FIRST: _date(year=third, month=first, day=second),
        Order.YEAR_FIRST: _date(year=first, month=second, day=third),
    }
    if first in _MONTH_NUMBERS:
        return _in_any_order(days[Order.MONTH_FIRST])
    if len(first) == 4 or "年" in separator:
        return _in_any_order(days[Order.YEAR_FIRST])
    if second in _MONTH_NUMBERS:
        return _in_any_order(days[Order.DAY_FIRST])
    return {order: day for order, day in days.items() if day}


def _in_any_order(day: date | None) -> dict[Order, date]:
    """For a spelling that shows its own order."""
    return dict.fromkeys(_ORDERS, day) if day else {}


def _date(year: str, month: str, day: str) -> date | None:
    with suppress(ValueError, OverflowError):
        found = date(
            int(f"20{year}" if len(year) == 2 else year), int(_MONTH_NUMBERS.get(month, month)), int(day)
        )
        if len(day) <= 2 and limits.FIRST_YEAR <= found.year <= limits.LAST_YEAR:
            return found
    return None
