"""Sheets as people keep them: each is read rightly, or asked about."""

from datetime import date
from fractions import Fraction
from zoneinfo import ZoneInfo

import pytest

from calculator.imports.reading.choices import Decision

from .reading import HEAD, TWO, objections, read, total

DATED = "公開日,名称,ε\n2026/4/1,人口表,1.4\n2026/5/1,世帯表,1.2\n"
BARE = "label,epsilon\nA,1.4\nB,1.2\n"


@pytest.mark.parametrize(
    "text",
    [
        TWO.replace("\n", "\r"),
        TWO.replace(",", "\t"),
        TWO.replace(",", " | "),
        "sep=;\n" + TWO.replace(",", ";").replace(".", ","),
        "Epsilon ledger, 2026\nBudget,5\n\n" + TWO + ",,\n\n",
        "Notes\n" + TWO,
        "ε管理台帳\n件名,国勢調査,日付,2026/4/1,備考,なし\n予算: 5.0\n表,ε\n人口,1.4\n世帯,1.2",
        ' COUNT , Workspace, " ε per Release ",Name\n4, x, "0.35",A\n1,y,1.2,B',
        "名称,回数（回）,イプシロン,累積ε\nA,4回,０．３５,1.4\nB,1,1.2,2.6",
        "ε,count,total ε,δ,Δf\n0.35,4,1.4,0,1\n1.2,1,1.2,-,2",
        "epsilon\n1,4\n1,2",
        "Sensitivity (Δ),ε (δ=0),Total\n1.5,1.4,1.4\n0.5,1.2,2.6",
        "No.,Privacy budget (ε)\n1,1.4\n2,0.6\n3,0.6",
        'label\tepsilon\n"Big" query\t2.6',
        "date,label,epsilon\n2026-01-01,A,1.4\n2026-01-01,B,1.2\nTotal,both releases,2.6",
        "id,year,label,epsilon\n1,2026,A,1.4\n2,2026,B,1.2",
        "label,ε,Recorded by,Recorded at\nA,2.6,Workspace,2026-04-01 08:30 +09:00",
        "名称,ε,超過を承認,予算超過で記録,記録者,記録日時\nA,2.6,,,所有者,2026-04-01 08:30 +09:00",
        HEAD + "A,0.35,4\n" + HEAD + "B,1.2,1",
        "date,ε,状態\n2026-04-01,1.4,済\ndate,ε,状態\n2026-05-01,1.2,予定",
        TWO + "Total,2.6,",
        HEAD + "Total,2.6,\nA,0.35,4\nB,1.2,1",
        HEAD + "A,0.35,4\nSubtotal,1.4,\nB,1.2,1\nSubtotal,1.2,\nGrand total,2.6,",
        "label,epsilon,count,cost\nA,0.35,4,1.4\nB,1.2,1,1.2\nTotal,,,2.6",
        "label,epsilon,count,cost\nA,0.35,4,1.4\nB,1.2,1,1.2\nTotal,1.55,5,2.6",
        DATED + ",合　計,2.6",
        "公開日,名称,ε\n2026/4/1,家計,1.4\n2026/5/1,月次集計,1.2",
        "Query,Epsilon\nCount of visits,1\nSum of fees,1\nMean fee,0.6",
        "Query,Epsilon\nCount,1\nMean,1\nSum,0.6",
        "Statistic,Epsilon cost\nCOUNT(*),1.4\nAVG(age),1.2",
        'label,ε\nA,="1.4"\nB,"=""1.2"""',
        DATED + "合計,,2.6\n※ 金額ではなくεです。",
        "No.,名称,ε,合計,残\n1,A,1.4,1.4,3.6\n2,B,1.2,1.2,2.4\n3,,,0,2.4\n4,,0,0,2.4\n5",
        "label,ε,note\nDelta region,1.4,pure (δ = 0)\nB,1.2,",
        "公表日,名称,ε,状況\n2026/4/1,A,1.4,予定\n〃,B,1.2,同上\n,合計,2.6,",
        "状態,名称,ε\n済,A,1.4\n予定,B,1.2\n合計,,2.6",
        "Name,ε,,Budget,5\nA,1.4,,Used,2.6\nB,1.2,,Left,2.4",
        "年,月,日,名称,ε\n2026,4,1,A,1.4\n2026,5,1,B,1.2",
        ",name,epsilon\n0,A,1.4\n1,B,1.2",
        "名称,消費ε（1回あたり）,回数\nA,0.35,4\nB,1.2,1",
    ],
)
def test_the_same_history_as_people_save_it(text):
    assert total(text) == Fraction("2.6")


