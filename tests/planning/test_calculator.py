"""These use the `anonymous` visitor, so each also shows that the calculator needs no database."""

from fractions import Fraction
from urllib.parse import urlencode

import pytest
from bs4 import BeautifulSoup
from django import forms
from django.template import Context, Template
from django.utils import translation
from hypothesis import given
from hypothesis import strategies as st

from ..examples import MARKUP, WORKED, WORKED_FIGURES, cases
from ..steps import save_scenario


@pytest.mark.parametrize("language", ["en", "ja"])
def test_a_first_visit_shows_the_worked_example_marked_as_one(anonymous, language):
    page = anonymous.get(f"/{language}/", utm_source="mail")
    assert page.figures == WORKED_FIGURES
    assert page.text(".verdict .tag") == {"en": "Example", "ja": "計算例"}[language]
    assert len(page.html.select(".guide section[id] > h2")) == 12
    assert "2.4 + 0.35 × 4 = 3.8" in page.text("#worked-example")
    assert page.text(".verdict #summary") in page.text("#worked-example")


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
        named = case["refused"].removesuffix("; it must not be read as 1")
        assert all(part.strip() in page.errors.lower() for part in named.replace(":", ";").split(";"))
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


def test_display_settings_apply_and_lead_back(anonymous, db):
    page = anonymous.get("/en/", **WORKED | {"epsilonBudget": "6"})
    page = page.follow("Display").submit("display", theme="dark", places="2")
    assert page.html.html["data-theme"] == "dark"
    assert (page.text("#utilizationPercent"), page.figures["utilizationPercent"]) == ("≈ 63.4", "190/3")
    assert page.fields("plan")["epsilonBudget"] == "6"
    assert anonymous.get("/en/data/").follow("Display").submit("display").url == "/en/data/"


def test_damaged_cookies_are_ignored(anonymous, settings):
    for name in "theme", "places", "recent", "typed", "language", "messages", "zone":
        anonymous.cookies[settings.COOKIE_PREFIX + name] = "<b>_9999_|"
    page = anonymous.get("/en/")
    assert page.figures == WORKED_FIGURES
    assert page.html.select(".recent[hidden]")


def plan(*texts):
    return dict(zip(WORKED, texts, strict=True))


@pytest.mark.parametrize(
    ("inputs", "sentences"),
    [
        (
            WORKED,
            "4 releases at ε = 0.35 come to 1.4. With 2.4 already spent, that leaves 1.2 of the budget of 5. "
            "After the plan, 3 more releases at this ε fit, making 7 in all.",
        ),
        (
            plan("1", "0", "0.33333333333333337", "3"),
            "the total exceeds the budget of 1 by 1.1e-16. At this ε, at most 2 releases fit the budget.",
        ),
        (plan("1", "1", "0.1", "1"), "by 0.1. The budget is already used up, so nothing more fits."),
        (plan("1", "1", "0.1", "0"), "of 1. The budget is already used up, so nothing more fits."),
        (plan("1", "2", "0.1", "0"), "by 1. The budget is already used up, so nothing more fits."),
        (plan("1", "1/3", "1", "1"), "by ≈ 0.333334. Not even one release at this ε fits the budget."),
        (
            plan("1", "0.1", "0.9", "1"),
            "the total is exactly the budget of 1. After the plan, no further release at this ε fits.",
        ),
        (
            plan("1", "0.4", "0.5", "0"),
            "No releases are planned. With 0.4 already spent, that leaves 0.6 of the budget of 1. "
            "At this ε, at most 1 release fits the budget.",
        ),
    ],
)
def test_the_verdict_is_a_sentence_with_the_users_numbers(anonymous, inputs, sentences):
    assert anonymous.get("/en/", **inputs).text("#summary").endswith(sentences)


@pytest.mark.parametrize(
    ("count", "text"), [("4", "3 (7 in all)"), ("10", "0 (the budget allows 7 at most)")]
)
def test_the_largest_count_is_called_a_total_only_when_the_plan_fits(anonymous, count, text):
    page = anonymous.get("/en/", **WORKED | {"plannedReleaseCount": count})
    assert page.text("dd:has(#maxReleases)") == text


def test_at_no_decimal_places_a_total_that_equals_the_budget_reads_so(anonymous):
    page = (
        anonymous.get("/en/", **plan("0.5", "0.1", "0.2", "2"))
        .follow("Display")
        .submit("display", places="0")
    )
    assert (page.text("#status"), page.text("#projectedEpsilon")) == ("Budget used exactly", "0.5")


def recent(page):
    return [link.text.split(",")[0].removeprefix("Budget ") for link in page.html.select("#recent-plans a")]


