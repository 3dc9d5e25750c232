"""What release 0.3.0 stored opens whole. The sums are worked out from what use_0_3_0.py did."""

import csv
import io

import pytest

from ..steps import Pipeline, act, add_entry, recover, saved_names, totals
from .samples import Sample, as_far_as_in

pytestmark = pytest.mark.slow

SAMPLE = Sample("0.3.0")
GIVEN = SAMPLE.read("given.json")
LEDGER = GIVEN["ledger"]
OPENED_AT = "2026-06-15T06:00Z"
# Released: 0.3 of a series, 0.45 by members, 0.08 by a pipeline and 0.07 by the owner.
# Planned, by series: 0.09 + 0.12 + 0.09 + 0.16 + 0.15 + 0.5 + 0.18.
THIS_YEAR = "0.9", "1.29", "2.81"
SHEET_TOTALS = "0.7", "11/15", "17/30"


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
    return pipeline_at(upgraded)


def owner_at(server):
    return server.visitor(GIVEN["browsers"][0])


def person_at(server, role):
    return server.visitor(GIVEN["people"][role])


def pipeline_at(server, token="token"):
    return Pipeline(server.visitor(), GIVEN[token])


def dates_of(api, label):
    return " ".join(sorted(entry["date"] for entry in api.entries() if entry["label"] == label))


def test_each_browser_and_the_recovery_key_open_the_same_work(upgraded):
    browsers = [upgraded.visitor(cookies) for cookies in GIVEN["browsers"]]
    browsers.append(recover(upgraded.visitor(), GIVEN["recoveryKey"]).visitor)
    for browser in browsers:
        assert saved_names(browser) == ["春の計画"]
        assert totals(browser.get(LEDGER)) == THIS_YEAR


def test_the_list_folds_the_four_records_of_the_pipeline(upgraded):
    week = owner_at(upgraded).get("/en/ledgers/").text("#recent-changes")
    assert "Pipelines recorded entries 4 times. The latest: Released no. 50, “Failed run”" in week
    assert "Old token" not in week


def test_a_stranger_has_only_their_own_work(upgraded):
    stranger = person_at(upgraded, "stranger")
    assert saved_names(stranger) == ["Someone else"]
    assert stranger.get(LEDGER).status == 404


@pytest.mark.parametrize(
    ("date", "budget", "remaining"),
    [
        ("2026-03-31", "5", "14/3"),
        ("2026-04-01", "5", "2.81"),
        ("2027-04-01", "2", "1.26"),  # Less 0.14 of series and a split of 0.6.
        ("2028-04-01", "8", "8"),
        ("2031-04-01", "8", "8"),
    ],
)
def test_each_year_keeps_its_budget(api, date, budget, remaining):
    figures = api.get(f"?date={date}").json
    assert (figures["epsilonBudget"], figures["remainingEpsilon"]) == (budget, remaining)


def test_the_lifetime_sum_includes_what_was_carried_over(api):
    figures = api.get().json
    # 1.5 + 1/3 + 0.9 + 1.29 + 0.74
    assert (figures["lifetimeBudget"], figures["lifetimeEpsilon"]) == ("30", "1429/300")


@pytest.mark.parametrize(
    ("token", "given", "count"), [("token", "entries", 50), ("sheetToken", "sheetEntries", 6)]
)
def test_each_entry_keeps_every_field(upgraded, token, given, count):
    assert len(GIVEN[given]) == count
    for entry, stored in zip(pipeline_at(upgraded, token).entries(), GIVEN[given], strict=True):
        assert stored.items() <= entry.items()


@pytest.mark.parametrize(
    ("label", "dates"),
    [
        ("On the 25th", " ".join(f"{2026 + month // 12}-{month % 12 + 1:02}-25" for month in range(6, 18))),
        ("Weekly", "2026-06-15 2026-06-24 2026-07-01 2026-07-08"),
        ("Partly released", "2026-05-12 2026-06-10 2026-06-10 2026-07-10 2026-08-10"),
        ("Month ends", "2026-09-30 2026-10-31 2026-11-30 2026-12-31 2027-01-31 2027-02-28"),
        ("From 31 January", "2027-01-31 2027-02-28 2027-03-31 2027-04-30"),
        ("Moved", "2026-11-25 2026-12-25 2027-02-01 2027-03-04 2027-04-01 2027-05-02"),
        ("Quarterly", "2026-06-01 2026-12-10 2027-03-01"),
    ],
)
def test_no_date_of_a_series_moves(api, label, dates):
    assert dates_of(api, label) == dates