@pytest.mark.parametrize(
    ("text", "doubt", "choices", "expected"),
    [
        ("label,epsilon,runs\nA,0.35,4", "count column", {"column-2": "count"}, "1.4"),
        ("label,epsilon,runs\nA,0.35,4\nB,1,n/a", "count column", {"column-2": "unused"}, "1.35"),
        ("label,ε,runs\nA,0.1,-\nB,0.3,-\nC,0.1,12", "count column", {"column-2": "unused"}, "0.5"),
        ("ε,実施回数\n0.1,年12回", "count column", {"column-1": "unused"}, "0.1"),
        ("ε,repeats\n0.1,4×", "count column", {"column-1": "unused"}, "0.1"),
        ("ε,repeats\n0.1,12 times", "count column", {"column-1": "unused"}, "0.1"),
        ("epsilon,count,releases\n0.35,1,4", "count column", {"column-2": "count"}, "1.4"),
        ("what,cost\nA,0.35", "epsilon column", {"column-1": "epsilon"}, "0.35"),
        ("A,0.35\nB,1.2", "epsilon column", {"column-1": "epsilon"}, "1.55"),
        ("Release,0.35\nB,1.2", "epsilon column", {"column-1": "epsilon"}, "1.55"),
        ("ε (old),ε (new)\n0.1,0.2", "epsilon column", {"column-1": "epsilon"}, "0.2"),
        ("名称,ε,進捗\nA,1,公表済\nB,2,取消", "state column", {"column-2": "state"}, "1"),
        ("名称,ε,区分\nA,1,公表済\nB,2,取消", "state column", {"column-2": "state"}, "1"),
        ("名称,ε,公開済\nA,1,○\nB,2,×", "state column", {"column-2": "unused"}, "3"),
        ("名称,ε,提供日\nA,1,令8.4.1", "date column", {"column-2": "date"}, "1"),
        ("label;epsilon\nA;1,250\nB;0,350", "comma", {"comma": "decimal"}, "1.6"),
        ("label;epsilon\nA;1,250", "comma", {"comma": "thousands"}, "1250"),
        ("date,epsilon\n1/4/2026,1", "date_order", {"date_order": "dmy"}, "1"),
        ("date,epsilon\n1/4/2026,1\n4/1/26,1", "date_order", {"date_order": "mdy"}, "2"),
        ("ε,状態\n1,済\n2,\n4,取消\n8,", "blank_state", {"blank_state": "as_above"}, "3"),
        ("ε,状態\n1,済\n2,\n4,取消\n8,", "blank_state", {"blank_state": "released"}, "11"),
        (TWO + "TOTAL:,1.55,5", "per_row", {"per_row": "each_release"}, "2.6"),
        (TWO + "TOTAL:,1.55,5", "per_row", {"per_row": "whole_row"}, "1.55"),
        ("total ε,count\n1.4,4", "per_row", {"per_row": "whole_row"}, "1.4"),
        ("消費ε,回数\n1,3", "per_row", {"per_row": "whole_row"}, "1"),
        (HEAD + "A,0.35,\nB,1,2", "blank_count", {"all-blank_count": "take"}, "2.35"),
        ("ε each,total ε\n0.35,1.4", "cost_differs", {"column-1": "epsilon"}, "1.4"),
        ("epsilon,count,cap,cost\n0.1,12,3,3.6", "cost_differs", {2: True}, "1.2"),
        ("Opening balance,2.4\nlabel,epsilon\nA,0.1", "above_header", {1: True}, "2.5"),
        ("Budget spent,2\nlabel,epsilon\nA,0.1", "above_header", {1: True}, "2.1"),
        ("予算,5,前年度繰越,1.2\n" + DATED, "above_header", {1: True}, "3.8"),
        ("前年度からの繰越：1.2\n" + DATED, "above_header", {1: True}, "3.8"),
        ("Early,0.5,2\n" + TWO, "above_header", {1: True}, "3.6"),
        ('label\tε\tnote\nA\t0.2\t"\nB\t0.3\t"\n', "misaligned", {2: True}, "0.2"),
        (TWO + "C,1,35,4", "misaligned", {4: False}, "2.6"),
        ("date,query,ε\n2026-01-01,Mean,0.1\n,Sum,0.1", "incomplete", {3: True}, "0.2"),
        ("label,ε\nMale,0.1\nFemale,0.1\nTotal 2024,0.2", "maybe_total", {4: True}, "0.4"),
        ("date,ε\n2026-01-01,0.1\n2026-01-02,0.2\n,0.3", "maybe_total", {4: False}, "0.3"),
        (TWO + "Total,2.6,1", "maybe_total", {4: True}, "5.2"),
        (TWO + ",2.6,", "maybe_total", {4: False}, "2.6"),
        (BARE + "The lot,2.6", "maybe_total", {4: False}, "2.6"),
        ("label,ε\nEverything,2.6\nA,1.4\nB,1.2", "maybe_total", {2: False}, "2.6"),
        (DATED + "2026/5/31,Total disclosed,2.6", "maybe_total", {4: False}, "2.6"),
        ("label,epsilon\nCount,0.25\nMean,0.25\nSum,0.5", "maybe_total", {4: True}, "1"),
        ("label,epsilon\nMean,0.5\nTotal,0.5", "maybe_total", {3: True}, "1"),
        (TWO + "2026年度 合計,2.6,", "maybe_total", {4: False}, "2.6"),
        (BARE + "May total,2.6", "maybe_total", {4: False}, "2.6"),
        (BARE + "Sum,2.7", "maybe_total", {4: False}, "2.6"),
        *(
            (DATED + f",{label},2.6", "maybe_total", {4: False}, "2.6")
            for label in ("下期計", "令和8年度 合計", "May total", "総務課計")
        ),
        (DATED + "2026/6/1,月次集計,2.6", "maybe_total", {4: True}, "5.2"),
        (HEAD + "A,0.35,4\nTotal population,1.2,1", "wrong_total", {3: True}, "2.6"),
        ("label,ε\n合計特殊出生率,1.4\nTotal income,1.2", "wrong_total", {"all-wrong_total": "take"}, "2.6"),
        ("名称,ε\n家計,1.4\n労働統計,1.2", "wrong_total", {"all-wrong_total": "take"}, "2.6"),
        ("Dataset,Date,Statistic,Epsilon\nLFS,2026-04-01,Mean,1", "label column", {"column-2": "label"}, "1"),
        (TWO + "Total,0.5,1", "wrong_total", {4: True}, "3.1"),
        (TWO + "Total,2.6,\nRemaining budget,2.4,", "balance", {5: False}, "2.6"),
        *((BARE + f"{label},7", "balance", {4: False}, "2.6") for label in ("予算", "残額", "Available")),
        (DATED + "2026/5/31,5月末の残高,7", "balance", {4: False}, "2.6"),
        (BARE + "Total,2.6\nCeiling,9", "below_total", {5: False}, "2.6"),
        (DATED + ",合計,2.6\n2026/6/1,追加,1", "below_total", {5: True}, "3.6"),
        (DATED + ",Ceiling,9", "incomplete", {4: False}, "2.6"),
        (BARE + ",9", "incomplete", {4: False}, "2.6"),
        ("ε,note\n1,δ=1e-5\n2,", "delta", {2: False}, "2"),
        ("ε,note\n1,delta = 0.001\n2,", "delta", {2: False}, "2"),
        ("ε (δ=0.00001)\n1", "delta", {"all-delta": "take"}, "1"),
        ("δ は 1e-6 とする\n" + BARE, "delta", {1: False}, "2.6"),
        (BARE + "住宅表（予定）,1", "state_word", {4: False}, "2.6"),
        (TWO + "Source: the annual report", "text_only", {4: False}, "2.6"),
        ("名称,予定ε\nA,1", "state_word", {"all-state_word": "take"}, "1"),
        ("区分,名称,ε\n人口,A,0.3\n小計,1件,0.3", "maybe_total", {3: False}, "0.3"),
        *((BARE + f"{label},1", "balance", {4: False}, "2.6") for label in ("うち男", "（例）人口表")),
        (TWO + "C,,1", "required", {"all-unreadable": "leave"}, "2.6"),
    ],
)
def test_doubt_is_a_question(text, doubt, choices, expected):
    assert objections(text) == [doubt]
    assert not read(text, {key: "nonsense" for key in choices if isinstance(key, str)}).is_settled
    assert total(text, choices) == Fraction(expected)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (HEAD + "A,0,35,4", "zero"),
        (HEAD + "A,3-Jan,1", "became_date"),
        (HEAD + "A,1月3日,1", "became_date"),
        (HEAD + "A,#REF!,1", "error_cell"),
        (HEAD + "A,0.4,n/a", "not_a_count"),
        (HEAD + "A,-0.1,1", "negative"),
        (HEAD + "A,0.1,2.5", "not_whole"),
        (HEAD + "A,2・4,1", "ambiguous_number"),
        ("label,epsilon,count,cost\n,,,2", "required"),
        ("epsilon,Delta (δ)\n0.1,1e-400", "delta"),
        ("ε,Delta (the failure probability of the mechanism)\n0.1,1e-5", "delta"),
    ],
)
def test_a_row_that_cannot_be_read_cannot_be_taken(text, cause):
    assert objections(text) == objections(text, {2: True, "all-unreadable": "take"}) == [cause]


