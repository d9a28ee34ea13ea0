import json

import pytest

from tests.browser.built import DESKTOP, PHONE, first_page_with

expect = pytest.importorskip("playwright.sync_api").expect

WATCH_FOCUS = """() => {
  const controls = document.querySelectorAll("a[href], button, input, summary");
  const shown = (control) => control.checkVisibility({ visibilityProperty: true });
  window.unreached = new Set([...controls].filter(shown));
  const seen = new Set();
  addEventListener("focusin", ({ target }) => {
    window.cameRound ||= seen.has(target);
    seen.add(target);
    const style = getComputedStyle(target);
    if (style.outlineStyle !== "none" || style.boxShadow !== "none") unreached.delete(target);
  });
}"""


def test_slider_moves_by_keyboard(visit):
    slider = visit(first_page_with("slt-slider")).locator(".slt-slider").first
    frames = slider.locator("img")
    for key, frame in [("Home", frames.first), ("ArrowRight", frames.nth(1)), ("End", frames.last)]:
        slider.locator("input").press(key)
        expect(frame).to_be_visible()
        expect(slider.locator("img:visible")).to_have_count(1)
        expect(slider.locator("output")).to_have_text(frame.get_attribute("alt"))


def test_quick_check_answers_at_once_by_mouse_and_by_keyboard(visit):
    check = visit(first_page_with("slt-quick-check")).locator(".slt-quick-check").first
    wrong, right = check.locator(".slt-wrong").first, check.locator(".slt-right")
    expect(check.locator(".slt-verdict:visible")).to_have_count(0)
    wrong.locator("summary").click()
    expect(check.locator(".slt-verdict:visible")).to_have_text(["Not quite."])
    right.locator("summary").press("Enter")
    expect(right.locator(".slt-verdict:visible")).to_have_text("Right.")


def test_phone_menu_leads_to_another_page(visit):
    page = visit("book/index.html")
    link = page.locator("nav.bd-links").get_by_role("link", name="Bibliography")
    expect(link).not_to_be_in_viewport()
    page.locator(".primary-toggle:visible").press("Enter")
    link.press("Enter")
    expect(page.locator("article h1")).to_contain_text("Bibliography")


def test_search_finds_a_theorem_by_its_name(visit):
    page = visit(first_page_with("proof theorem"))
    theorem = page.locator(".proof.theorem").first
    name = theorem.locator(".admonition-title").evaluate("title => title.lastChild.textContent")
    anchor = theorem.get_attribute("id")

    page = visit("book/index.html", DESKTOP)
    page.locator(".search-button-field:visible").click()
    page.keyboard.type(name.strip().replace("’", "'") + "\n")
    expect(page.locator(f"#search-results a[href$='#{anchor}']").first).to_be_visible()


@pytest.mark.parametrize(
    ("name", "anchor", "from_disk"),
    [("Sauer", "#lem-sauer", False), ("McDiarmid", "#thm-mcdiarmid", True)],
)
def test_search_by_keyboard_finds_a_theorem_by_one_word(visit, name, anchor, from_disk):
    page = visit("book/index.html", DESKTOP, from_disk=from_disk)
    page.keyboard.press("Control+k")
    page.keyboard.type(f"{name}\n")
    page.locator(f"#search-results a[href$='{anchor}']").first.press("Enter")
    page.wait_for_url(f"**/*{anchor}")
    expect(page.locator(".proof:target > .admonition-title")).to_contain_text(name)


@pytest.mark.parametrize(
    ("query", "name"),
    [
        ("no free lunch theorem", "No free lunch"),
        ("Bernstein's inequality", "Bernstein's inequality"),
        ("Donsker-Varadhan", "Donsker-Varadhan"),
    ],
)
def test_search_puts_a_result_first_when_its_name_is_typed_plainly(visit, query, name):
    page = visit(f"search.html?q={query}", DESKTOP)
    expect(page.locator("#search-results li > a").first).to_contain_text(name)


@pytest.mark.parametrize("viewport", [PHONE, DESKTOP], ids=["phone", "desktop"])
def test_tab_reaches_every_control_and_shows_where_it_is(visit, viewport):
    page = visit(first_page_with("slt-slider"), viewport)
    page.evaluate(WATCH_FOCUS)
    for _ in range(page.evaluate("unreached.size")):
        # Formulas take the focus too, and are many.
        for _ in range(10):
            page.keyboard.press("Tab")
        if page.evaluate("window.cameRound"):
            break
    assert page.evaluate("[...unreached].map(control => control.outerHTML.slice(0, 160))") == []


@pytest.mark.parametrize("fold", ["slt-proof.slt-fold", "slt-fold.slt-code", "slt-fold.slt-hint"])
def test_a_fold_opens_by_keyboard(visit, fold):
    details = visit(first_page_with(fold.replace(".", " "))).locator(f"details.{fold}").first
    expect(details.locator("> div")).to_be_hidden()
    details.locator("> summary").press("Space")
    expect(details.locator("> div")).to_be_visible()


def test_the_frame_works_by_keyboard(visit):
    page = visit("book/index.html", DESKTOP)
    entry = page.locator("nav.bd-links li.has-children").first
    entry.locator("summary").press("Enter")
    expect(entry.get_by_role("link", name="Problem set")).to_be_visible()

    page.locator(".theme-switch-button:visible").press("Enter")
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")


def test_dark_mode_follows_the_system(visit):
    page = visit("book/index.html")
    expect(page.locator("body")).to_have_css("background-color", "rgb(255, 255, 255)")
    page.emulate_media(color_scheme="dark")
    expect(page.locator("body")).to_have_css("background-color", "rgb(22, 25, 29)")


def test_download_button_gives_a_notebook(visit):
    page = visit(first_page_with("slt-launch"))
    with page.expect_download() as download:
        page.locator("a.slt-button[download]").press("Enter")
    assert json.loads(download.value.path().read_bytes())["nbformat"] == 4