def take_step(visitor, step, budget):
    address = f"/en/answer/?{urlencode(WORKED | {'epsilonBudget': budget})}"
    return visitor.request("GET", address, headers={"X-Step": step})


def test_typing_rewrites_the_top_line_of_recent_and_pushes_nothing_out(anonymous):
    for budget in [*range(1, 8), 6]:
        anonymous.get("/en/", **WORKED | {"epsilonBudget": f"{budget}/1"})
    assert recent(take_step(anonymous, "type", "9")) == ["9", "6", "7", "5", "4", "3"]
    assert recent(take_step(anonymous, "type", "99")) == ["99", "6", "7", "5", "4", "3"]
    reloaded = anonymous.get("/en/", **WORKED | {"epsilonBudget": "99"})
    assert recent(reloaded) == ["99", "6", "7", "5", "4", "3"]


def test_a_calculated_plan_replaces_what_was_typed_on_the_way_to_it(anonymous):
    take_step(anonymous, "type", "1")
    assert recent(take_step(anonymous, "calculate", "12")) == ["12"]
    assert recent(take_step(anonymous, "type", "3")) == ["3", "12"]
    assert recent(take_step(anonymous, "calculate", "x")) == ["3", "12"]


def test_clearing_the_recent_list_keeps_the_plan(anonymous):
    anonymous.get("/en/", **WORKED)
    page = anonymous.get("/en/", **WORKED | {"epsilonBudget": "6"}).submit("clear-recent")
    assert page.figures["remainingEpsilon"] == "2.2"
    assert recent(page) == recent(anonymous.get("/en/")) == []


def test_a_cleared_list_stays_empty_on_reload_until_another_plan_is_calculated(anonymous):
    cleared = anonymous.get("/en/", **WORKED).submit("clear-recent")
    for _reload in range(2):
        assert recent(anonymous.get(cleared.url)) == []
    assert "0.35" not in str(anonymous.cookies)
    assert recent(cleared.submit("plan", epsilonBudget="7")) == ["7"]
    assert recent(anonymous.get(cleared.url)) == ["5", "7"]


def is_marked_as_changed(page):
    return not page.html.select_one("#scenario-changed").has_attr("class")


@pytest.mark.parametrize(
    ("each", "is_changed"), [("0.35", False), ("7/20", False), ("0.3", True), ("", True)]
)
def test_a_scenario_is_marked_when_the_numbers_are_not_its_own(visitor, each, is_changed):
    page = save_scenario(visitor, "Spring").follow("Spring").submit("plan", epsilonPerRelease=each)
    assert is_marked_as_changed(page) == is_changed
    assert is_marked_as_changed(visitor.get(page.url.replace("/en/", "/en/answer/"))) == is_changed


def test_a_bookmark_from_before_an_update_is_marked_as_changed(visitor):
    bookmarked = save_scenario(visitor, "Spring").follow("Spring")
    updated = bookmarked.submit("plan", plannedReleaseCount="40").submit("update-scenario")
    assert is_marked_as_changed(visitor.get(bookmarked.url))
    assert not is_marked_as_changed(updated.follow("Spring"))


@pytest.mark.parametrize(
    ("text", "is_excused"), [("", True), ("0.0", True), ("1/", True), ("1e-", True), ("8x", False)]
)
def test_a_live_update_waits_for_an_unfinished_number(anonymous, text, is_excused):
    anonymous.headers["X-Typing"] = "epsilonPerRelease"
    answer = anonymous.get("/en/answer/", **WORKED | {"epsilonPerRelease": text})
    assert not answer.figures
    assert not answer.html.select(".guide")
    assert bool(answer.html.select(".error")) != is_excused


def test_the_form_pack_wraps_any_django_field():
    class Plain(forms.Form):
        text = forms.CharField(help_text="A hint")
        tick = forms.BooleanField()

    html = Template("{{ form|crispy }}").render(Context({"form": Plain({})}))
    field = BeautifulSoup(html, "html.parser").select_one("input[type=text][name=text][aria-invalid]")
    assert all(f'id="{name}"' in html for name in field["aria-describedby"].split())
    assert 'type="checkbox"' in html


def test_the_navigation_marks_the_calculator_on_a_result(anonymous):
    page = anonymous.get("/en/", **WORKED)
    assert page.text(".sections [aria-current]") == "Calculator"


def test_a_label_follows_the_language_and_a_variable_message_follows_its_value():
    template = Template('{% translate "Calculate" %} {% translate word %}')
    for language, word, text in (
        ("en", "Calculate", "Calculate Calculate"),
        ("ja", "Remaining ε", "計算する ε残量"),
        ("ja", "Calculate", "計算する 計算する"),
    ):
        with translation.override(language):
            assert template.render(Context({"word": word})) == text
