"""A plan from the calculator goes into the ledger that was chosen, or into none."""

import pytest

from ..examples import WORKED
from ..steps import invite, new_ledger, totals

PLANNED = "1.4"  # 4 × 0.35


def id_of(ledger):
    return ledger.url.split("/")[3]


def add_plan(visitor, ledger_id):
    return visitor.get("/en/ledgers/add-plan/", **WORKED).submit("add-plan", ledger=ledger_id, label="Plan")


def planned_in(ledger):
    return totals(ledger)[1]


@pytest.mark.parametrize("position", [0, 1])
def test_an_id_in_upper_case_records_in_that_ledger_or_nowhere(visitor, position):
    ledgers = [new_ledger(visitor, "9", "First"), new_ledger(visitor, "9", "Second")]
    chosen = ledgers.pop(position)
    answer = add_plan(visitor, id_of(chosen).upper())
    assert planned_in(ledgers[0]) == "0"
    assert planned_in(chosen) == ("0" if answer.errors else PLANNED)


def test_a_reader_cannot_add_a_plan(visitor, stranger):
    own, shared = new_ledger(visitor, "9"), new_ledger(stranger, "9")
    invite(shared, visitor, "read")
    assert add_plan(visitor, id_of(shared)).errors
    assert (planned_in(own), planned_in(shared)) == ("0", "0")


def test_a_stranger_cannot_add_a_plan(visitor, stranger):
    own, foreign = new_ledger(visitor, "9"), new_ledger(stranger, "9")
    assert add_plan(visitor, id_of(foreign)).errors
    assert (planned_in(own), planned_in(foreign)) == ("0", "0")
