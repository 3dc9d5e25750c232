"""What release 0.2.0 stored opens whole. The sums are worked out from what use_0_2_0.py did."""

import csv
import io

import pytest

from ..steps import Pipeline, add_entry, recover, saved_names, totals
from .samples import Sample, as_far_as_in

pytestmark = pytest.mark.slow

SAMPLE = Sample("0.2.0")
GIVEN = SAMPLE.read("given.json")
LEDGER = GIVEN["ledger"]
OPENED_AT = "2026-06-15T06:00Z"


@pytest.fixture(scope="module")
def upgraded(tmp_path_factory):
    """Shared by the tests that change nothing."""
    with SAMPLE.upgraded(tmp_path_factory.mktemp("upgraded"), OPENED_AT) as server:
        yield server


@pytest.fixture
def own_copy(tmp_path):
    with SAMPLE.upgraded(tmp_path, OPENED_AT) as server:
        yield server


@pytest.fixture
def api(upgraded):
    return Pipeline(upgraded.visitor(), GIVEN["token"])


def owner_at(server):
    return server.visitor(GIVEN["browsers"][0])


def members_at(server):
    return [server.visitor(cookies) for cookies in GIVEN["members"]]


def test_each_browser_and_the_recovery_key_open_the_same_work(upgraded):
    browsers = [upgraded.visitor(cookies) for cookies in GIVEN["browsers"]]
    browsers.append(recover(upgraded.visitor(), GIVEN["recoveryKey"]).visitor)
    for browser in browsers:
        assert saved_names(browser) == ["Autumn", "春の計画"]
        assert totals(browser.get(LEDGER)) == ("0.53", "0.4", "2.07")


def test_a_scenario_keeps_its_inputs_and_its_note(upgraded):
    scenarios = owner_at(upgraded).get("/en/scenarios/")
    assert "A note" in scenarios.text()
    assert scenarios.follow("春の計画").fields("plan")["epsilonSpent"] == "1/3"


def test_a_stranger_has_only_their_own_work(upgraded):
    stranger = upgraded.visitor(GIVEN["stranger"])
    assert saved_names(stranger) == ["Someone else"]
    assert stranger.get(LEDGER).status == 404


def test_this_year_has_the_new_budget_and_the_lifetime_sum_includes_what_was_carried_over(api):
    expected = {
        "name": "家計調査",
        "periodStart": "2026-04-01",
        "periodEnd": "2027-03-31",
        "epsilonBudget": "3",
        "releasedEpsilon": "0.53",  # 0.1 + 0.1 + 0.25 + 0.05 + 0.01 + 0.02
        "plannedEpsilon": "0.4",
        "remainingEpsilon": "2.07",
        "lifetimeBudget": "10",
        "lifetimeEpsilon": "829/300",  # 1.5 + 1/3 + 0.53 + 0.4
    }
    assert expected.items() <= api.get().json.items()


def test_last_year_keeps_the_old_budget(api):
    figures = api.get("?date=2026-03-31").json
    assert (figures["epsilonBudget"], figures["remainingEpsilon"]) == ("2", "5/3")


def test_an_overspent_ledger_is_still_marked(upgraded):
    page = owner_at(upgraded).get(GIVEN["overspentLedger"])
    assert page.figures["remainingEpsilon"] == "-0.25"
    assert page.text(".entries .tag.over") == "Overspend"


def test_the_details_are_kept(upgraded):
    expected = {
        "timeZone": "Asia/Tokyo",
        "privacy_unit": "世帯",
        "period": "2025 to 2030",
        "notes": "Kept for years",
    }
    assert expected.items() <= owner_at(upgraded).get(LEDGER + "edit/").fields("edit-ledger").items()


def numbered(label, column):
    """The later of the two analysts has been given a number."""
    return {column: "Analyst (2)"} if label == "By the second" else {}


def test_two_members_of_one_name_can_be_told_apart(upgraded):
    names = [name.text for name in owner_at(upgraded).get("/en/people/").html.select("#people b")]
    assert names[:2] == ["Analyst", "Analyst (2)"]


def test_each_entry_keeps_every_field(api):
    assert len(GIVEN["entries"]) == 11
    for entry, given in zip(api.entries(), GIVEN["entries"], strict=True):
        assert (given | numbered(entry["label"], "recordedBy")).items() <= entry.items()


