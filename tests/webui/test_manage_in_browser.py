"""The forms whose behaviour depends on htmx and on our scripts."""

from playwright.sync_api import expect

from personal.accounts import setup_token
from tests.support.browser import PHONE, browsing, check_page, serving, settle
from tests.support.web import PASSWORD
from webui.app import create_app


def test_from_the_setup_link_to_deleting_the_account(store):
    with serving(create_app(store)) as address, browsing(address, PHONE) as page:

        def press(label):
            page.get_by_role("button", name=label, exact=True).click()
            settle(page)

        main = page.locator("main")
        page.goto(f"/setup?token={setup_token(store)}")
        page.fill("[name=name]", "小梅")
        page.fill("[name=password]", PASSWORD)
        press("Create account")
        expect(page.locator(".menu")).to_contain_text("小梅")

        page.goto("/subscriptions/add")
        page.fill("[name=url]", "not an address")
        press("Subscribe")
        expect(page.locator("#toasts")).to_contain_text("not an http or https address")
        expect(page.locator("[name=url]")).to_have_value("not an address")
        page.errors.clear()  # the browser logs the refusal
        page.fill("[name=url]", "qingxi.example/rss")
        press("Subscribe")
        expect(page.locator(".list")).to_contain_text("not been fetched yet")
        page.goto("/subscriptions")
        page.fill("#new-folder [name=name]", "本地")
        press("Add the folder")
        page.check("[data-tick-all]")
        page.select_option(".for-ticked select", label="本地")
        press("Move")
        expect(page.locator(".tree ul")).to_contain_text("qingxi.example")
        check_page(page)

        page.check("[data-tick-all]")
        page.once("dialog", lambda dialog: dialog.dismiss())
        press("Unsubscribe")
        expect(main).to_contain_text("qingxi.example")
        page.on("dialog", lambda dialog: dialog.accept())
        press("Unsubscribe")
        expect(main).not_to_contain_text("qingxi.example")

        page.goto("/account")
        page.get_by_label("Current password").fill(PASSWORD)
        page.get_by_label("New password").fill(PASSWORD + "!")
        press("Change the password")
        expect(main).to_contain_text("Your password is changed")
        # The session, and with it the CSRF token, is a new one now.
        page.get_by_label("Your password, to confirm").fill(PASSWORD + "!")
        press("Delete my account")
        expect(main).to_contain_text("Your account and its data are deleted.")
        expect(page).to_have_url("/login")