def test_each_series_is_moved_by_the_rule_that_its_dates_show(own_copy):
    owner, api = owner_at(own_copy), pipeline_at(own_copy)
    moves = {
        11: ("2027-05-01", "2027-06-01 2027-07-01"),  # On the 25th.
        17: ("2027-02-28", "2027-03-31 2027-04-30"),  # Month ends, with the box ticked.
        20: ("2027-02-28", "2027-03-31 2027-04-30 2027-05-31"),  # From 31 January, without it.
        26: ("2027-02-28", "2027-03-28 2027-04-28 2027-05-28"),  # Moved by 0.3.0, to uneven dates.
        31: ("2026-06-26", "2026-07-03 2026-07-10"),  # Weekly, after one that was released.
        35: ("2026-06-30", "2026-07-30 2026-08-30"),  # The rest of a plan that was released in part.
        39: ("2026-06-05", "2026-12-05 2027-03-05"),  # Quarterly, with one removed and one postponed.
    }
    for number, (day, expected) in moves.items():
        form = owner.get(f"{LEDGER}entries/{number}/edit/")
        assert not form.submit("edit-entry", date=day, scope="later").submit("edit-entry").errors
        later = [entry["date"] for entry in api.entries() if entry["id"] > number]
        assert later[: len(expected.split())] == expected.split()


def test_the_export_keeps_every_column(upgraded):
    export = owner_at(upgraded).get(LEDGER + "export.csv").content.decode("utf-8-sig")
    rows, given_rows = csv.DictReader(io.StringIO(export)), csv.DictReader(io.StringIO(GIVEN["export"]))
    for row, given in zip(rows, given_rows, strict=True):
        assert given.items() <= row.items()


def test_the_history_keeps_every_line(upgraded):
    page = owner_at(upgraded).get(LEDGER + "history/")
    assert len(page.html.select(".history tbody tr")) == GIVEN["historyLines"]
    for part in "A lean year", "New policy", "Never published", "Leaver", "佐藤", "Nightly":
        assert part in page.text(".history")


def test_an_updated_import_counts_each_row_once(upgraded):
    assert totals(owner_at(upgraded).get(GIVEN["sheetLedger"])) == SHEET_TOTALS


def test_an_imported_amount_of_other_periods_still_counts_where_nothing_renews(upgraded):
    page = owner_at(upgraded).get(GIVEN["carryingLedger"])
    assert page.figures["remainingEpsilon"] == "0.5"  # 4 - 3 - 0.5


def test_an_opening_entry_still_counts(upgraded):
    assert totals(owner_at(upgraded).get(GIVEN["openingLedger"])) == ("0.25", "0", "0.75")


def test_the_link_shows_every_year(upgraded):
    assert upgraded.visitor().get(GIVEN["link"]).figures["remainingEpsilon"] == "2.81"
    address = GIVEN["link"].partition("&")[0]
    assert "Last year" in upgraded.visitor().get(address + "&date=2025-10-01").text()


def test_members_keep_their_access(upgraded):
    analyst, reader = person_at(upgraded, "analyst"), person_at(upgraded, "reader")
    assert [analyst.get(f"{LEDGER}entries/{number}/void/").status for number in (45, 46)] == [200, 403]
    assert totals(reader.get(LEDGER)) == THIS_YEAR
    assert not reader.get(LEDGER).html.select("#add-entry")


def test_access_that_had_ended_stays_ended(upgraded):
    for role, ledger in ("leaver", LEDGER), ("lost", LEDGER), ("absentOwner", GIVEN["rescuedLedger"]):
        assert "remainingEpsilon" not in person_at(upgraded, role).get(ledger).figures
    assert pipeline_at(upgraded, "replacedToken").get().status == 401


def test_the_read_token_still_only_reads(upgraded):
    dashboard = pipeline_at(upgraded, "readToken")
    assert dashboard.get().status == 200
    assert dashboard.post({"label": "A", "epsilon": "0.1"}).status == 403


def test_a_former_owner_is_a_member_whose_token_works(upgraded):
    budget = GIVEN["handedOverLedger"] + "budget/"
    assert owner_at(upgraded).get(budget).status == 200
    assert person_at(upgraded, "formerOwner").get(budget).status == 403
    (entry,) = pipeline_at(upgraded, "formerOwnersToken").entries()
    assert entry["recordedBy"] == "Founder"


def test_a_rescued_ledger_tells_its_former_owner_from_the_new_one(upgraded):
    assert person_at(upgraded, "rescuer").get(GIVEN["rescuedLedger"] + "budget/").status == 200
    (entry,) = pipeline_at(upgraded, "rescuedToken").entries()
    assert entry["recordedBy"] == "Former owner"


@pytest.mark.parametrize("sent", GIVEN["requests"], ids=lambda sent: sent["key"])
def test_an_idempotency_key_replays_and_refuses_another_request(api, sent):
    replay = api.post(sent["body"], sent["key"], sent["path"])
    assert (replay.status, as_far_as_in(sent["answer"], replay.json)) == (201, sent["answer"])
    assert api.post(sent["body"] | {"count": 7}, sent["key"], sent["path"]).status == 422


