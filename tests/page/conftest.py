"""Fixtures that write the phone page and open it in Chromium."""

import pytest
from phone import Phone, chromium
from support import CHRISTMAS

import yacht_sim as ys


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture
def open_page(browser):
    """Give a function that writes a page with plans from Christmas on, and returns it as a `Phone`.

    After the test, each page must have logged no error and asked for nothing but its own file.
    """
    phones = []

    def write_and_open(
        rules=None, source=None, today=CHRISTMAS, end="2026-12-26", tz=None, **settings
    ):
        ys.write_page("yacht.html", rules, source, start=CHRISTMAS, end=end, tz=tz)
        phone = Phone(browser, "yacht.html", today, **settings)
        phones.append(phone)
        return phone

    yield write_and_open
    for phone in phones:
        phone.page.context.close()
        assert phone.errors == []
        assert all(url.endswith("/yacht.html") for url in phone.requests)
