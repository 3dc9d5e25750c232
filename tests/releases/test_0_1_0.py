"""What release 0.1.0 stored opens whole: its rows go into its own schema, and today's server starts on that."""

import csv
import io

import pytest

from ..steps import Pipeline, add_entry, make_recovery_key, recover, saved_names
from .samples import Sample, as_far_as_in

pytestmark = pytest.mark.slow

SAMPLE = Sample("0.1.0")
GIVEN = SAMPLE.read("given.json")
OPENED_AT = "2027-01-02T12:00Z"


@pytest.fixture(scope="module")
def upgraded(tmp_path_factory):
    """Shared by the tests that change no work."""
    with SAMPLE.upgraded(tmp_path_factory.mktemp("upgraded"), OPENED_AT) as server:
        yield server


@pytest.fixture
def own_copy(tmp_path):
    with SAMPLE.upgraded(tmp_path, OPENED_AT) as server:
        yield server


@pytest.fixture
def api(upgraded):
    return Pipeline(upgraded.visitor(), GIVEN["token"])


def test_each_browser_and_each_key_opens_the_same_work(upgraded):
    browsers = [upgraded.visitor(cookies) for cookies in GIVEN["browsers"]]
    assert len(browsers[0].get("/en/data/").html.select("#browsers tbody tr")) == 3
    for key in GIVEN["recoveryKeys"]:
        browsers.append(recover(upgraded.visitor(), key).visitor)
    for browser in browsers:
        assert saved_names(browser) == ["Joined", "春の計画"]
        assert browser.get(GIVEN["joinedLedger"]).figures["plannedEpsilon"] == "0.25"
    scenario = browsers[0].get("/en/scenarios/").follow("春の計画")
    assert scenario.fields("plan")["epsilonSpent"] == "1/3"
    assert saved_names(upgraded.visitor(GIVEN["stranger"])) == ["Someone else"]


def test_the_token_and_the_link_give_the_same_figures_and_entries(upgraded, api):
    assert GIVEN["figures"].items() <= api.get().json.items()
    given = [entry | {"recordedBy": None} for entry in GIVEN["entries"]]
    assert as_far_as_in(given, api.entries()) == given
    report = upgraded.visitor().get(GIVEN["link"])
    assert report.figures["remainingEpsilon"] == GIVEN["figures"]["remainingEpsilon"]
    assert report.figures["runsOutOn"] == "2027-04-30"
    assert all(part in report.text() for part in ("per day", "世帯", "Kept for years", "UTC"))
    assert report.text("#subtotals tbody").startswith(
        "No category 2.1 0.01 2.11 People 1.55 0.45 2 Homes ≈ 0.583334"
    )


def test_the_history_shows_what_was_stored_and_invents_nothing(upgraded):
    report = upgraded.visitor().get(GIVEN["link"])
    assert all(
        part in report.text(".history")
        for part in ("Budget: 5.", "5 → 4. Reason: New policy", "Entered twice")
    )
    assert set(report.text(".history tbody :is(.who, .number)").split()) == {"—"}


def test_the_export_begins_with_the_same_columns(upgraded):
    def rows(text):
        return [row[:9] for row in csv.reader(io.StringIO(text))]

    export = upgraded.visitor(GIVEN["browsers"][0]).get(GIVEN["ledger"] + "export.csv")
    assert rows(export.content.decode("utf-8-sig")) == rows(GIVEN["export"])


def test_a_retry_with_one_of_its_idempotency_keys_is_refused_and_records_nothing(api):
    before = api.entries()
    for sent in GIVEN["requests"]:
        retry = api.post(sent["body"], sent["key"], sent["path"])
        assert (retry.status, retry.json["error"]) == (422, "key_reused")
    assert api.entries() == before


def test_an_upload_that_awaited_confirmation_still_does(upgraded):
    assert upgraded.visitor(GIVEN["browsers"][0]).get(GIVEN["preview"]).html.select("#confirm-import")


def test_work_goes_on_and_a_new_key_ends_the_old_keys_and_browsers(own_copy):
    owner, *others = (own_copy.visitor(cookies) for cookies in GIVEN["browsers"])
    page = add_entry(owner.get(GIVEN["joinedLedger"]), "0.5").follow("Release").submit("release-entry")
    assert (page.figures["releasedEpsilon"], page.figures["plannedEpsilon"]) == ("0.75", "0")
    make_recovery_key(owner)
    assert [saved_names(other) for other in others] == [[], []]
    assert all(recover(own_copy.visitor(), key).errors for key in GIVEN["recoveryKeys"])


def test_every_upgraded_ledger_adds_up(upgraded):
    verified = upgraded.installation.run("verify")
    assert verified.returncode == 0, verified.stdout + verified.stderr
