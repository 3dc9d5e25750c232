from contextlib import suppress
from datetime import date
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from calculator.domain.dates import Order, parse_date
from calculator.domain.refusals import Cause, Refusal

FIRST_OF_APRIL = """2026-04-01|2026/4/1|2026.04.01|20260401|２０２６／４／１|2026ー04ー01|2026年4月1日|2026年 4月 1日（水）
|令和8年4月1日|令和８年４月１日 水曜日|R8.4.1|1 Apr 2026|1st April 2026|01-APR-26|April 1, 2026|Apr. 1 2026|2026-Apr-01
|Wed, 1 Apr 2026|Wednesday, April 1, 2026|2026-04-01 00:00:00|2026-04-01T23:30:00.5+09:00|2026/4/1 9:05 AM"""


@pytest.mark.parametrize("text", FIRST_OF_APRIL.split("|"))
def test_spellings(text):
    assert parse_date(text) == date(2026, 4, 1)


@pytest.mark.parametrize(
    ("text", "iso"),
    [
        ("令和元年5月1日", "2019-05-01"),
        ("平成31年4月30日", "2019-04-30"),
        ("13/5/2026", "2026-05-13"),
        ("4/4/2026", "2026-04-04"),
    ],
)
def test_other_days(text, iso):
    assert parse_date(text).isoformat() == iso


@pytest.mark.parametrize("text", ["01/04/2026", "1.4.2026", "13/05/26"])
def test_an_ambiguous_order_is_never_guessed(text):
    with pytest.raises(Refusal) as refused:
        parse_date(text)
    assert refused.value.cause is Cause.AMBIGUOUS_DATE


@pytest.mark.parametrize(
    "text", ["2026-02-30", "2026-13-01", "April 2026", "46113", "1/2/3", "4/31", "0.35", "0026-04-01", "soon"]
)
def test_what_is_not_a_date(text):
    with pytest.raises(Refusal) as refused:
        parse_date(text)
    assert refused.value.cause is Cause.NOT_A_DATE


@pytest.mark.parametrize(
    "text", ["4/15", "15/4", "4月15日", "４／１５（水）", "15 Apr", "April 15th", "2/29"]
)
def test_a_missing_year_is_named_and_never_guessed(text):
    with pytest.raises(Refusal) as refused:
        parse_date(text)
    assert refused.value.cause is Cause.DATE_WITHOUT_YEAR


@given(st.dates(date(1901, 1, 1), date(2999, 12, 31)))
def test_any_day_in_a_stated_order(day):
    assert parse_date(day.isoformat()) == day
    assert parse_date(f"{day:%d.%m.%Y}", Order.DAY_FIRST) == day
    assert parse_date(f"{day:%m/%d/%Y}", Order.MONTH_FIRST) == day


@given(st.text() | st.text("0123456789/-. 年月日令和元rapt:", max_size=30))
def test_any_string_gives_a_date_or_a_refusal(text):
    with suppress(Refusal):
        assert 1901 <= parse_date(text).year <= 2999


def test_an_era_may_be_cut_to_its_first_character():
    assert parse_date("令8.4.1") == date(2026, 4, 1)
    assert parse_date("平31.4.30") == date(2019, 4, 30)


@pytest.mark.parametrize(
    ("text", "zone", "day"),
    [
        ("2026-03-31T15:00:00Z", "Asia/Tokyo", "2026-04-01"),
        ("2026-03-31T14:59:59Z", "Asia/Tokyo", "2026-03-31"),
        ("2026-04-01 08:30 +09:00", "UTC", "2026-03-31"),
        ("2026-03-31 11:30 pm -0400", "Europe/Berlin", "2026-04-01"),
        ("2026-03-31 23:30", "Asia/Tokyo", "2026-03-31"),
    ],
)
def test_a_timestamp_with_an_offset_gives_its_date_in_the_zone(text, zone, day):
    assert str(parse_date(text, zone=ZoneInfo(zone))) == day
