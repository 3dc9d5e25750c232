from decimal import Decimal
from fractions import Fraction

from hypothesis import given, settings
from hypothesis import strategies as st

from calculator.imports.formats.sheets import Unreadable

from .reading import read

LABELS = ["人口表", "家計", "月次集計", "Income", "Median age", "Total population"]
TITLES = ["令和8年度 ε管理台帳", "Privacy ledger", "Budget\t10", "件名\t国勢調査\t日付\t2026/4/1", ""]
TOTALS = [
    "合計",
    "下期計",
    "令和8年度 合計",
    "小計",
    "May total",
    "Total (all releases)",
    "Sum",
    "全体",
    "All",
    "",
]
BALANCES = ["残額", "予算額", "Available", "Remaining after May", "Budget", "未使用分"]

releases = st.tuples(st.sampled_from(LABELS), st.integers(1, 99), st.integers(1, 4))
blocks = st.tuples(
    st.lists(releases, min_size=2, max_size=4),
    st.none() | st.sampled_from(TOTALS),
    st.lists(st.sampled_from(BALANCES), max_size=2),
)


@settings(max_examples=300)
@given(st.lists(st.sampled_from(TITLES), max_size=2), st.lists(blocks, min_size=1, max_size=3), st.data())
def test_totals_balances_and_titles_never_change_the_total_unasked(titles, blocks, data):
    has_dates, has_counts, is_running = (data.draw(st.booleans()) for _ in range(3))
    lines, real, spent = list(titles), set(), Decimal(0)

    def add(day, label, epsilon, count):
        lines.append("\t".join([*[day] * has_dates, label, str(epsilon), *[str(count)] * has_counts]))

    add("Date", "Label", "ε", "Count")
    for rows, total, balances in blocks:
        before = spent
        for label, hundredths, count in rows:
            add("2026-04-01", label, Decimal(hundredths) / 100, count)
            real.add(len(lines))
            spent += Decimal(hundredths) / 100 * (count if has_counts else 1)
        if total is not None:
            add("", total, spent if is_running else spent - before, "")
        for balance in balances:
            add("", balance, 100 - spent, "")

    text = "\n".join(lines)
    unasked = {number: taken for number, taken in read(text).taken.items() if taken is not None}
    assert unasked == {number: number in real for number in unasked}
    answered = read(text, {number: number in real for number in range(1, len(lines) + 1)})
    assert sum(entry.epsilon * entry.count for entry in answered.entries) == Fraction(spent)


CELLS = [
    "",
    "label",
    "epsilon",
    "count",
    "Total",
    "A",
    "0.5",
    "0",
    "2",
    "1,5",
    "1/4/2026",
    "date",
    "state",
    "δ",
]


@settings(max_examples=300)
@given(st.lists(st.lists(st.sampled_from(CELLS), max_size=4), max_size=6), st.booleans())
def test_every_row_is_accounted_for_once(rows, picks_epsilon):
    try:
        selection = read("\n".join(map("\t".join, rows)), {"column-0": "epsilon"} if picks_epsilon else {})
    except Unreadable:
        return
    header = selection.parsed.layout.header
    numbers = [line.row.number for line in selection.lines] + ([header.number] if header else [])
    assert sorted(numbers) == [number for number, row in enumerate(rows, 1) if any(row)]
