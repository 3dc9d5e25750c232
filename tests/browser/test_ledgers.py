import pytest
from playwright.sync_api import expect

from .steps import add_entry, create_ledger, fill_entry, follow, press

PHONE = {"width": 320, "height": 640}


@pytest.mark.parametrize("script", [True, False])
def test_from_a_new_ledger_to_its_shared_report(new_profile, script):
    page = new_profile(java_script_enabled=script)
    create_ledger(page, "en", "1")
    add_entry(page, "0.05", "12")
    follow(page, "Release")
    page.get_by_label("How many").fill("1")
    press(page, "Record the release")

    follow(page, "Split what is left")
    for number in 1, 2, 3:
        page.get_by_role("group", name=f"Row {number}").get_by_label("Label").fill(f"Table {number}")
    for _ in range(2):  # Enter previews, and never adds.
        with page.expect_event("load"):
            page.get_by_label("ε to split").press("Enter")
    expect(page.locator("#shares td:last-child")).to_have_text(["≈ 33.4%"] * 3)
    press(page, "Add as planned entries")

    follow(page, "Sharing")
    press(page, "Make a link")
    reader = new_profile(java_script_enabled=script)
    reader.goto(page.locator("#secret").inner_text())
    expect(reader.locator("#status")).to_have_text("Budget used exactly")
    expect(reader.locator("#releasedEpsilon")).to_have_text("0.05")
    expect(reader.locator(".entries tbody tr")).to_have_count(5)


@pytest.mark.parametrize("script", [True, False])
def test_back_gives_a_blank_form_in_which_the_same_is_a_second_release(new_profile, script):
    page = new_profile(java_script_enabled=script)
    create_ledger(page, "en", "9")
    add_entry(page, "0.05", state="released", label="Query")
    follow(page, "History")
    page.go_back()
    expect(page.locator("#id_label")).to_have_value("")
    add_entry(page, "0.05", state="released", label="Query")
    expect(page.locator("#releasedEpsilon")).to_have_text("0.1")

    follow(page, "Details")
    follow(page, "Delete this ledger")
    press(page, "Delete")
    expect(page.get_by_role("status")).to_contain_text("Deleted")
    page.go_back()
    expect(page.get_by_role("status")).to_contain_text("no longer here")


def test_a_slow_double_click_records_once_and_the_same_entry_can_be_added_on_purpose(page, slow_double_click):
    create_ledger(page, "en", "1")
    fill_entry(page, "0.1", state="released")
    slow_double_click(page, "Add the entry")
    expect(page.get_by_role("status")).to_contain_text("already been sent")
    add_entry(page, "0.1", state="released")
    page.reload()
    add_entry(page, "0.1", state="released")
    expect(page.locator("#releasedEpsilon")).to_have_text("0.3")


def test_a_fiscal_year_in_japanese(new_profile, access_faults):
    page = new_profile(viewport=PHONE, timezone_id="Asia/Seoul")
    page.goto("/ja/ledgers/new/")
    expect(page.get_by_label("タイムゾーン")).to_have_value("Asia/Seoul")
    page.get_by_label("名前").fill("家計調査")
    page.get_by_label("ε予算").fill("４．２")
    page.get_by_text("予算を定期的に更新する").click()
    page.get_by_label("予算の更新").select_option("year")
    press(page, "台帳を作成する")

    fill_entry(page, "0.35", label="月次集計")
    page.fill("#id_date", "令和7年4月30日")
    page.get_by_text("予定を繰り返す").click()
    page.get_by_label("繰り返し").select_option("month")
    page.get_by_label("繰り返す回数").fill("12回")
    press(page, "記録を追加する")
    for month in range(4, 10):
        follow(page, "この予定の公開を記録する")
        page.get_by_label("公開日").fill(f"2025/{month}/30")
        press(page, "公開を記録する")
        expect(page.get_by_role("status")).to_be_in_viewport()
    page.fill("#id_date", "2025-10-10")
    add_entry(page, "0.5", state="released", label="臨時集計")
    page.get_by_role("checkbox").check()
    press(page, "記録を追加する")

    expect(page.locator("#runsOutOn")).to_have_text("2026年2月28日")
    expect(page.locator("#in-view")).to_have_text("2025年度")
    expect(page.locator("#releasedEpsilon, #plannedEpsilon")).to_have_text(["2.6", "2.1"])
    assert not access_faults(page)
    follow(page, "報告書")
    page.emulate_media(media="print")
    expect(page.locator("header.site")).to_be_hidden()
    expect(page.locator(".entries tbody tr:visible")).to_have_count(13)
    expect(page.locator(".chart:visible")).to_have_count(1)
    assert page.pdf().startswith(b"%PDF")


@pytest.mark.parametrize(("language", "theme"), [("en", "dark"), ("ja", "light")])
def test_access_on_every_page(new_profile, access_faults, language, theme):
    page, faults = new_profile(color_scheme=theme, viewport=PHONE), []

    def submit(form):
        with page.expect_event("load"):
            page.locator(f"#{form} button:visible").first.click()
        faults.extend(access_faults(page))

    def visit(*urls):
        for url in urls:
            page.goto(url)
            faults.extend(access_faults(page))

    visit(*(f"/{language}/{path}/" for path in ("scenarios", "ledgers", "ledgers/new", "display", "nowhere")))
    ledger = create_ledger(page, language, "0." + "7" * 62)
    submit("add-entry")
    page.locator("#add-entry summary").last.click()
    page.fill("#id_category", "W" * 200)
    add_entry(page, "1/3", label="W" * 200)
    add_entry(page, "0." + "6" * 62, state="released")
    page.get_by_role("checkbox").check()
    submit("add-entry")
    page.goto(ledger + "access/")
    submit("new-api-token")
    paths = "", "report/", "history/", "edit/", "budget/", "delete/", "entries/1/release/", "entries/2/void/"
    visit(*(ledger + path for path in (*paths, "access/", "details/", "help/")))
    visit(
        *(f"/{language}/{path}/" for path in ("ledgers", "ledgers/add-plan", "data", "data/delete")),
        ledger + "split/",
    )
    page.fill("#id_form-0-label", "A")
    submit("split")
    assert not faults


def test_on_a_phone_an_opened_series_starts_with_its_first_occurrence(new_profile):
    page = new_profile(viewport=PHONE)
    create_ledger(page, "en", "1")
    fill_entry(page, "0.1")
    page.get_by_text("Repeat this plan").click()
    page.get_by_label("Repeats").select_option("month")
    page.get_by_label("Times").fill("3")
    press(page, "Add the entry")
    page.get_by_text("Monthly, 2 more").click()

    heights = [page.locator(f"a[href*='/{number}/edit/']").bounding_box()["y"] for number in (1, 2, 3)]
    assert heights == sorted(heights)
