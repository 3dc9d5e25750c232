"""Changes that meet, in real worker processes."""

import sqlite3
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from fractions import Fraction

import pytest

from .servers import Installation, wait_for
from .steps import (
    Pipeline,
    add_entry,
    invite,
    make_recovery_key,
    make_token,
    new_ledger,
    recover,
    save_scenario,
    saved_names,
    sharing,
    totals,
    upload,
)

ROUNDS = 4


def together(*actions):
    with ThreadPoolExecutor(24) as pool:
        return [future.result() for future in [pool.submit(action) for action in actions]]


def race(action, times):
    return Counter(answer.status for answer in together(*(lambda n=n: action(n) for n in range(times))))


@pytest.fixture
def ledger(server):
    return new_ledger(server.visitor(), "10")


@pytest.fixture
def api(server, ledger):
    return Pipeline(server.visitor(), make_token(ledger))


def test_hundreds_of_racing_spends_never_overspend(api, ledger):
    assert race(lambda number: api.post({"label": number, "epsilon": 0.1}), 200) == {201: 100, 409: 100}
    assert totals(ledger) == ("10", "0", "0")


def test_racing_spends_keep_both_the_periods_and_the_lifetimes_limit(server):
    api = Pipeline(
        server.visitor(), make_token(new_ledger(server.visitor(), "1", renews="day", lifetimeBudget="2.5"))
    )
    spend = {"label": "A", "epsilon": "0.1", "confirmPast": True}
    assert race(lambda number: api.post(spend | {"date": f"2026-04-0{1 + number // 20}"}), 60) == {
        201: 25,
        409: 35,
    }
    assert max(Counter(entry["date"] for entry in api.entries()).values()) == 10
    assert api.get().json["lifetimeEpsilon"] == "2.5"


def test_no_record_lands_in_dates_that_are_being_closed(api, ledger):
    form = ledger.visitor.get(ledger.url + "close/")
    records = [lambda: api.post({"label": "Late", "epsilon": "0.01", "date": "2020-03-31"})] * 20
    answers = together(*records, lambda: form.submit("close-period", closedThrough="2020-03-31"), *records)
    history = ledger.visitor.get(ledger.url + "history/").html.select(".history td.what")
    assert "Closed the ledger" in history[0].text  # The latest line.
    recorded = [answer for answer in answers if answer.status == 201]
    assert len(api.entries()) == len(recorded)


def test_racing_retries_record_once(api):
    assert race(lambda _: api.post({"label": "Retried", "epsilon": 1}, key="one draw"), 40) == {201: 40}
    assert len(api.entries()) == 1


def test_racing_releases_take_no_more_than_was_planned(api, ledger):
    monthly = {"label": "Monthly", "epsilon": 0.5}
    api.post(monthly | {"count": 12, "state": "planned"})
    by_id, by_label = (
        lambda: api.post({"count": 1}, path="/1/release"),
        lambda: api.post(monthly | {"fromPlan": True}),
    )
    assert race(lambda number: (by_id, by_label)[number % 2](), 40) == {201: 12, 409: 28}
    assert totals(ledger) == ("6", "0", "4")


def test_a_report_agrees_with_itself_while_a_pipeline_writes(api, ledger):
    write, read = (
        lambda: api.post({"label": "A", "epsilon": "1/7"}),
        lambda: ledger.visitor.get(ledger.url + "report/"),
    )
    for report in together(*[write, read] * 12)[1::2]:
        assert Fraction(report.figures["releasedEpsilon"]) * 7 == len(report.html.select(".entries tbody tr"))


def test_one_invitation_admits_one_of_those_who_race_for_it(server, ledger):
    link = sharing(ledger).submit("new-invitation").text("#secret").removeprefix(server.url)
    forms = [server.visitor().get(link) for _ in range(6)]
    assert race(lambda number: forms[number].submit("accept-invitation"), 6) == {200: 1, 404: 5}


def people(server, count):
    visitors = [save_scenario(server.visitor(), f"Work {number}").visitor for number in range(count)]
    return visitors, [make_recovery_key(visitor) for visitor in visitors]