def test_a_second_table_with_other_columns_is_not_read_by_the_first_header():
    assert objections(TWO + "label,count,ε\nC,4,1", {4: False}) == ["misaligned"]


def test_each_unknown_state_is_its_own_question():
    text = "epsilon,status\n1,○\n2,×\n4,○"
    circle, cross = read(text).parsed.questions
    assert total(text, {circle.key: "planned", cross.key: "voided"}, ["planned"]) == 5


def test_the_user_overrules_the_header_and_any_row():
    assert total(TWO + "Total,2.6,", {4: True, 2: False}) == Fraction("3.8")
    assert total(TWO, {"all-release": "leave", 3: True}) == Fraction("1.2")
    assert total("ε,1\nB,2", {"header": "none", "column-1": "epsilon"}) == 3
    assert total("label,ε\nwhat,cost\nB,2", {"header": "2", "column-1": "epsilon"}) == 2


def test_a_row_is_taken_only_once_each_of_its_doubts_is_settled():
    text = "date,ε,count\n2026-04-01,1,1\n,4,"
    assert not read(text, {"all-incomplete": "take"}).is_settled
    assert total(text, {"all-incomplete": "take", "all-blank_count": "take"}) == 5
    assert total(text, {"all-incomplete": "leave"}) == 1


def test_labels_and_notes_are_found():
    (entry,) = read("query,description,ε\nQ1,Income by age,0.1").entries
    assert (entry.label, entry.note) == ("Q1", "Income by age")
    text = "公表日,担当課,統計表名,ε\n2026/4/1,統計課,人口表,0.1"
    assert objections(text) == ["label column"]
    assert read(text, {"column-1": "unused"}).entries[0].label == "人口表"


