import time

import docx
import pytest
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.select import Select
from selenium.webdriver.support.wait import WebDriverWait

from tests.advising import sure_advisor
from tests.web.browser import start_chromium

MARKUP = "<img src=x onerror=alert(1)> <b>bold</b>"
ESSAY = (
    f"👩‍🔬 “Zoë’s” {MARKUP}\r\n\r\nWe left and it was early. 😀\r\n\r\n"
    "The shop was open and nobody came. Prices fell.\r\n"
)
TWO = "We left and it was early. We sat and it was dull."


@pytest.fixture(scope="module")
def address(serve):
    return serve(sure_advisor(sentences=lambda first, second: "therefore"))


@pytest.fixture(scope="module")
def browser():
    if (browser := start_chromium()) is None:
        pytest.skip("needs chromium and chromedriver on PATH")
    with browser:
        permissions = ["clipboardReadWrite", "clipboardSanitizedWrite"]
        browser.execute_cdp_cmd("Browser.grantPermissions", {"permissions": permissions})
        yield browser


class Page:
    def __init__(self, browser):
        self.browser, self.run = browser, browser.execute_script

    def all(self, selector):
        return self.browser.find_elements("css selector", selector)

    def click(self, selector):
        self.all(selector)[0].click()
        self.settle()

    def press(self, *keys):
        for key in keys:
            ActionChains(self.browser).send_keys(key).perform()
            self.settle()

    def settle(self):
        WebDriverWait(self.browser, 60, 0.02).until(
            lambda _: "Reading…" not in self.run("return document.body.textContent")
        )

    def paste(self, text):
        self.click("#essay")
        self.run("return navigator.clipboard.writeText(arguments[0])", text)
        command = {"type": "keyDown", "commands": ["paste"]}
        self.browser.execute_cdp_cmd("Input.dispatchKeyEvent", command)

    def copied(self):
        self.click("#copy")
        WebDriverWait(self.browser, 60, 0.02).until(lambda _: self.status() == "Copied.")
        return self.run("return navigator.clipboard.readText()")

    def status(self):
        return self.all("#essay-status")[0].text

    def text(self):
        return self.all("#essay")[0].get_property("value")

    def places(self):
        return self.run("return [...document.querySelectorAll('mark')].map((p) => p.textContent)")

    def choose(self, selector, piece=0):
        """Open a piece of advice, look at it, and press one of its buttons."""
        self.all(".head")[piece].click()
        time.sleep(0.6)
        self.click(selector)

    def command(self, *keys):
        ActionChains(self.browser).key_down(Keys.CONTROL).send_keys(*keys).perform()
        ActionChains(self.browser).key_up(Keys.CONTROL).perform()
        self.settle()

    def checked(self, text):
        self.paste(text)
        self.click("#check")

    def is_in_view(self, selector):
        return self.run(
            """const box = document.querySelector(arguments[0]).getBoundingClientRect();
            const top = document.elementFromPoint(box.left + 3, box.top + box.height / 2);
            return box.bottom <= innerHeight && !!top?.closest(`${arguments[0]}, #essay`)""",
            selector,
        )

    def fits(self):
        return self.run("return document.documentElement.scrollWidth <= 360")

    def saved(self, button, path):
        self.click(button)
        WebDriverWait(self.browser, 60, 0.02).until(lambda _: path.exists() and path.stat().st_size)
        return path


@pytest.fixture
def page(browser, address, tmp_path):
    metrics = {"width": 360, "height": 740, "deviceScaleFactor": 1, "mobile": False}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
    downloads = {"behavior": "allow", "downloadPath": str(tmp_path)}
    browser.execute_cdp_cmd("Browser.setDownloadBehavior", downloads)
    browser.get(address)
    browser.execute_script("sessionStorage.clear()")
    browser.refresh()
    yield Page(browser)
    assert [log for log in browser.get_log("browser") if "422" not in log["message"]] == []
    loaded = browser.execute_script(
        "return performance.getEntriesByType('resource').map(e => e.name)"
    )
    assert all(name.startswith(address) for name in loaded)


def set_level(page, level):
    Select(page.all("#eagerness")[0]).select_by_value(level)


def test_accept_dismiss_undo_and_copy(page):
    set_level(page, "eager")
    page.checked(ESSAY)
    assert page.places() == ["and", "and", "Prices"]
    assert page.all("#marks :not(mark), #advice img") == []
    assert page.fits()

    page.choose(".choice")
    page.choose(".dismiss")
    assert page.places() == ["Prices"]
    page.choose(".choice")
    assert page.status() == "No advice, at the level “eager”."
    assert page.copied() == ESSAY.replace("left and", "left, but").replace("Pri", "Therefore, pri")

    for _ in range(3):
        page.click("#undo")
    assert page.places() == ["and", "and", "Prices"]
    assert page.copied() == ESSAY


def test_by_keyboard_alone(page):
    page.all("#essay")[0].send_keys(TWO)
    page.command(Keys.ENTER)
    page.press(Keys.TAB, Keys.ENTER, Keys.ESCAPE, Keys.ENTER, Keys.TAB, Keys.ENTER)
    page.press(Keys.ENTER, Keys.TAB, Keys.ENTER)
    assert page.text() == TWO.replace(" and", ", but")


def test_undo_and_redo_take_small_steps(page):
    page.all("#essay")[0].send_keys("We left early")
    page.command("z")
    assert page.text() == "We left"
    page.command("z")
    assert page.text() == "We"
    page.command("y", "y")
    assert page.text() == "We left early"