def test_the_key_of_a_voided_entry_is_refused(api):
    sent = GIVEN["voidedRequest"]
    assert api.post(sent["body"], sent["key"]).json["error"] == "voided"


def test_a_form_that_was_sent_before_the_upgrade_is_not_applied_again(own_copy):
    owner, sent = owner_at(own_copy), GIVEN["sentForm"]
    assert "already been sent" in owner.post(sent["url"], sent["values"]).text("body")
    assert totals(owner.get(LEDGER)) == THIS_YEAR


def test_the_open_invitation_admits_one_reader_to_both_ledgers(own_copy):
    auditor = own_copy.visitor()
    auditor.get(GIVEN["invitation"]).submit("accept-invitation")
    for address, expected in (LEDGER, THIS_YEAR), (GIVEN["sheetLedger"], SHEET_TOTALS):
        page = auditor.get(address)
        assert totals(page) == expected
        assert not page.html.select("#add-entry")
    assert not own_copy.visitor().get(GIVEN["invitation"]).html.select("#accept-invitation")


def test_a_new_link_gives_a_member_their_own_entries_back(own_copy):
    member = own_copy.visitor()
    member.get(GIVEN["newLink"]).submit("accept-invitation")
    assert [member.get(f"{LEDGER}entries/{number}/void/").status for number in (46, 47)] == [403, 200]


def test_the_unnamed_invitation_takes_a_name_and_the_members_opens_one_more_ledger(own_copy):
    ledger = own_copy.visitor().get(GIVEN["unnamedInvitation"]).submit("accept-invitation", name="Newcomer")
    assert "Newcomer" in add_entry(ledger, "0.05").text(".entries")
    page = person_at(own_copy, "analyst").get(GIVEN["membersInvitation"]).submit("accept-invitation")
    assert totals(page) == ("0.3", "0", "0.7")


def test_the_open_offer_is_to_the_analyst(own_copy):
    analyst, reader = person_at(own_copy, "analyst"), person_at(own_copy, "reader")
    assert not reader.get(LEDGER + "handover/").html.select("#take-over")
    analyst.get(LEDGER + "handover/").submit("take-over")
    people = owner_at(own_copy), reader, analyst
    assert [person.get(LEDGER + "budget/").status for person in people] == [403, 403, 200]


def test_the_operators_open_link_makes_a_new_owner(own_copy):
    heir, ledger = own_copy.visitor(), GIVEN["orphanedLedger"]
    heir.get(GIVEN["rescueLink"]).submit("accept-invitation", name="Heir")
    assert totals(heir.get(ledger)) == ("0.4", "0", "0.6")
    assert heir.get(ledger + "budget/").status == 200


def test_work_goes_on_with_a_series_the_upload_and_the_next_number(own_copy):
    ledger = owner_at(own_copy).get(LEDGER)
    act(ledger, "entries/31/release/", "release-entry")
    add_entry(ledger, "0.4")
    assert totals(ledger) == ("1.35", "1.24", "2.41")
    assert pipeline_at(own_copy).entries()[-1]["id"] == 52
    assert totals(ledger.visitor.get(GIVEN["preview"]).submit("confirm-import")) == ("0.32", "0", "0.68")


def test_an_import_is_taken_back_and_its_amount_of_other_periods_corrected(own_copy):
    ledger = owner_at(own_copy).get(GIVEN["carryingLedger"])
    assert "no entries here: 3." in ledger.text("#other-periods")
    act(ledger, "history/2/take-back/", "take-back-import", reason="Wrong file")
    assert totals(ledger) == ("3", "0", "1")
    act(ledger, "other-periods/", "correct-other-periods", otherPeriods="0", reason="Wrong file")
    assert totals(ledger) == ("0", "0", "4")
    assert own_copy.installation.run("verify").returncode == 0


def test_every_upgraded_ledger_adds_up(upgraded):
    verified = upgraded.installation.run("verify")
    assert verified.returncode == 0, verified.stdout + verified.stderr


def test_a_stored_plan_is_found_by_its_label_in_any_spacing(api):
    plan = next(entry for entry in GIVEN["entries"] if entry["label"] == "Month ends")
    release = {"label": "MONTH  ends", "epsilon": plan["epsilon"], "fromPlan": True, "dryRun": True}
    assert api.post(release).json["entry"]["label"] == "Month ends"


def test_the_sharing_page_says_that_the_link_covers_all_dates(upgraded):
    assert owner_at(upgraded).get(LEDGER + "access/").text("#scope") == "It opens the report on all dates."
    assert "Last year" in upgraded.visitor().get(GIVEN["link"].partition("&")[0]).text(".entries")


def test_a_years_report_has_only_that_years_lines(upgraded):
    history = owner_at(upgraded).get(LEDGER + "report/", date="2025-10-01").text(".history tbody")
    assert "Last year" in history
    assert "FY2026" not in history
    assert "lifetime" not in history