def test_one_date_settles_the_order_of_the_whole_column():
    entries = read("date,epsilon\n4/1/2026,1\n5/13/2026,1").entries
    assert [str(entry.date) for entry in entries] == ["2026-04-01", "2026-05-13"]
    assert objections("date,epsilon\n13/5/2026,1\n5/13/2026,1", {"date_order": "dmy"}) == ["not_a_date"]


def test_a_timestamp_is_dated_in_the_ledgers_zone():
    (entry,) = read("date,ε\n2026-03-31T23:30:00Z,1", zone=ZoneInfo("Asia/Tokyo")).entries
    assert entry.date == date(2026, 4, 1)


def test_where_the_budget_renews_an_undated_row_cannot_be_taken():
    selection = read(DATED + ",C,1\n,合計,3.6", {4: True}, needs_dates=True)
    assert [line.row.number for line in selection.kinds["needs_date"]] == [4]
    assert selection.taken == {2: True, 3: True, 4: None, 5: False}


@pytest.mark.parametrize("encoding", ["cp932", "euc-jp", "utf-8"])
@pytest.mark.parametrize("text", ["label,epsilon,δ\nA,0.1,1e-5", "label,epsilon,note\nA,0.1,δ=1e-5"])
def test_a_delta_is_noticed_where_it_is_the_only_character_that_tells_the_encoding(text, encoding):
    assert objections(text.encode(encoding)) == ["delta"]


def test_a_recalled_decision_holds_until_the_user_makes_another():
    recalled = {2: Decision.LEAVE, 3: Decision.PLANNED}
    assert [(entry.label, entry.state) for entry in read(TWO, {}, recalled).entries] == [("B", "planned")]
    assert read(TWO, {2: "released"}, recalled).decided_by_user == {2: "released", 3: "planned"}


def test_a_changed_row_waits_for_an_answer_even_where_a_default_would_leave_it():
    text, recalled = TWO + "Total,2.6,", {3: None, 4: None}
    assert read(text, {}, recalled).taken == {2: True, 3: None, 4: None}
    assert read(text, {"all-changed": "take", 4: False}, recalled).taken == {2: True, 3: True, 4: False}


def test_only_choices_about_rows_and_kinds_count_as_the_users_own():
    text = "label,ε,count,team\nA,1,1,x\nB,2,,x\nC,4,,y\nD,8,1,x"
    _, team_y = read(text, {"group": "3"}).groups
    choices = {team_y.key: "leave", "all-blank_count": "take", 5: "planned"}
    assert read(text, choices).decided_by_user == {3: "take", 5: "planned"}


