import pytest
from django.db import OperationalError, connection

from ..examples import MARKUP, WORKED
from ..steps import save_scenario

COMPARE = "/en/scenarios/compare/"
TWO_PLANS = {name: [text, text] for name, text in WORKED.items()} | {"name": ["A", "B"], "plans": "2"}


def saved_ids(visitor):
    return [box["value"] for box in visitor.get("/en/scenarios/").html.select("[name=scenario]")]


def compare_all(visitor):
    return visitor.get("/en/scenarios/").submit("compare", scenario=saved_ids(visitor))


@pytest.fixture
def comparison(visitor):
    save_scenario(visitor, "Many & more #1", note="Private", plannedReleaseCount="25")
    save_scenario(visitor, "春の公開", epsilonPerRelease="1/3")
    return compare_all(visitor)


def test_the_address_opens_for_whoever_is_sent_it(comparison, stranger):
    received = stranger.get(comparison.url)
    assert received.text("ol a") == "春の公開 Many & more #1"
    assert received.text("table") == comparison.text("table")
    assert "sees these names and numbers" in received.text("#about-link")
    assert received.text("#comparison-link").endswith(comparison.url)
    assert received.follow("日本語").text("mark") == "1/3 0.35 4 25"


def test_the_address_holds_neither_notes_nor_ids(comparison, visitor):
    for private in "Private", *saved_ids(visitor):
        assert private not in comparison.url


def test_the_address_outlasts_a_deletion_and_an_edit(comparison, visitor):
    remaining = visitor.get("/en/scenarios/").follow("Delete").submit("delete-scenario")
    remaining.follow("Edit").submit("save-scenario", epsilonBudget="100")
    later = visitor.get(comparison.url)
    assert later.text("table") == comparison.text("table")
    assert "scenario=" not in later.href("Many")  # Or Update would bring the old numbers back.


def test_only_its_owner_opens_a_column_as_a_scenario(comparison, stranger):
    assert "scenario=" in comparison.href("Many")
    assert "scenario=" not in stranger.get(comparison.url).href("Many")


def test_a_bookmark_of_ids_works_for_its_owner_alone(comparison, visitor, stranger):
    ids = saved_ids(visitor)
    assert visitor.get(COMPARE, scenario=ids).url == comparison.url
    refused = stranger.get(COMPARE, scenario=ids)
    assert "saved in another browser" in refused.text(".notice")
    assert "Many" not in refused.text()


def test_a_scenario_deleted_in_another_tab_leads_back_to_the_list_with_the_rest_ticked(comparison, visitor):
    first_tab, ids = visitor.get("/en/scenarios/"), saved_ids(visitor)
    visitor.get("/en/scenarios/").follow("Delete").submit("delete-scenario")
    page = first_tab.submit("compare", scenario=ids)
    assert "has been deleted" in page.text(".notice")
    assert [box["aria-label"] for box in page.html.select("[name=scenario][checked]")] == ["Many & more #1"]


def test_ids_that_are_damaged_lead_back_to_the_list(comparison, visitor):
    assert "Choose again" in visitor.get(COMPARE, scenario=["a", "b"]).text(".notice")


def test_each_verdict_stands_beside_its_name(anonymous):
    page = anonymous.get(
        COMPARE, **TWO_PLANS | {"plannedReleaseCount": ["7", "8"]}
    )  # 2.6 is left, at 0.35 each.
    assert page.text("ol") == "A Within budget B Over budget"


@pytest.mark.parametrize(
    ("names", "headings"),
    [
        (
            ["Household survey of the north, plan A", "Household survey of the north, plan B"],
            ["Household surv… north, plan A", "Household surv… north, plan B"],
        ),
        (
            ["Household survey 2026, as first proposed", "Household survey 2027, as first proposed"],
            ["Household survey 2026, as first proposed", "Household survey 2027, as first proposed"],
        ),
    ],
)
def test_long_names_get_headings_that_differ(anonymous, names, headings):
    page = anonymous.get(COMPARE, **TWO_PLANS | {"name": names})
    assert [heading.text for heading in page.html.select("thead th + th")] == headings


def test_the_printout_has_the_date_and_the_assumptions(anonymous, clock):
    clock("2027-03-05T12:00Z")
    printed = anonymous.get(COMPARE, **TWO_PLANS).text(".print-only")
    assert "5 Mar 2027" in printed
    assert "basic sequential composition" in printed


def test_an_address_cut_short_anywhere_is_an_error(comparison, stranger):
    for length in range(len(COMPARE), len(comparison.url)):
        page = stranger.get(comparison.url[:length])
        assert b'id="error-summary"' in page.content, page.url
        assert b"<table" not in page.content, page.url


@pytest.mark.parametrize(
    ("change", "problem"),
    [
        ({"epsilonSpent": ["2.4", ""]}, "Scenario 2, ε already spent: A value is required"),
        ({"epsilonBudget": ["many", "5"]}, "Scenario 1, Total ε budget:"),
        ({"name": ["A", "B\0"]}, "control character"),
        ({"epsilonSpent": ["2.4"]}, "Part of the link is missing"),
        ({"plans": "3"}, "Part of the link is missing"),
        (WORKED | {"name": "A", "plans": "1"}, "from 2 to 6"),
    ],
)
def test_a_bad_address_says_what_is_wrong(anonymous, change, problem):
    page = anonymous.get(COMPARE, **TWO_PLANS | change)
    assert page.status == 400
    assert problem in page.errors


def test_a_name_in_an_address_stays_text(anonymous):
    page = anonymous.get(COMPARE, **TWO_PLANS | {"name": [MARKUP, "B"]})
    assert page.text("ol a") == f"{MARKUP} B"


def test_the_longest_comparison_fits_through_a_proxy(visitor):
    longest = "0." + "1" * 62
    for number in range(6):
        save_scenario(
            visitor,
            f"{'𠮷' * 199}{number}",
            epsilonBudget=longest,
            epsilonSpent=longest,
            epsilonPerRelease=longest,
        )
    page = compare_all(visitor)
    assert len(page.url) < 8000
    assert page.text("ol a").count("𠮷…") == 6
    assert sorted(link.text[-1] for link in page.html.select("ol a")) == list("012345")


def test_it_opens_with_the_database_down(comparison, visitor):
    def down(*_):
        raise OperationalError

    with connection.execute_wrapper(down):
        assert visitor.get(comparison.url).text("table") == comparison.text("table")
