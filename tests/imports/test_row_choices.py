"""What the user can say about a row, and where a release is never the guess."""

import random
from datetime import date
from fractions import Fraction

import pytest

from .reading import TWO, objections, read, total

TODAY = date(2027, 1, 2)
SECTIONS = "名称,ε\n人口,0.5\n世帯,0.3\n【今後の予定】\n就業,0.5\n通勤,0.4"


def released_and_planned(text, choices=()):
    return total(text, choices, ["released"]), total(text, choices, ["planned"])


@pytest.mark.parametrize(("done", "due"), [("○", "×"), ("実績", "見込")])
def test_an_unread_column_that_looks_like_a_state_is_asked_about(done, due):
    assert objections(f"名称,ε,確認\n人口,0.8,{done}\n就業,0.9,{due}") == ["state column"]


def test_rows_are_decided_by_their_value_in_any_column_blank_included():
    text = "名称,ε,担当\n人口,1,佐藤\n世帯,2,\n就業,4,鈴木\n通勤,8,"
    keys = {group.text: group.key for group in read(text, {"group": "2"}).groups}
    choices = {keys[""]: "planned", keys["鈴木"]: "leave"}
    assert released_and_planned(text, choices) == (1, 10)
    assert released_and_planned(text, choices | {5: "released"}) == (9, 2)


def test_a_section_named_like_plans_is_asked_about():
    assert objections(SECTIONS) == ["group"]
    assert released_and_planned(SECTIONS, {read(SECTIONS).groups[0].key: "planned"}) == (
        Fraction("0.8"),
        Fraction("0.9"),
    )


def test_only_a_choice_about_its_row_or_its_date_makes_a_release_in_the_future():
    text = "date,ε,state\n2027-01-03,1,released\n2062-01-03,2,released"
    assert read(text, {"all-release": "released"}, today=TODAY).taken == {2: True, 3: None}
    assert read(text, {3: "released"}, today=TODAY).is_settled


def test_a_row_with_only_a_planned_date_is_a_plan():
    done, due = read("名称,ε,公表予定日,公表日\n人口,0.8,2026/4/1,2026/4/15\n就業,0.9,2027/2/15,").entries
    assert (done.state, done.date) == ("released", date(2026, 4, 15))
    assert (due.state, due.date) == ("planned", date(2027, 2, 15))


def test_a_blank_date_is_asked_about_and_can_take_the_one_above():
    text = "公表日,名称,ε,状況\n2026/4/1,人口,1,済\n,世帯,2,済\n,合計,3,"
    assert objections(text) == ["incomplete"]
    selection = read(text, {"blank_date": "as_above"})
    assert selection.is_settled
    assert [entry.date for entry in selection.entries] == [date(2026, 4, 1)] * 2


@pytest.mark.parametrize(
    "text",
    [
        "区分\t名称\tプライバシー損失\t\t状況\n\t\tε\t回数\t\n人口\t年齢別\t0.25\t2\t予定",
        "区分\t名称\t消費ε\t\n\t\t実績\t予定\n人口\t年齢別\t\t0.5",
    ],
)
def test_a_pasted_header_of_two_rows_names_the_columns(text):
    (entry,) = read(text).entries
    assert (entry.category, entry.label, entry.cost, entry.state) == (
        "人口",
        "年齢別",
        Fraction("0.5"),
        "planned",
    )


def test_ditto_marks_repeat_a_label_or_an_epsilon():
    first, second = read("名称,ε\n人口,0.5\n〃,〃").entries
    assert first == second


def test_a_cancelled_row_is_called_off():
    assert [entry.state for entry in read("ε,状況\n1,中止\n2,Cancelled").entries] == ["voided"] * 2


def test_several_columns_go_into_the_note():
    text = "label,ε,Approved by,Minute\nA,1,DRB,26-011"
    (entry,) = read(text, {"column-2": "note", "column-3": "note"}).entries
    assert entry.note == "Approved by: DRB\nMinute: 26-011"


def test_dated_subtotals_are_not_confirmed_beside_a_total_that_differs():
    text = "日付,名称,ε\n2026/4/1,A,1\n2026/4/9,B,2\n2026/4/30,4月分,3\n,合計,3"
    assert objections(text, {5: False}) == ["total_differs"]
    assert total(text, {4: False, 5: False}) == 3


def test_accepting_a_total_that_differs_holds_for_that_sum_alone():
    text = TWO + "Total spent to date,9,"
    (question,) = read(text, {4: False}).questions
    accepted = {4: False, question.key: "rows_are_right"}
    assert total(text, accepted) == Fraction("2.6")
    assert objections(text, accepted | {2: False}) == ["total_differs"]


def test_at_most_one_plain_file_in_a_hundred_is_asked_anything():
    chance = random.Random(1)
    asked = 0
    for _ in range(1000):
        rows = [f"Table {name},{chance.randint(1, 20) / 20}" for name in "ABCDE"]
        asked += not read("\n".join(["label,epsilon", *rows])).is_settled
    assert asked <= 10
