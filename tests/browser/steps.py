def press(page, name):
    page.get_by_role("button", name=name).click()


def follow(page, name):
    page.get_by_role("link", name=name, exact=True).first.click()


def create_ledger(page, language, budget):
    page.goto(f"/{language}/ledgers/new/")
    page.fill("#id_name", "Household survey")
    page.fill("#id_epsilonBudget", budget)
    page.keyboard.press("Enter")
    page.wait_for_selector("#add-entry")
    return page.url


def fill_entry(page, epsilon, count="1", state="planned", label="Monthly counts"):
    page.fill("#id_label", label)
    page.fill("#id_epsilon", epsilon)
    page.fill("#id_count", count)
    page.check(f"#add-entry [value={state}]")


def add_entry(page, *values, **named_values):
    fill_entry(page, *values, **named_values)
    with page.expect_event("load"):
        page.locator("#add-entry button").click()
