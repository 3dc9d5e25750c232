import pytest
from playwright.sync_api import expect

CLEAN = "date,label,epsilon,count\n2026-04-01,A,0.35,4\n2026-05-13,B,1.2,1\n"
AWKWARD = """令和8年度 ε管理台帳
公表日,統計表名,ε,回数,状態,提供先の番号
令8.4.1,人口表,0.3,2,公表済,-
令8.5.1,世帯表,#REF!,1,予定
令8.6.1,就業表,0.{},,保留
,合計,2.5
,残額,1.5
""".format("1234567890" * 6)


def preview(page, text, language="en"):
    page.goto(f"/{language}/ledgers/new/")
    page.fill("[name=name]", "Census")
    page.fill("[name=epsilonBudget]", "5")
    page.press("[name=name]", "Enter")
    page.click("a[href$='/import/']")
    page.set_input_files(
        "[name=file]", {"name": "log.csv", "mimeType": "text/csv", "buffer": text.encode("cp932")}
    )
    page.click("#import button")
    page.wait_for_selector(".sheet")
    return page


def confirm(page):
    page.get_by_role("button", name="Confirm the import").first.click()


def expect_released(page, value):
    expect(page.locator("#releasedEpsilon")).to_have_attribute("value", value)


@pytest.mark.parametrize(("language", "theme", "width"), [("en", "light", 1280), ("ja", "dark", 320)])
def test_the_preview_is_accessible(new_profile, access_faults, language, theme, width):
    page = new_profile(color_scheme=theme, viewport={"width": width, "height": 800})
    for text in AWKWARD, CLEAN:
        assert not access_faults(preview(page, text, language))
    page.go_back()
    assert not access_faults(page)


def test_rows_are_decided_by_keyboard_without_script_and_back_undoes_it(new_profile):
    page = preview(new_profile(java_script_enabled=False), CLEAN)
    page.focus("#row-2")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("ArrowDown")
    page.locator(".paging button").press("Enter")
    expect_released(page, "1.2")
    page.reload()
    expect_released(page, "1.2")
    while "rows=" in page.url:
        page.go_back()
    expect_released(page, "2.6")
    expect(page.locator("#row-2 :checked")).to_have_text("Import as released")


def test_confirm_shows_a_changed_choice_before_it_imports(page):
    preview(page, CLEAN).select_option("#column-3", "unused")
    confirm(page)
    expect(page.get_by_role("status")).to_contain_text("you changed a choice")
    confirm(page)
    expect(page.get_by_role("status")).to_contain_text("2 entries added")
    expect_released(page, "1.55")


def test_a_slow_double_click_and_a_second_tab_import_once(page):
    other = preview(page, CLEAN).context.new_page()
    other.goto(page.url)
    held_back = []

    def lose_the_first_answer(route):
        if held_back:
            route.continue_()
        else:
            held_back.append(route.fetch(max_redirects=0))
            route.fulfill(status=204)

    page.route(page.url, lose_the_first_answer)
    page.get_by_role("button", name="Confirm the import").first.click(no_wait_after=True)
    while not held_back:
        page.wait_for_timeout(20)
    for tab in page, other:
        confirm(tab)
        expect(tab.get_by_role("status").last).to_contain_text("already been imported")
        expect_released(tab, "2.6")
