"""Each office's sheet is finished in the Japanese preview, to the totals that are expected of it."""

import pytest
from playwright.sync_api import expect

from ..examples import CASES, cases

EXPECTED = {case["file"]: case for case in cases("spreadsheets/expected.json")}
EXPECTED["several-datasets.csv"] = {"releasedEpsilon": "1.6"}
RELEASE, PLAN, AS_READ, LEAVE = (
    "公開済みとして取り込む",
    "予定として取り込む",
    "表示のとおり取り込む",
    "除外する",
)
MENUS = {
    "done-or-blank.xlsx": {},
    "actual-and-planned-columns.xlsx": {},
    "plans-on-their-own-sheet.xlsx": {"シート「公表実績」": RELEASE, "シート「公表予定」": PLAN},
    "several-datasets.csv": {
        "Labour Force Survey": AS_READ,
        "Household Income": LEAVE,
        "Death registry": LEAVE,
    },
}


@pytest.mark.parametrize("file", MENUS)
def test_a_sheet_is_finished_in_japanese(page, access_faults, file):
    page.goto("/ja/ledgers/new/")
    page.fill("[name=name]", "国勢調査")
    page.fill("[name=epsilonBudget]", "5")
    page.press("[name=name]", "Enter")
    page.click("a[href$='/import/']")
    page.set_input_files("[name=file]", CASES / "spreadsheets" / file)
    page.click("#import button")

    for label, option in MENUS[file].items():
        page.get_by_role("group", name=label).get_by_label(option).check()
    if file == "done-or-blank.xlsx":
        page.locator("#blank_state").get_by_label("予定").check()
    with page.expect_navigation():
        page.get_by_role("button", name="プレビューを更新").first.click()
    assert not access_faults(page)
    with page.expect_navigation():
        page.locator("#confirm-import button:not([name])").first.click()

    expect(page.locator("h1")).to_contain_text("国勢調査")
    for figure in "releasedEpsilon", "plannedEpsilon":
        expect(page.locator(f"#{figure}")).to_have_attribute("value", EXPECTED[file].get(figure, "0"))
