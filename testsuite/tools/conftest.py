from collections.abc import Iterator

import pytest


@pytest.fixture(scope="session")
def browser() -> Iterator[object]:
    chromium = pytest.importorskip("cleave_scripts.support.browser")
    if not chromium.CHROMIUM or not chromium.DRIVER:
        pytest.skip("needs chromium and chromium-driver")
    with chromium.start_browser() as started:
        yield started
