"""Headless Chromium under Selenium, to look at a local page."""

import os
import shutil
from pathlib import Path

from selenium.webdriver.chrome.options import Options
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.chrome.webdriver import WebDriver

CHROMIUM = shutil.which(os.environ.get("CHROMIUM", "chromium"))
DRIVER = shutil.which("chromedriver")
FLAGS = ["--headless", "--disable-component-update", "--disable-gpu", "--hide-scrollbars"]


def start_browser() -> WebDriver:
    """Use the result in a `with` statement."""
    if not CHROMIUM or not DRIVER:
        raise FileNotFoundError("install chromium and chromium-driver")
    options = Options()
    options.binary_location = CHROMIUM
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    # It refuses to start as root with its sandbox on.
    options.arguments.extend(FLAGS + ["--no-sandbox"] * (os.geteuid() == 0))
    return WebDriver(service=Service(DRIVER), options=options)


def resize(browser: WebDriver, width: int, height: int) -> None:
    """A window cannot be as narrow as a telephone, so the size is emulated."""
    size = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)


def open_page(
    browser: WebDriver, page: Path, width: int = 1280, height: int = 900, scheme: str = "light"
) -> None:
    resize(browser, width, height)
    features = [{"name": "prefers-color-scheme", "value": scheme}]
    browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})
    browser.get(page.resolve().as_uri())
