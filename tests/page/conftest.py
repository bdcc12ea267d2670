import pytest
from phone import Phone, chromium
from support import CHRISTMAS

import yacht_sim as ys


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture
def opened(browser):
    phones = []

    def open_page(rules=None, source=None, today=CHRISTMAS, end="2026-12-26", tz=None, **settings):
        ys.write_page("yacht.html", rules, source, start=CHRISTMAS, end=end, tz=tz)
        phones.append(Phone(browser, "yacht.html", today, **settings))
        return phones[-1]

    yield open_page
    for phone in phones:
        phone.page.context.close()
        assert phone.faults == []
        assert all(url.endswith("/yacht.html") for url in phone.requests)
