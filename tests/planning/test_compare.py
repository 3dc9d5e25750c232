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
    assert received.text("ol") == "春の公開 Many & more #1"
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
    assert stranger.get(COMPARE, scenario=ids).status == 404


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
    assert page.text("ol") == f"{MARKUP} B"


def test_the_longest_comparison_fits_through_a_proxy(visitor):
    longest = "0." + "1" * 62
    for number in range(6):
        save_scenario(
            visitor,
            f"{number}{'𠮷' * 199}",
            epsilonBudget=longest,
            epsilonSpent=longest,
            epsilonPerRelease=longest,
        )
    page = compare_all(visitor)
    assert len(page.url) < 8000
    assert page.text("ol").count("𠮷…") == 6


def test_it_opens_with_the_database_down(comparison, visitor):
    def down(*_):
        raise OperationalError

    with connection.execute_wrapper(down):
        assert visitor.get(comparison.url).text("table") == comparison.text("table")
