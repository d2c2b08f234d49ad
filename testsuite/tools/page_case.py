"""The tests of the report's page use it in headless Chromium, as a reader would."""

import gzip
from typing import Any

import pytest
from tool_case import ToolCase

pytest.importorskip("selenium")

from cleave_scripts.support.browser import open_page  # noqa: E402
from selenium.webdriver.chrome.webdriver import WebDriver  # noqa: E402
from selenium.webdriver.common.action_chains import ActionChains  # noqa: E402
from selenium.webdriver.common.by import By  # noqa: E402
from selenium.webdriver.common.keys import Keys as Keys  # noqa: E402

# What a script has left for the next frame, such as the arrows, is there after two.
SETTLE = "requestAnimationFrame(() => requestAnimationFrame(arguments[0]))"


class PageCase(ToolCase):
    @pytest.fixture(autouse=True)
    def use_browser(self, browser: WebDriver) -> None:
        self.browser = browser

    def tearDown(self) -> None:
        """An exception would be logged, and so would a request, which the page's policy refuses."""
        self.assertEqual(self.browser.execute("getLog", {"type": "browser"})["value"], [])

    def use_release(self) -> None:
        self.record = self.unpack_release() / "filter.c.opt-record.json.gz"

    def rewrite(self, old: bytes, new: bytes) -> None:
        text = gzip.decompress(self.record.read_bytes())
        self.assertIn(old, text)
        self.record.write_bytes(gzip.compress(text.replace(old, new), 1))

    def open(self, *options: str, status: int = 0, **settings: Any) -> None:
        self.report("build", "--html", "page.html", *options, status=status)
        open_page(self.browser, self.directory / "page.html", **settings)

    def evaluate(self, expression: str, *arguments: object) -> Any:
        browser: Any = self.browser
        browser.execute_async_script(SETTLE)
        return browser.execute_script(f"return {expression}", *arguments)

    def each(self, selector: str, expression: str) -> list[Any]:
        nodes = "[...document.querySelectorAll(arguments[0])]"
        return list(self.evaluate(f"{nodes}.map(it => {expression})", selector))

    def texts(self, selector: str) -> list[str]:
        return self.each(selector, "it.textContent")

    def click(self, selector: str, index: int = 0) -> None:
        self.browser.find_elements(By.CSS_SELECTOR, selector)[index].click()

    def press(self, *keys: str) -> None:
        actions: Any = ActionChains
        actions(self.browser, duration=0).send_keys(*keys).perform()

    def search(self, text: str) -> None:
        self.browser.find_element(By.ID, "search").send_keys(Keys.CONTROL, "a", Keys.NULL, text)
