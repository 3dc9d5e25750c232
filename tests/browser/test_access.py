from playwright.sync_api import expect

from .steps import add_entry, create_ledger, follow, press


def test_a_lost_phone_is_shut_out_and_the_new_key_survives_a_slow_double_click(
    page, new_profile, slow_double_click, access_faults
):
    def recover(browser, key):
        browser.goto("/en/data/")
        browser.get_by_role("textbox", name="Recovery key").fill(key)
        press(browser, "Open my saved work")

    ledger, phone, laptop = create_ledger(page, "en", "1"), new_profile(), new_profile()
    page.goto("/en/data/")
    press(page, "Make a recovery key")
    recover(phone, page.locator("#secret").inner_text())
    expect(phone.locator("#browsers tbody tr")).to_have_count(2)
    phone.goto(ledger)

    page.go_back()
    slow_double_click(page, "Replace the recovery key")
    key = page.locator("#secret").inner_text()
    follow(page, "日本語")
    expect(page.locator("#secret")).to_have_text(key)
    add_entry(phone, "0.5", state="released")
    expect(phone.locator("h1")).to_have_text("Page not found")

    own = create_ledger(laptop, "en", "2")
    recover(laptop, key)
    expect(laptop.locator("#work")).to_contain_text("Household survey")
    assert not access_faults(laptop)
    press(laptop, "Leave it aside")
    expect(laptop.get_by_role("status")).to_be_visible()
    laptop.goto(ledger)
    expect(laptop.locator("#releasedEpsilon")).to_have_text("0")
    laptop.goto("/en/data/")
    slow_double_click(laptop, "Sign out of this browser")
    expect(laptop.get_by_role("status")).to_be_visible()
    assert (laptop.goto(ledger).status, laptop.goto(own).status) == (404, 200)


def test_inviting_recording_revoking_and_handing_over(page, new_profile, access_faults):
    def invite(name):
        page.goto(ledger)
        follow(page, "Sharing")
        page.get_by_label("Name of the colleague").fill(name)
        page.locator("#new-invitation").get_by_label("Can read and record").check()
        press(page, "Invite a colleague")
        colleague = new_profile()
        colleague.goto(page.locator("#secret").inner_text())
        assert not access_faults(colleague)
        press(colleague, "Accept the invitation")
        add_entry(colleague, "0.1", state="released")
        return colleague

    ledger = create_ledger(page, "en", "1")
    intern, analyst = invite("Intern"), invite("Analyst")
    page.goto(ledger)
    expect(page.locator(".entries")).to_contain_text("Recorded by Intern")
    follow(page, "Sharing")
    follow(page, "Revoke")
    press(page, "End the access")
    follow(page, "Hand over")
    assert intern.reload().status == 404
    page.get_by_label("Your name").fill("Founder")
    press(page, "Offer the ledger")
    expect(page.get_by_role("status")).to_contain_text("Analyst will see")

    analyst.reload()
    follow(analyst, "Become the owner")
    press(analyst, "Become the owner")
    expect(analyst.locator("#grants")).to_contain_text("Founder")
    page.reload()
    expect(page.get_by_role("link", name="Change the budget")).to_have_count(0)
    expect(page.locator("#releasedEpsilon")).to_have_text("0.2")