def test_answers_about_groups_and_states_fit_the_next_version_of_the_sheet():
    december = read("label,ε,state,Team\n[Later]\nA,1,Draft,North", {"group": "3"})
    section, team = december.groups
    (draft,) = december.questions
    answers = {section.key: "planned", team.key: "leave", draft.key: "voided"}
    january = "TEAM,label,ε,state\nSouth,Z,1,ＤＲＡＦＴ\nｎｏｒｔｈ,Y,2,done\n[ later ]\nSouth,X,4,done"
    assert [(entry.label, entry.state) for entry in read(january, answers).entries] == [
        ("Z", "voided"),
        ("X", "planned"),
    ]


def test_each_section_is_asked_about_where_rows_have_no_state():
    text = "名称,ε\n【公表済】\nA,1\n【中止】\nB,2\n【未公表】\nC,4"
    asked = read(text)
    assert [asked.taken[number] for number in (3, 5, 7)] == [None] * 3
    states = ["released", "voided", "planned"]
    answers = {group.key: state for group, state in zip(asked.groups, states, strict=True)}
    assert [entry.state for entry in read(text, answers).entries] == states
    assert read("名称,ε,状態\n【人口】\nA,1,済").is_settled


@pytest.mark.parametrize(
    ("cells", "topic", "answer", "expected"),
    [
        (["4月15日", "12月1日(火)"], "year", "2026", ["2026-04-15", "2026-12-01"]),
        (["4/15", "3/10"], "year", "2025/4–2026/3", ["2025-04-15", "2026-03-10"]),
        (["15 Apr", "Feb 29"], "year", "2024", ["2024-04-15", "2024-02-29"]),
        (
            ["2026年3月", "令和8年4月", "2026-05"],
            "day",
            "first_day",
            ["2026-03-01", "2026-04-01", "2026-05-01"],
        ),
        (["Feb 2024", "4/2026", "2026/5/2"], "day", "last_day", ["2024-02-29", "2026-04-30", "2026-05-02"]),
    ],
)
def test_a_missing_year_or_day_is_asked_once(cells, topic, answer, expected):
    text, today = "date,ε,count\n" + ",1,1\n".join([*cells, ""]), date(2027, 1, 2)
    (question,) = read(text, today=today).questions
    assert (question.topic, question.answer) == (topic, None)
    answered = read(text, {question.key: answer}, today=today)
    assert answered.is_settled
    assert [str(entry.date) for entry in answered.entries] == expected


@pytest.mark.parametrize("title", ["公表時期", "Month"])
def test_a_column_of_months_does_not_hide_a_future_row(title):
    text = f"名称,{title},ε\nA,2027年3月,1"
    assert objections(text) == ["date column"]
    assert "future" in read(text, {"column-1": "date", "day": "first_day"}, today=date(2027, 1, 2)).kinds


@pytest.mark.parametrize("above", ["前年度繰越,1.2", "前年度繰越,,1.2", ",前年度繰越,1.2", "前年度繰越：1.2"])
def test_a_row_above_the_header_takes_a_date(above):
    text = f"{above}\n{DATED}"
    assert 0 in read(text, needs_dates=True).lines[0].columns_in_doubt
    entry = read(text, {1: True, "cell-1_0": "2026/4/1"}, needs_dates=True).entries[0]
    assert (entry.label, entry.epsilon, entry.date) == ("前年度繰越", Fraction("1.2"), date(2026, 4, 1))


@pytest.mark.parametrize("epsilon", ["0", "－"])
def test_a_cancelled_row_needs_no_epsilon_and_never_becomes_a_release(epsilon):
    (entry,) = read(f"名称,ε,回数,状況\nA,{epsilon},0,中止", {2: "released"}).entries
    assert (entry.state, entry.epsilon) == ("voided", 0)


def test_a_doubted_row_names_the_cells_to_correct():
    text, today = "date,label,ε,count,note\n2062-04-01,A,1,,δ=1e-5", date(2027, 1, 2)
    assert read(text, today=today).lines[0].columns_in_doubt == [0, 3, 4]
    assert read(text, {"cell-2_0": "2026-04-01", "cell-2_3": "2", "cell-2_4": "-"}, today=today).is_settled


@pytest.mark.parametrize("released", [1, 6, 11])
def test_a_run_of_monthly_tabulations_has_no_total(released):
    rows = ["公開日,名称,ε,状態"]
    for month in range(1, 13):
        rows.append(f"2025/{month}/1,月次集計（{month}月）,0.2,{'公開済み' if month <= released else '予定'}")
    assert objections("\n".join(rows)) == []
