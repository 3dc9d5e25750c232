from contextlib import suppress
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from calculator.domain.amounts import parse_count, parse_epsilon
from calculator.domain.notation import exact_text, field_text
from calculator.domain.refusals import Cause, Refusal

from ..examples import epsilons


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("1,000.5", "1000.5"),
        ("1.000,5", "1000.5"),
        ("1,000,000", "1000000"),
        ("1.000.000", "1000000"),
        ("1234,567", "1234.567"),
        ("０、３５", "0.35"),
        ("１えー３", "0.001"),
        ("≈ 0.333333", "0.333333"),
        ("1e999/1e999", "1"),
        ("1e-30", "1e-30"),
        ("1e9", "1e9"),
    ],
)
def test_other_spellings_of_an_epsilon(text, value):
    assert parse_epsilon(text) == Fraction(value)


@pytest.mark.parametrize("text", ["1 000", "1\u202f000", "1'000", "１，０００回", "1000.0", "2000/2"])
def test_other_spellings_of_a_thousand(text):
    assert parse_count(text) == 1000


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        *[
            (text, Cause.NOT_A_NUMBER)
            for text in (".", "1..2", "1,2,3", "1,00.5", "1/2/3", "٣", "e5", "1/-2")
        ],
        ("1/1,000", Cause.AMBIGUOUS_NUMBER),
        ("１・３", Cause.AMBIGUOUS_NUMBER),
        ("1000000000.1", Cause.TOO_LARGE),
        ("1e" + "9" * 60, Cause.TOO_LARGE),
        ("1e-" + "9" * 60, Cause.TOO_SMALL),
        ("0e999999999", Cause.ZERO),
    ],
)
def test_refusals(text, cause):
    with pytest.raises(Refusal) as refused:
        parse_epsilon(text)
    assert refused.value.cause is cause


@pytest.mark.parametrize("text", ["1,0000", "10,00", "１０，０", "1,", "1000,000", "4,0/2"])
def test_a_misplaced_comma_in_a_count_is_no_decimal_mark(text):
    with pytest.raises(Refusal) as refused:
        parse_count(text)
    assert refused.value.cause is Cause.MISPLACED_COMMA


@pytest.mark.parametrize(
    "text",
    ["." + "1" * 63, "1." + "3" * 57 + "e-29", "." + "1" * 61 + "/7", f"1/{2**99}", f"{3**60}/{2**99}"],
)
def test_the_longest_inputs_fit_a_field_again(text):
    value = parse_epsilon(text)
    assert len(field_text(value)) <= 64
    assert parse_epsilon(field_text(value)) == value


@given(st.fractions())
def test_exact_text_is_exact_and_a_decimal_where_one_exists(value):
    text = exact_text(value)
    assert Fraction(text) == value
    assert ("/" not in text) == (10**500 % value.denominator == 0)
    assert not ("." in text and text.endswith("0"))


@given(epsilons)
def test_exact_text_round_trips(value):
    assert parse_epsilon(exact_text(value)) == value


@settings(max_examples=1000)
@given(st.text() | st.text("0123456789.,/e-+ ０。", max_size=66))
def test_any_string_gives_a_value_in_range_or_a_refusal(text):
    with suppress(Refusal):
        value = parse_epsilon(text)
        assert Fraction("1e-30") <= value <= 10**9
        assert parse_epsilon(field_text(value)) == value
    with suppress(Refusal):
        assert 1 <= parse_count(text) <= 10**9


@pytest.mark.parametrize("text", ["1.250,", "1.125、", "1,250.", "12.345.678,", "1.250,e1", "1/1.250,"])
@pytest.mark.parametrize("parse", [parse_epsilon, parse_count])
def test_a_stray_separator_at_the_end_does_not_turn_the_decimal_mark_into_thousands(parse, text):
    with pytest.raises(Refusal):
        parse(text)