def test_marks_and_dismissals_follow_the_typing(page):
    page.checked(TWO)
    page.choose(".dismiss", 1)
    page.all("#essay")[0].send_keys(Keys.CONTROL, Keys.HOME, Keys.NULL, "Hello there. ")
    assert page.places() == ["and"]
    page.settle()
    assert page.run("return document.querySelector('mark').start") == page.text().index("and")
    assert len(page.places()) == 1


def test_editing_by_hand_keeps_the_line_ends(page):
    page.checked(ESSAY)
    page.all("#essay")[0].send_keys(Keys.CONTROL, Keys.END, Keys.NULL, "The end.")
    page.settle()
    assert page.copied() == ESSAY + "The end."


def test_the_essay_and_the_choices_survive_a_reload_and_back_until_cleared(page, address):
    page.checked(TWO)
    page.choose(".dismiss")
    page.browser.refresh()
    page.browser.get(f"{address}/api/health")
    page.browser.back()
    page.click("#check")
    assert (page.text(), page.places()) == (TWO, ["and"])
    assert page.run("return localStorage.length + document.cookie.length") == 0
    page.all("#clear")[0].click()
    page.browser.switch_to.alert.accept()
    assert "left" not in page.run("return JSON.stringify(sessionStorage)")
    page.browser.refresh()
    assert page.text() == ""
    page.browser.get_log("browser")  # The browser asked the JSON page for an icon.


def test_a_word_file_comes_back_with_comments(page, tmp_path):
    document = docx.Document()
    document.add_heading("We ran and it was hot")
    document.add_paragraph(TWO)
    document.save(tmp_path / "ann.docx")
    page.all("#file")[0].send_keys(str(tmp_path / "ann.docx"))
    WebDriverWait(page.browser, 60, 0.02).until(lambda _: page.places())
    assert page.places() == ["and", "and"]
    page.choose(".dismiss")
    page.choose(".choice")
    page.browser.refresh()
    (comment,) = docx.Document(
        page.saved("#save-comments", tmp_path / "ann-comments.docx")
    ).comments
    assert "We sat, but it was dull." in comment.text
    assert "We sat, but" in page.saved("#save-text", tmp_path / "ann-revised.txt").read_text()


def test_a_dropped_markdown_file(page, tmp_path):
    page.run(
        """const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([arguments[0]], "a.md"));
        document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));""",
        "# We ran and it was hot\n\nWe left and it was early.",
    )
    WebDriverWait(page.browser, 60, 0.02).until(lambda _: page.places())
    assert page.places() == ["and"]
    assert "<mark>and" in page.saved("#save-comments", tmp_path / "a-comments.html").read_text()


def test_no_advice_says_what_was_checked(page):
    page.checked("We left.")
    overview = page.all("#overview")[0].get_property("innerText")
    assert all(words in overview for words in ("Read 2 of 2", "joined by a comma", "can be missed"))


def test_a_double_tap_accepts_nothing(page):
    page.checked(TWO)
    page.run(
        """for (const name of [".head", ".choice"])
        document.querySelector(name).dispatchEvent(new MouseEvent("click", { detail: 1 }));"""
    )
    assert page.text() == TWO


def test_the_open_piece_its_place_and_the_status_are_in_view(page):
    page.checked("The day was long.\n\n" * 60 + "We left and it was early.")
    page.click(".head")
    assert all(map(page.is_in_view, ("mark.open", "#advice blockquote", "#essay-status")))


def test_an_error_is_shown_and_the_text_stays(page):
    page.checked("Nous sommes tous dans la maison de mon ami.\n" * 80)
    assert "does not look like English" in page.status() and page.is_in_view("#essay-status")
    assert page.text().startswith("Nous")


def test_an_empty_box_cannot_wipe_the_clipboard(page):
    page.run("return navigator.clipboard.writeText('mine')")
    page.click("#copy")
    assert page.run("return navigator.clipboard.readText()") == "mine"


def test_a_change_of_level_during_a_check_gives_that_levels_advice(page):
    page.paste("It rained. Prices fell.")
    page.run(
        """document.getElementById("check").click();
        const level = document.getElementById("eagerness");
        level.value = "eager";
        level.dispatchEvent(new Event("change"));"""
    )
    page.settle()
    assert (page.places(), page.status()) == (
        ["Prices"],
        "1 place to look at, at the level “eager”.",
    )


def test_a_request_has_a_time_limit(page):
    page.run("AbortSignal.timeout = () => AbortSignal.abort()")
    page.checked(TWO)
    assert "took too long" in page.status()


def test_the_clauses_view(page):
    long = "<i>We</i>, the tired and hungry children of the old fishing village, had left at dawn."
    page.press(Keys.TAB, Keys.ARROW_RIGHT)
    page.all("#first")[0].send_keys(Keys.CONTROL, "a", Keys.NULL, long, Keys.ENTER)
    page.settle()
    assert sum(bar.get_property("value") for bar in page.all("progress")) == pytest.approx(1)
    first, second = page.all(".graph")
    assert "<" in first.get_property("textContent")
    assert page.all(".graph i") == []
    assert 0 < first.find_element("css selector", ".anchor").rect["x"] < 300
    assert second.find_element("css selector", ".subject").text == "voice"
    assert len(second.find_elements("css selector", "path")) == 2
    assert page.fits()
    page.all("#second")[0].send_keys("x")
    assert not page.all("#prediction")[0].is_displayed()


def test_a_piece_opens_in_the_pages_first_moment_too(page):
    page.checked(TWO)
    page.run("performance.now = () => 1")
    page.click(".head")
    assert page.all(".dismiss")
