from playwright.sync_api import expect


def test_save_compare_clear_cookies_and_recover(page, access_faults):
    for name, count in ("Few", "2"), ("Many", "9"):
        page.goto("/en/")
        # The name outlives live updates, even one that passes through an error.
        page.get_by_label("Name").fill(name)
        page.fill("#id_plannedReleaseCount", "")
        expect(page.locator("#status")).to_have_count(0)
        page.fill("#id_plannedReleaseCount", count)
        page.get_by_role("button", name="Save as a scenario").dblclick()
        expect(page.get_by_role("status")).to_contain_text(name)
    assert not access_faults(page)
    for box in page.get_by_role("checkbox").all():
        box.check()
    page.get_by_role("button", name="Compare").click()
    expect(page.locator("mark")).to_have_text(["9", "2"])
    assert not access_faults(page)

    page.goto("/en/data/")
    page.get_by_role("button", name="Make a recovery key").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download the key").click()
    key = download.value.path().read_text()
    assert not access_faults(page)

    page.context.clear_cookies()
    page.goto("/en/scenarios/")
    page.get_by_role("link", name="Use a recovery key").click()
    page.get_by_role("textbox", name="Recovery key").fill(key)
    page.get_by_role("button", name="Open my saved work").click()
    page.goto("/en/scenarios/")
    expect(page.locator(".scenarios h2")).to_have_text(["Many", "Few"])
