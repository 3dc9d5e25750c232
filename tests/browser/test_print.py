"""A steward takes the printout to a manager."""

import subprocess
import unicodedata

import pytest
from playwright.sync_api import expect

from .webdriver import program

NAME = "Household survey, spring tables " * 6  # Nearly as long as a name can be.
WHAT_EPSILON_IS = {"en": "a smaller ε protects more", "ja": "小さいほど保護が強くなります"}


def squeezed(text):
    """Without what a PDF changes: the breaks between words, and the forms of some characters."""
    return "".join(unicodedata.normalize("NFKC", text).split())


@pytest.mark.parametrize("language", ["en", "ja"])
def test_a_scenario_prints_on_one_a4_page_with_its_name_and_what_epsilon_is(new_profile, tmp_path, language):
    page = new_profile(color_scheme="dark")
    page.goto(f"/{language}/?epsilonBudget=5&epsilonSpent=2.4&epsilonPerRelease=1/3&plannedReleaseCount=9")
    page.fill("#save-scenario [name=name]", NAME)
    page.keyboard.press("Enter")
    page.locator(".scenarios h2 a").click()
    page.wait_for_selector("#result")
    pdf = tmp_path / "result.pdf"
    page.pdf(path=pdf, prefer_css_page_size=True)

    subprocess.run(
        [program("pdftoppm", "poppler-utils"), "-r", "60", "-png", pdf, tmp_path / "page"], check=True
    )
    assert len(list(tmp_path.glob("page-*.png"))) == 1
    assert "(A4)" in subprocess.check_output(["pdfinfo", pdf], text=True)
    printed = squeezed(subprocess.check_output(["pdftotext", "-raw", pdf, "-"], encoding="utf-8"))
    assert squeezed(NAME) in printed
    assert squeezed(WHAT_EPSILON_IS[language]) in printed
    assert squeezed(page.text_content("#summary")) in printed


@pytest.mark.parametrize("script", [True, False])
def test_an_edited_scenario_prints_as_changed(new_profile, tmp_path, script):
    page = new_profile(java_script_enabled=script)
    page.goto("/en/?epsilonBudget=5&epsilonSpent=2.4&epsilonPerRelease=0.35&plannedReleaseCount=40")
    page.fill("#save-scenario [name=name]", "Spring")
    page.keyboard.press("Enter")
    page.locator(".scenarios h2 a").click()
    page.fill("#id_plannedReleaseCount", "2")
    expect(page.locator("#status")).to_have_text("Within budget" if script else "Over budget")
    pdf = tmp_path / "result.pdf"
    page.pdf(path=pdf, prefer_css_page_size=True)

    text = subprocess.check_output(
        [program("pdftotext", "poppler-utils"), "-raw", pdf, "-"], encoding="utf-8"
    )
    assert squeezed("Spring Changed These are not the numbers saved") in squeezed(text)
    assert (squeezed("The result is out of date") in squeezed(text)) != script
