"""The dashboard in headless Chromium, which is `chromium` on the PATH, or CHROMIUM."""

import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright
from serving_support import github_token, running, serving
from starlette.responses import Response

pytestmark = pytest.mark.sqlite_only


@pytest.fixture(scope="module")
def browser():
    path = os.environ.get("CHROMIUM") or shutil.which("chromium")
    if not path:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not installed.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--disable-quic"])


@pytest.fixture
def page(browser, ana):
    """Signed in as Ana."""
    with serving(ana) as url, browser.new_context(base_url=url) as context:
        tab = context.new_page()
        tab.goto(f"/sign-in?code={ana.tokens.create_link().secret}")
        press(tab, "Sign in")
        expect(tab.locator("h1")).to_have_text("Wikis")
        yield tab


def press(page, name):
    page.get_by_role("button", name=name).click()


def test_a_fact_is_captured_edited_superseded_forgotten_and_restored(page, ana):
    page.get_by_role("link", name="Capture", exact=True).click()
    steps = [
        ("Buy milc", "Capture", "Captured"),
        ("Buy milk", "Edit wording", "Edited"),
        ("Buy oat milk", "Supersede", "Superseded"),
    ]
    for text, button, notice in steps:
        page.locator("textarea").fill(text)
        press(page, button)
        expect(page.get_by_role("status")).to_contain_text(notice)
    press(page, "Forget")
    expect(page.locator("h1")).to_contain_text("forgotten")
    assert ana.list() == []
    press(page, "Restore")
    expect(page.get_by_role("list", name="History")).to_contain_text("restored")
    expect(page.locator("aside")).to_contain_text("user:ana")
    assert [fact.text for fact in ana.list()] == ["Buy oat milk"]
    press(page, "Sign out")
    expect(page.locator("h1")).to_have_text("Sign in")


def test_pages_show_links_backlinks_and_redactions(page, ana, ben, team):
    ana.capture("Fire it as in [[Kiln|the kiln notes]]", wiki=team, page="glazes.md")
    ana.capture("Cone 6 takes nine hours", wiki=team, page="kiln.md")
    ben.capture("I cracked a shelf", wiki=team, page="kiln.md", owner="user:ben", private=True)
    page.reload()
    page.get_by_role("link", name="glazes.md").click()
    page.get_by_role("link", name="the kiln notes").click()
    expect(page.locator("article")).to_contain_text("Cone 6")
    expect(page.locator("article")).to_contain_text("[redacted]")
    expect(page.get_by_role("region", name="Backlinks")).to_contain_text("glazes.md")


def test_review_shows_the_difference_and_takes_one_click(page, ana):
    for days in (30, 90):
        newer = ana.capture(f"Backups are kept for {days} days")
    for path in (f"/fact/{newer.fact_id}", "/review"):
        page.goto(path)
        expect(page.locator("del, ins")).to_have_text(["30", "90"])
    press(page, "Newer replaces older")
    expect(page.locator("main")).to_contain_text("Nothing to review")
    assert [fact.text for fact in ana.list()] == ["Backups are kept for 90 days"]


def test_a_refused_text_stays_in_the_form_and_can_be_forced(page, ana):
    page.goto("/capture")
    page.locator("textarea").fill(github_token())
    press(page, "Capture")
    expect(page.get_by_role("alert")).to_contain_text("github-pat")
    page.get_by_label("Store it anyway").check()
    press(page, "Capture")
    expect(page.get_by_role("status")).to_have_text("Captured.")
    assert ana.list()[0].text == github_token()


def test_a_correction_that_comes_too_late_is_handed_back(page, ana, ben, team):
    old = ana.capture("Standup is at nine", wiki=team).fact_id
    page.goto(f"/fact/{old}")
    newer = ben.supersede(old, "Standup is at ten").fact_id
    page.locator("textarea").fill("Standup is at noon")
    press(page, "Supersede")
    expect(page.get_by_role("alert")).to_contain_text(newer)
    expect(page.locator("textarea")).to_have_value("Standup is at noon")


def test_a_text_that_cannot_be_written_stays_in_the_form(page, ana, home):
    (home / "wikis" / "ana" / "taken.md").mkdir(parents=True)
    page.goto("/capture?page=taken.md")
    page.locator("textarea").fill("Buy milk")
    press(page, "Capture")
    expect(page.get_by_role("alert")).to_be_visible()
    expect(page.locator("textarea")).to_have_value("Buy milk")


def test_a_region_that_went_missing_is_kept_with_one_click(page, ana, home):
    ana.capture("Order clay", page="todo.md")
    (home / "wikis" / "ana" / "todo.md").write_text("# To do\n")
    ana.upkeep()
    page.goto("/review")
    press(page, "Keep it")
    expect(page.locator("main")).to_contain_text("Nothing to review")


def test_search_works_by_keyboard_alone(page, ana):
    ana.capture("The glaze is blue")
    for _ in range(6):
        page.keyboard.press("Tab")
    page.keyboard.type("glaze\n")
    expect(page.locator("h1")).to_have_text("Search")
    for key in ("Tab", "Enter", "Tab", "Enter"):  # Through the skip link to the first hit.
        page.keyboard.press(key)
    expect(page.locator("article")).to_have_text("The glaze is blue")


def test_users_text_stays_inert_and_fits_a_dark_phone(page, ana):
    fetched = []

    async def other_host(scope, receive, send):
        if scope["type"] == "http":
            fetched.append(scope["path"])
            await Response()(scope, receive, send)

    page.set_viewport_size({"width": 360, "height": 700})
    page.emulate_media(color_scheme="dark")
    with running(other_host) as other:
        text = (
            f"glaze </textarea><script>document.title='x'</script> <img src='{other}/a'> "
            f'![b]({other}/b) [c](javascript:alert(1)) [["><b>d</b>]] {"w" * 90}'
        )
        first, _ = (ana.capture(f"{text} {n}", page="p.md").fact_id for n in (1, 2))
        for path in ("/", "/wiki/ana/p.md", f"/fact/{first}", "/search?q=glaze", "/review"):
            page.goto(path)
            expect(page.locator("main")).to_contain_text("<script>document.title='x'</script>")
            assert page.locator("script, main img, main b, [href^=javascript]").count() == 0
            assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert fetched == []
    expect(page.locator("body")).to_have_css("background-color", "rgb(19, 23, 22)")
