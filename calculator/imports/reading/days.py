"""A column of dates. What its cells leave open is asked once: their order, the year, or the day."""

from calendar import monthrange
from datetime import date, tzinfo

from calculator.domain.dates import DatePart, Order, partial_readings, readings
from calculator.imports.reading.choices import Answers, Question, Topic, ask

_YEARS_BACK = 5
_APRIL = 4  # When most fiscal years begin.


def read_days(
    cells: list[str], answers: Answers, zone: tzinfo | None, today: date
) -> tuple[dict[str, date], list[Question]]:
    """The date of each cell that has one. Until a question is answered, the dates are provisional."""
    found: dict[str, dict[Order, date]] = {}
    lacking: dict[DatePart, list[str]] = {DatePart.YEAR: [], DatePart.DAY: []}
    for cell in dict.fromkeys(cells):
        if whole := readings(cell, zone):
            found[cell] = whole
        elif partial := partial_readings(cell):
            missing, found[cell] = partial
            lacking[missing].append(cell)

    days, about_order = _in_one_order(found, answers)
    questions = [about_order]
    yearless = [cell for cell in lacking[DatePart.YEAR] if cell in days]  # The others do not fit the order.
    if yearless:
        questions.append(_give_years(days, yearless, answers, today))
    if lacking[DatePart.DAY]:
        questions.append(_give_days(days, lacking[DatePart.DAY], answers))
    return days, questions


def _in_one_order(found: dict[str, dict[Order, date]], answers: Answers) -> tuple[dict[str, date], Question]:
    """One order holds for the whole column: that which fits every date in it."""
    orders = sorted(set(Order).intersection(*found.values()) or Order)
    doubtful = next((cell for cell, days in found.items() if len({*map(days.get, orders)}) > 1), "")
    question = ask(answers, Topic.DATE_ORDER, doubtful, orders)
    order = Order(question.answer or orders[0])
    return {cell: days[order] for cell, days in found.items() if order in days}, question


def _give_years(days: dict[str, date], cells: list[str], answers: Answers, today: date) -> Question:
    """January to March may belong to a fiscal year, so the first such date brings the question back."""
    has_early_months = any(days[cell].month < _APRIL for cell in cells)
    years = {}  # For each option, the year before April and the year from then on.
    for year in range(today.year + 1, today.year - _YEARS_BACK - 1, -1):
        years[str(year)] = year, year
        if has_early_months:
            years[f"{year - 1}/4–{year}/3"] = year, year - 1
    question = ask(answers, Topic.YEAR, cells[0], list(years), key="-early" if has_early_months else "")
    early, late = years[question.answer or str(today.year - 1)]
    for cell in cells:
        day = days.pop(cell)
        year = early if day.month < _APRIL else late
        if day.day <= monthrange(year, day.month)[1]:  # 29 February.
            days[cell] = day.replace(year=year)
    return question


def _give_days(days: dict[str, date], cells: list[str], answers: Answers) -> Question:
    question = ask(answers, Topic.DAY, cells[0])
    if question.answer == "last_day":
        for cell in cells:
            first = days[cell]
            days[cell] = first.replace(day=monthrange(first.year, first.month)[1])
    return question
