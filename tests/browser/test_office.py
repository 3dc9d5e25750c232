from urllib.parse import urlsplit

from playwright.sync_api import expect

from .steps import follow, press

NAMES = "Census", "Labour", "Prices", "Trade", "Wages"


def test_a_colleague_joins_five_ledgers_and_leaves_and_a_successor_takes_over(
    new_profile, server, access_faults
):
    head, colleague, successor = (
        new_profile(),
        new_profile(viewport={"width": 320, "height": 640}),
        new_profile(),
    )
    ids = []
    for name in NAMES:
        head.goto("/en/ledgers/new/")
        head.fill("#id_name", name)
        head.fill("#id_epsilonBudget", "1")
        press(head, "Create the ledger")
        expect(head.locator("h1")).to_have_text(name)
        ids.append(urlsplit(head.url).path.split("/")[3])

    head.goto("/en/people/")
    follow(head, "Invite a colleague")
    head.get_by_label("Your name").fill("Head of unit")
    head.get_by_label("All of these ledgers").check()
    assert not access_faults(head)
    press(head, "Invite a colleague")
    colleague.goto(head.locator("#secret").inner_text())
    colleague.get_by_label("Your name").fill("Analyst")
    assert not access_faults(colleague)
    press(colleague, "Accept the invitation")
    for name in NAMES:
        expect(colleague.get_by_role("link", name=name, exact=True).first).to_be_visible()

    head.goto("/en/people/")
    assert not access_faults(head)
    follow(head, "Remove from all")
    press(head, "End the access")
    expect(head.get_by_role("status")).to_contain_text("This access has ended: Analyst (Census), ")
    colleague.reload()
    expect(colleague.get_by_role("link", name="Census")).to_have_count(0)

    link = urlsplit(server.installation.run("rescue", *ids).stdout.strip())
    successor.goto(f"{link.path}?{link.query}")
    successor.get_by_label("Your name").fill("New head")
    press(successor, "Accept the invitation")
    expect(successor.get_by_role("status")).to_contain_text("You are now the owner")
    assert [page.request.get(f"/en/ledgers/{ids[-1]}/budget/").status for page in (successor, head)] == [
        200,
        404,
    ]