def test_the_export_keeps_every_column(upgraded):
    export = owner_at(upgraded).get(LEDGER + "export.csv").content.decode("utf-8-sig")
    rows, given_rows = csv.DictReader(io.StringIO(export)), csv.DictReader(io.StringIO(GIVEN["export"]))
    *rows, other_periods = rows
    assert other_periods["Label"] == "ε spent in other periods"
    for row, given in zip(rows, given_rows, strict=True):
        assert (given | numbered(row["Label"], "Recorded by")).items() <= row.items()


def test_the_history_keeps_every_line(upgraded):
    page = owner_at(upgraded).get(LEDGER + "history/")
    assert len(page.html.select(".history tbody tr")) == GIVEN["historyLines"]
    for part in "→ 3", "New policy", "Entered twice", "Dropped", "Analyst (2) Released no. 7", "Nightly":
        assert part in page.text(".history")


def test_older_lines_stand_in_the_reports_of_their_own_periods(upgraded):
    def history(**dates):
        return owner_at(upgraded).get(LEDGER + "report/", **dates).text(".history tbody")

    last_year = history(date="2025-10-01")
    assert "1 Oct 2025). —" in last_year  # The stored figure may be the lifetime's.
    assert "New policy" not in last_year
    assert "New policy" in history(date="2027-04-01")
    assert "Planned no. 2" in history(since="2026-08-31", until="2026-08-31")


def test_the_link_shows_the_report_with_its_subtotals(upgraded):
    report = upgraded.visitor().get(GIVEN["link"])
    assert report.figures["remainingEpsilon"] == "2.07"
    assert "People 0.3 0 0.3" in report.text("#subtotals tbody")


def test_two_members_of_one_name_may_each_void_only_their_own_release(upgraded):
    first, second = members_at(upgraded)
    assert [first.get(f"{LEDGER}entries/{number}/void/").status for number in (6, 7)] == [200, 403]
    assert [second.get(f"{LEDGER}entries/{number}/void/").status for number in (6, 7)] == [403, 200]


def test_the_replaced_token_stays_ended(upgraded):
    assert Pipeline(upgraded.visitor(), GIVEN["replacedToken"]).get().status == 401


def test_the_read_token_still_only_reads(upgraded):
    dashboard = Pipeline(upgraded.visitor(), GIVEN["readToken"])
    assert dashboard.get().status == 200
    assert dashboard.post({"label": "A", "epsilon": "0.1"}).status == 403


@pytest.mark.parametrize("sent", GIVEN["requests"], ids=lambda sent: sent["key"])
def test_an_idempotency_key_replays_and_refuses_another_request(api, sent):
    replay = api.post(sent["body"], sent["key"], sent["path"])
    assert (replay.status, as_far_as_in(sent["answer"], replay.json)) == (201, sent["answer"])
    assert api.post(sent["body"] | {"count": 7}, sent["key"], sent["path"]).status == 422


def test_the_key_of_a_voided_entry_is_refused(api):
    sent = GIVEN["voidedRequest"]
    assert api.post(sent["body"], sent["key"]).json["error"] == "voided"


def test_the_open_invitation_admits_one_reader(own_copy):
    page = own_copy.visitor().get(GIVEN["invitation"]).submit("accept-invitation")
    assert page.figures["remainingEpsilon"] == "2.07"
    assert not page.html.select("#add-entry")
    assert own_copy.visitor().get(GIVEN["invitation"]).status == 404


def test_the_open_offer_is_to_the_second_of_the_two_members(own_copy):
    first, second = members_at(own_copy)
    assert "not on offer" in first.get(LEDGER + "handover/").text()
    second.get(LEDGER + "handover/").submit("take-over")
    people = owner_at(own_copy), first, second
    assert [person.get(LEDGER + "budget/").status for person in people] == [403, 403, 200]


def test_work_goes_on_with_the_series_the_upload_and_a_number_that_was_never_used(own_copy):
    owner = owner_at(own_copy)
    owner.get(LEDGER + "entries/4/remove/").submit("remove-entry", scope="later").submit("remove-entry")
    ledger = owner.get(GIVEN["preview"]).submit("confirm-import")
    add_entry(ledger, "0.4")
    assert totals(ledger) == ("1", "0", "2")  # 0.53 + 0.07 + 0.4
    numbers = [entry["id"] for entry in Pipeline(own_copy.visitor(), GIVEN["token"]).entries()]
    assert numbers == [1, 2, 3, 6, 7, 8, 9, 10, 11, 13, 14]


def test_every_upgraded_ledger_adds_up(upgraded):
    verified = upgraded.installation.run("verify")
    assert verified.returncode == 0, verified.stdout + verified.stderr
