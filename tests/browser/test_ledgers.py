import pytest
from playwright.sync_api import expect

from ..examples import CASES


def create_ledger(page, language, budget):
    page.goto(f"/{language}/ledgers/new/")
    page.fill("#id_name", "Household survey")
    page.fill("#id_epsilonBudget", budget)
    page.keyboard.press("Enter")
    page.wait_for_selector("#add-entry")


@pytest.mark.parametrize("script", [True, False])
def test_from_a_new_ledger_to_its_shared_report(new_profile, script):
    page = new_profile(java_script_enabled=script)
    create_ledger(page, "en", "1")
    page.get_by_label("Label").fill("Monthly counts")
    page.get_by_label("ε per release").fill("0.05")
    page.get_by_label("Count", exact=True).fill("12")
    page.get_by_role("button", name="Add the entry").click()
    page.get_by_role("link", name="Release", exact=True).click()
    page.get_by_label("How many").fill("1")
    page.get_by_role("button", name="Record the release").click()

    page.get_by_role("link", name="Split what is left").click()
    for number in 1, 2, 3:
        page.get_by_role("group", name=f"Row {number}").get_by_label("Label").fill(f"Table {number}")
    page.get_by_role("button", name="Show the shares").click()
    expect(page.locator("#shares td")).to_have_text(["2/15 × 1"] * 3)
    page.get_by_role("button", name="Add as planned entries").click()

    page.get_by_role("button", name="Make a link").click()
    reader = new_profile(java_script_enabled=script)
    reader.goto(page.locator("#secret").inner_text())
    expect(reader.locator("#status")).to_have_text("Budget used exactly")
    expect(reader.locator("#releasedEpsilon")).to_have_text("0.05")
    expect(reader.locator(".entries tbody tr")).to_have_count(5)


def test_upload_answer_preview_and_confirm(page):
    create_ledger(page, "en", "5")
    page.get_by_role("link", name="Import a spreadsheet").click()
    page.get_by_label("File").set_input_files(CASES / "spreadsheets/unknown-count.csv")
    page.get_by_role("button", name="Show the preview").click()
    expect(page.locator("#confirm-import")).to_have_count(0)
    page.locator("#error-summary a").click()
    page.keyboard.press("Space")
    page.get_by_role("button", name="Update the preview").first.click()
    page.select_option("#id_column-0", "note")
    expect(page.get_by_role("button", name="Confirm the import")).to_have_count(0)
    page.get_by_role("button", name="Update the preview").first.click()
    page.get_by_role("button", name="Confirm the import").click()
    expect(page.get_by_role("status")).to_have_text("Entries imported: 2.")
    expect(page.locator("#releasedEpsilon")).to_have_text("2")


@pytest.mark.parametrize(("language", "theme"), [("en", "dark"), ("ja", "light")])
def test_access_on_every_page(new_profile, access_faults, language, theme):
    page, faults = new_profile(color_scheme=theme, viewport={"width": 320, "height": 640}), []

    def submit(form):
        with page.expect_event("load"):
            page.locator(f"#{form} button").first.click()
        faults.extend(access_faults(page))

    def visit(*urls):
        for url in urls:
            page.goto(url)
            faults.extend(access_faults(page))

    visit(
        *(
            f"/{language}/{path}/"
            for path in ("scenarios", "ledgers", "data", "data/delete", "display", "nowhere")
        )
    )
    create_ledger(page, language, "0." + "7" * 62)
    ledger = page.url
    submit("add-entry")
    visit(ledger + "import/")
    page.fill(
        "#id_cells",
        f"label,ε,state,category\n{'W' * 200},1/3,planned,A\nB,0.{'6' * 62},,\nC,1,void,\nTotal,9,,",
    )
    submit("import")
    page.check("[value=skip]")
    submit("answers")
    submit("confirm-import")
    submit("new-api-token")
    paths = "report", "edit", "budget", "delete", "entries/1/release", "entries/2/void", "split"
    visit(f"/{language}/ledgers/", f"/{language}/ledgers/add-plan/", *(f"{ledger}{path}/" for path in paths))
    assert not faults
