from datetime import UTC, datetime
from uuid import UUID

from calculator.models import Ledger
from calculator.web.ledger_labels import ledger_labels

from ..examples import WORKED
from ..steps import new_ledger


def made(name, id_start, hour=9):
    created_at = datetime(2026, 4, 1, hour, tzinfo=UTC)
    return Ledger(id=UUID(id_start.ljust(32, "0")), name=name, created_at=created_at, time_zone="Asia/Tokyo")


def labels(*ledgers):
    return list(ledger_labels(ledgers).values())


def test_only_namesakes_say_when_they_were_created():
    assert labels(made("Census", "a"), made("ＣＥＮＳＵＳ", "b", hour=10), made("Survey", "c")) == [
        "Census (created 1 Apr 2026 18:00)",
        "ＣＥＮＳＵＳ (created 1 Apr 2026 19:00)",
        "Survey",
    ]


def test_namesakes_of_one_minute_show_enough_of_their_ids_to_differ():
    assert labels(made("A", "1234"), made("A", "abcd1"), made("A", "abcd2")) == [
        "A (created 1 Apr 2026 18:00, ID 1234)",
        "A (created 1 Apr 2026 18:00, ID abcd1000-0000-0000-0000-000000000000)",
        "A (created 1 Apr 2026 18:00, ID abcd2000-0000-0000-0000-000000000000)",
    ]


def test_a_ledger_given_twice_is_not_its_own_namesake():
    assert labels(made("Census", "a"), made("Census", "a")) == ["Census"]


def test_namesakes_differ_in_the_list_and_where_a_plan_is_added(visitor):
    new_ledger(visitor)
    new_ledger(visitor)
    in_list = {link.text for link in visitor.get("/en/ledgers/").html.select("#ledger-list th a")}
    options = visitor.get("/en/ledgers/add-plan/", **WORKED).html.select("#id_ledger option")
    assert len(in_list) == 2
    assert {option.text for option in options[1:]} == in_list
