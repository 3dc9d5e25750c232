from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from ..examples import WORKED

FIGURES = "td.number"
# Whether each figure is on one line, within both its cell and the screen.
ARE_WHOLE = """cells => cells.map(cell => {
    const figure = document.createRange();
    figure.selectNodeContents(cell);
    const box = figure.getBoundingClientRect(), line = parseFloat(getComputedStyle(cell).lineHeight);
    return box.height < 1.5 * line && box.right <= Math.min(innerWidth, cell.getBoundingClientRect().right);
})"""


def open_comparison(page, language, count):
    plans = {name: [text] * count for name, text in WORKED.items()}
    plans["name"] = [f"Household survey of the north, plan {letter}" for letter in "ABCDEF"[:count]]
    plans["epsilonSpent"][-1] = "13/3"
    page.goto(f"/{language}/scenarios/compare/?{urlencode(plans | {'plans': count}, doseq=True)}")


@pytest.mark.parametrize("language", ["en", "ja"])
def test_on_a_phone_four_verdicts_are_on_the_first_screen(new_profile, language):
    page = new_profile(viewport={"width": 390, "height": 664})
    open_comparison(page, language, 4)
    verdicts = page.locator("ol .standing")
    expect(verdicts).to_have_count(4)
    for verdict in verdicts.all():
        expect(verdict).to_be_in_viewport(ratio=0.99)


@pytest.mark.parametrize("language", ["en", "ja"])
@pytest.mark.parametrize(("width", "count"), [(320, 6), (390, 4), (900, 6)])
def test_no_figure_is_cut_or_off_the_side(new_profile, access_faults, language, width, count):
    page = new_profile(viewport={"width": width, "height": 664})
    open_comparison(page, language, count)
    assert page.locator(FIGURES).evaluate_all(ARE_WHOLE) == [True] * 8 * count
    assert not access_faults(page)
