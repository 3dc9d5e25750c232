"""Chromium, with the style sheets as a browser reads them that passes no @supports test."""

import pytest
from playwright.sync_api import expect

from ..web.test_old_browsers import without_refinements


def serve_without_refinements(route):
    route.fulfill(content_type="text/css", body=without_refinements(route.fetch().text()))


@pytest.mark.parametrize(("script", "control"), [(True, "link"), (False, "button")])
def test_a_change_of_language_keeps_what_was_typed(new_profile, script, control):
    page = new_profile(java_script_enabled=script)
    page.route("**/*.css", serve_without_refinements)
    page.goto("/en/")
    page.fill("#id_plannedReleaseCount", "6")
    page.get_by_role(control, name="日本語").click()
    expect(page.locator("html")).to_have_attribute("lang", "ja")
    expect(page.locator("#remainingEpsilon")).to_have_text("0.5")
