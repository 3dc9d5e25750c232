"""These use the `anonymous` visitor, so each also shows that the calculator needs no database."""

from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ..examples import MARKUP, WORKED, WORKED_FIGURES, cases


@pytest.mark.parametrize("language", ["en", "ja"])
def test_a_first_visit_shows_the_worked_example_marked_as_one(anonymous, language):
    page = anonymous.get(f"/{language}/", utm_source="mail")
    assert page.figures == WORKED_FIGURES
    assert page.text(".verdict .tag") == {"en": "Example", "ja": "計算例"}[language]
    assert len(page.html.select(".guide section[id] > h2")) == 12
    assert "2.4 + 0.35 × 4 = 3.8" in page.text("#worked-example")


@pytest.mark.parametrize("case", cases("plans.json"), ids=lambda case: case["shows"])
def test_page_and_api_give_each_plans_figures(anonymous, case):
    inputs = {name: case[name] for name in WORKED}
    expected = {name: case[name] for name in WORKED_FIGURES}
    assert anonymous.get("/api/v1/plan", **inputs).json == expected
    assert anonymous.get("/ja/", **inputs).figures == {name: text for name, text in expected.items() if text}


@pytest.mark.parametrize("case", cases("numbers.json"), ids=lambda case: f"{case['field']}={case['text']}")
def test_each_typed_number(anonymous, case):
    ones = {"epsilonBudget": "1", "epsilonSpent": "0", "epsilonPerRelease": "1", "plannedReleaseCount": "1"}
    inputs = ones | {case["field"]: case["text"]}
    page, answer = anonymous.get("/en/", **inputs), anonymous.get("/api/v1/plan", **inputs)
    assert page.fields("plan") == inputs
    if "value" in case:
        _, spent, each, count = map(Fraction, (ones | {case["field"]: case["value"]}).values())
        assert Fraction(page.figures["projectedEpsilon"]) == spent + each * count
        assert answer.json["projectedEpsilon"] == page.figures["projectedEpsilon"]
    else:
        assert not page.figures
        assert all(
            part.strip() in page.errors.lower() for part in case["refused"].replace(":", ";").split(";")
        )
        assert (answer.status, list(answer.json["errors"])) == (400, [case["field"]])


@given(st.sampled_from(list(WORKED)), st.text(max_size=80))
def test_any_string_gives_a_result_or_that_fields_error(anonymous, name, text):
    page = anonymous.get("/ja/", **WORKED | {name: text})
    assert page.status == 200
    assert bool(page.figures) != bool(page.html.select(f"#id_{name}[aria-invalid]"))


def test_a_link_cut_short_is_an_error_and_not_nothing_spent(anonymous):
    page = anonymous.get("/en/", epsilonBudget="5")
    assert not page.figures
    assert page.text("title").startswith("Error:")
    assert [link["href"] for link in page.html.select("#error-summary a")] == [
        "#id_epsilonSpent",
        "#id_epsilonPerRelease",
        "#id_plannedReleaseCount",
    ]


def test_over_budget_offers_ways_out_that_fit(anonymous):
    page = anonymous.get("/en/", **WORKED | {"plannedReleaseCount": "9"})
    assert "Over budget" in page.text("title")
    assert page.follow("Lower the number of releases to 7").figures["remainingEpsilon"] == "0.15"
    assert page.follow("Lower ε per release to 0.288888").figures["remainingEpsilon"] == "0.000008"


def test_nothing_is_offered_that_the_form_would_refuse(anonymous):
    page = anonymous.get("/en/", **dict(zip(WORKED, ["1e-30", "0", "1", "2"], strict=True)))
    assert page.figures["status"] == "over"
    assert "maxEpsilonPerRelease" not in page.figures
    assert not page.html.select(".verdict a")


def test_the_chart_is_no_larger_for_a_billion_releases(anonymous):
    page = anonymous.get("/en/", **WORKED | {"plannedReleaseCount": "1e9"})
    assert len(str(page.html.select_one(".chart"))) < 2500


def test_switching_language_keeps_inputs_and_errors_and_is_remembered(anonymous):
    inputs = WORKED | {"epsilonSpent": MARKUP}
    page = anonymous.get("/en/", **inputs).follow("日本語")
    assert page.fields("plan") == inputs
    assert "使用済みε" in page.errors
    assert not page.html.select("main script, [onload]")
    assert anonymous.get("/", **WORKED).url.startswith("/ja/?epsilonBudget=5&")


@pytest.mark.parametrize(("header", "url"), [("ja-JP,en;q=0.5", "/ja/"), ("fr", "/en/"), ("", "/en/")])
def test_the_root_follows_the_browsers_language(anonymous, header, url):
    assert anonymous.request("GET", "/", headers={"Accept-Language": header}).url == url


def test_display_settings_apply_and_lead_back(anonymous):
    page = anonymous.get("/en/", **WORKED | {"epsilonBudget": "6"})
    page = page.follow("Display").submit("display", theme="dark", places="2")
    assert page.html.html["data-theme"] == "dark"
    assert (page.text("#utilizationPercent"), page.figures["utilizationPercent"]) == ("≈ 63.34", "190/3")


def test_recent_lists_opened_results_but_not_live_updates_and_can_be_cleared(anonymous):
    for budget in [*range(1, 8), 6]:
        anonymous.get("/en/", **WORKED | {"epsilonBudget": f"{budget}/1"})
    anonymous.headers["X-Live-Update"] = "1"
    anonymous.get("/en/", **WORKED | {"epsilonBudget": "99"})
    page = anonymous.get("/en/")
    assert [link.text.split(",")[0] for link in page.html.select(".recent a")] == [
        f"Budget {budget}" for budget in (6, 7, 5, 4, 3)
    ]
    assert not page.submit("clear-recent").html.select(".recent")


def test_damaged_cookies_are_ignored(anonymous, settings):
    for name in "theme", "places", "recent", "language", "messages":
        anonymous.cookies[settings.COOKIE_PREFIX + name] = "<b>_9999_|"
    page = anonymous.get("/en/")
    assert page.figures == WORKED_FIGURES
    assert not page.html.select(".recent")


def test_one_visitors_numbers_never_reach_the_next(anonymous, stranger):
    anonymous.get("/en/", **dict.fromkeys(WORKED, "777123"))
    assert b"777123" not in stranger.get("/en/").content
