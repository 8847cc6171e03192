import pytest
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.wait import WebDriverWait

from tests.advising import sure_advisor
from tests.web.browser import start_chromium

MARKUP = "<img src=x onerror=alert(1)> <b>bold</b>"
ESSAY = (
    f"👩‍🔬 “Zoë’s” {MARKUP}\r\n\r\nWe left and it was early. 😀\r\n\r\n"
    "The shop was open and nobody came. Prices fell.\r\n"
)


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

    def places(self):
        return self.run("return [...document.querySelectorAll('.place')].map((p) => p.textContent)")

    def fits(self):
        return self.run("return document.documentElement.scrollWidth <= 360")


@pytest.fixture
def page(browser, address):
    metrics = {"width": 360, "height": 740, "deviceScaleFactor": 1, "mobile": False}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
    browser.get(address)
    yield Page(browser)
    assert [log for log in browser.get_log("browser") if "422" not in log["message"]] == []
    loaded = browser.execute_script(
        "return performance.getEntriesByType('resource').map(e => e.name)"
    )
    assert all(name.startswith(address) for name in loaded)


def test_accept_dismiss_undo_and_copy(page):
    page.paste(ESSAY)
    page.click("#check")
    assert page.places() == ["and", "and", ""]
    assert MARKUP in page.all("#marked")[0].text
    assert page.all("#marked :not(.place)") == []
    assert page.fits()

    page.click(".place")
    assert "We left, but it was early." in page.all(".choice")[0].text
    page.click(".choice")
    page.click(".place")
    page.click("#dismiss")
    assert page.places() == [""]
    page.click(".place")
    page.click(".choice")
    assert page.status() == "No advice."
    assert page.copied() == ESSAY.replace("left and", "left, but").replace("Pri", "Therefore, pri")

    for _ in range(3):
        page.click("#undo")
    assert page.places() == ["and", "and", ""]
    assert page.copied() == ESSAY
    assert not page.all("#undo")[0].is_enabled()


def test_by_keyboard_alone(page):
    page.press(Keys.TAB, Keys.TAB, "We left and it was early. We sat and it was dull.")
    page.press(Keys.TAB, Keys.ENTER)
    page.press(Keys.ENTER, Keys.ESCAPE, Keys.ENTER, Keys.ENTER)
    page.press(Keys.TAB, Keys.ENTER, Keys.ENTER)
    assert page.all("#marked")[0].text == "We left, but it was early. We sat, but it was dull."


def test_editing_by_hand_keeps_the_line_ends(page):
    page.paste(ESSAY)
    page.click("#check")
    page.click("#edit")
    page.all("#essay")[0].send_keys(Keys.CONTROL, Keys.END, Keys.NULL, "The end.")
    assert page.copied() == ESSAY + "The end."


def test_an_error_is_shown_and_the_text_stays(page):
    page.paste("Nous sommes tous dans la maison de mon ami.")
    page.click("#check")
    assert "does not look like English" in page.status()
    assert page.all("#essay")[0].get_property("value").startswith("Nous")


def test_the_clauses_view(page):
    page.press(
        Keys.TAB, Keys.ARROW_RIGHT, Keys.TAB, "<i>We</i> had left the old town at dawn.", Keys.ENTER
    )
    assert sum(bar.get_property("value") for bar in page.all("progress")) == pytest.approx(1)
    first, second = page.all(".graph")
    assert "<" in first.text
    assert page.all(".graph i") == []
    assert second.find_element("css selector", ".subject").text == "voice"
    assert len(second.find_elements("css selector", "path")) == 2
    assert page.fits()
