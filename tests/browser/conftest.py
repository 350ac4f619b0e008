import os

import pytest

from tests.browser import driver


@pytest.fixture(scope="session")
def browser():
    if not driver.CHROMIUM:
        message = "NO BROWSER TEST RAN: put Chromium on PATH, or its path in SPLITSCOPE_CHROMIUM."
        (pytest.fail if os.environ.get("CI") else pytest.skip)(message)
    with driver.chromium() as browser:
        yield browser


@pytest.fixture(scope="session")
def app_url(browser):
    with driver.server() as process:
        yield process.url


@pytest.fixture
def visitor(browser, app_url):
    visitor = driver.Visitor(browser, app_url)
    yield visitor
    visitor.close()