def test_three_recoveries_in_a_ring_lose_nothing(server):
    for _ in range(ROUNDS):
        visitors, keys = people(server, 3)
        questions = [recover(visitor, keys[number - 1]) for number, visitor in enumerate(visitors)]
        assert race(lambda number, questions=questions: questions[number].submit("confirm-join"), 3) == {
            200: 3
        }
        opened = [saved_names(recover(server.visitor(), key).visitor) for key in keys]
        assert sorted(name for work in opened for name in work) == ["Work 0", "Work 1", "Work 2"]


def test_a_recovery_that_races_a_deletion_never_loses_the_work_it_brings(server):
    for _ in range(ROUNDS):
        (deleter, joiner), (key, _) = people(server, 2)
        deletion, question = deleter.get("/en/data/delete/"), recover(joiner, key)
        answers = together(
            lambda page=deletion: page.submit("delete-everything"),
            lambda page=question: page.submit("confirm-join"),
        )
        assert [answer.status for answer in answers] == [200, 200]
        assert "Work 1" in saved_names(joiner)


def test_a_member_who_records_as_the_owner_deletes_everything_gets_no_error(server):
    for _ in range(ROUNDS):
        ledger = new_ledger(server.visitor())
        member, deletion = invite(ledger, server.visitor()), ledger.visitor.get("/en/data/delete/")
        answers = together(
            lambda page=member: page.submit("add-entry", label="A", epsilon="0.1"),
            lambda page=deletion: page.submit("delete-everything"),
        )
        assert {answer.status for answer in answers} <= {200, 404}
        assert "was deleted" in member.visitor.get(ledger.url).text()


def test_former_members_of_each_others_ledgers_delete_everything_at_once(server):
    for _ in range(ROUNDS):
        first, second = new_ledger(server.visitor()), new_ledger(server.visitor())
        for ledger, other in (first, second), (second, first):
            invite(ledger, other.visitor, name=f"Member of {ledger.url[-9:-1]}")
            other.visitor.get(ledger.url + "leave/").submit("leave-ledger")
        forms = [ledger.visitor.get("/en/data/delete/") for ledger in (first, second)]
        assert race(lambda number, forms=forms: forms[number].submit("delete-everything"), 2) == {200: 2}


def test_deleting_everything_during_a_handover_says_what_is_true(server):
    for _ in range(ROUNDS):
        ledger = new_ledger(server.visitor())
        successor = invite(ledger, server.visitor()).visitor
        sharing(ledger).follow("Hand over").submit("offer-ledger", name="Founder")
        handover, deletion = successor.get(ledger.url + "handover/"), ledger.visitor.get("/en/data/delete/")
        _, answer = together(
            lambda page=handover: page.submit("take-over"),
            lambda page=deletion: page.submit("delete-everything"),
        )
        if "was deleted" in successor.get(ledger.url).text():
            assert "has been deleted" in answer.text()
        else:
            assert "This changed after you opened the form" in answer.errors


def test_erasing_a_large_ledger_goes_on_after_a_kill(tmp_path):
    with Installation(tmp_path / "data", postgres="") as installation:
        server = installation.serve()

        def is_stored():
            return any(b"Secret" in path.read_bytes() for path in installation.folder.glob("*.sqlite3*"))

        ledger = new_ledger(server.visitor(), "1e6")
        rows = "".join(f"2026-01-01,Secret {number},0.1\n" for number in range(10_000))
        upload(ledger, "date,label,epsilon\n" + rows).submit("confirm-import")
        ledger.visitor.get(ledger.url + "delete/").submit("delete-ledger")
        server.kill()
        assert is_stored()
        installation.serve()
        assert wait_for(lambda: not is_stored())


def test_deleted_text_leaves_sqlites_files(tmp_path):
    with Installation(tmp_path / "data", postgres="") as installation:
        visitor = installation.serve().visitor()

        def is_stored(text):
            return any(text.encode() in path.read_bytes() for path in installation.folder.glob("*.sqlite3*"))

        ledger = add_entry(new_ledger(visitor), "0.1", label="Confidential label")
        save_scenario(visitor, "Confidential scenario")
        assert is_stored("Confidential label")
        visitor.get(ledger.url + "delete/").submit("delete-ledger")
        assert not is_stored("Confidential label")
        with closing(sqlite3.connect(installation.folder / "epsbudget.sqlite3")) as long_report:
            long_report.execute("BEGIN").execute("SELECT count(*) FROM calculator_scenario").fetchall()
            visitor.get("/en/data/delete/").submit("delete-everything")
        assert wait_for(lambda: not is_stored("Confidential"))
