"""Over plain HTTP, WebKit keeps a page for Back although it is `no-store`."""


def create_ledger(tab):
    tab.open("/en/ledgers/new/")
    tab.fill(name="Household survey", epsilonBudget="5")
    tab.press("main form button")


def record(tab, epsilon):
    tab.fill(label="Monthly counts", epsilon=epsilon)
    tab.find("#add-entry [value=released]").click()
    tab.press("#add-entry button")


def make_recovery_key(tab):
    tab.press("header a[href$='/data/']")
    tab.press("#new-recovery-key button")
    return tab.text("#secret")


def test_after_signing_out_back_does_not_show_the_key(webkit):
    create_ledger(webkit)
    key = make_recovery_key(webkit)
    webkit.press("#download-key a")
    webkit.press("form[action$='/sign-out/'] button")
    webkit.back()
    webkit.back()
    assert webkit.text("h1") == "Your data"
    assert key not in webkit.driver.page_source


def test_after_recording_back_shows_the_new_figures(webkit):
    create_ledger(webkit)
    record(webkit, "4")
    webkit.back()
    assert webkit.text("#releasedEpsilon") == "4"


def test_back_to_the_answer_to_a_post_does_not_send_it_again(webkit):
    create_ledger(webkit)
    make_recovery_key(webkit)
    webkit.press("#download-key a")
    webkit.back()
    assert webkit.text("h1") == "Your data"  # A second POST would show the key.


def test_a_post_is_not_sent_again_once_its_answer_is_no_longer_kept(webkit):
    create_ledger(webkit)
    make_recovery_key(webkit)
    later_pages = [
        "/en/ledgers/",
        "/en/scenarios/",
        "/en/ledgers/new/",
        "/en/",
        "/ja/",
    ]  # More than are kept.
    for path in later_pages:
        webkit.open(path)
    for _ in later_pages:
        webkit.back()
    assert webkit.text("h1") == "Your data"


def test_back_and_typing_the_same_entry_again_records_a_second_release(webkit):
    create_ledger(webkit)
    record(webkit, "1")
    webkit.back()
    record(webkit, "1")
    assert webkit.text("#releasedEpsilon") == "2"


def test_a_kept_page_shows_nothing_while_it_is_fetched_again(webkit):
    create_ledger(webkit)
    webkit.driver.execute_script(
        "addEventListener('pageshow', () => (sessionStorage.heightOnReturn = document.body.offsetHeight))"
    )
    webkit.press("header a[href$='/data/']")
    webkit.back()
    assert webkit.driver.execute_script("return sessionStorage.heightOnReturn") == "0"


def test_the_calculator_comes_back_with_the_plan_that_was_typed(webkit):
    webkit.open("/en/")
    webkit.fill(plannedReleaseCount="25")
    webkit.press("header a[href$='/data/']")
    webkit.back()
    assert webkit.find("#id_plannedReleaseCount").get_property("value") == "25"
