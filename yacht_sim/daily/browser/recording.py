"""Recording the real game while the user plays it in a browser window.

This is the only part of yacht_sim that reaches the network, and it does nothing there but open the
address. The browser has a fresh profile, so it has none of the user's cookies or saved runs.
"""

import asyncio
from contextlib import suppress
from typing import Any

from yacht_sim.base.errors import SavedGameError
from yacht_sim.base.har import Response, digest_of_request, needed_headers, with_text_restored
from yacht_sim.daily.browser.browser import Browser
from yacht_sim.daily.browser.launching import playwright_api

_SECONDS_FOR_LAST_BODIES = 5


def record_site(address: str) -> list[Response]:
    """Open `address` in a window, and return what was fetched once the user has closed it."""
    browser = Browser(for_recording=True)
    try:
        return browser.run(_record(browser, address), None)
    finally:
        browser.close()


async def _record(browser: Browser, address: str) -> list[Response]:
    profile = await browser.new_profile(no_viewport=True)  # so that the page fills the window

    # A body can be read only while its page is open, so each is asked for as soon as it arrives.
    readings: list[asyncio.Task[Response | None]] = []
    profile.on("response", lambda answer: readings.append(asyncio.create_task(_read(answer))))

    window_closed = asyncio.Event()

    def check_tabs(_: object) -> None:
        if not profile.pages:
            window_closed.set()

    profile.on("page", lambda tab: tab.on("close", check_tabs))
    profile.on("close", lambda _: window_closed.set())

    first_tab = await profile.new_page()
    try:
        await first_tab.goto(address, wait_until="commit", timeout=0)
    except playwright_api().Error:
        if not readings:
            raise SavedGameError(
                "the page did not open. Check the address and your connection."
            ) from None
    await window_closed.wait()

    await asyncio.wait(readings, timeout=_SECONDS_FOR_LAST_BODIES)
    responses = [reading.result() for reading in readings if reading.done()]
    return [response for response in responses if response]


async def _read(answer: Any) -> Response | None:
    """Return what we keep of one of Playwright's responses, or None if its body never came."""
    request = answer.request
    headers = needed_headers(answer.headers.items())
    with suppress(playwright_api().Error):
        is_redirect = "location" in headers and 300 <= answer.status < 400
        sent = request.post_data_buffer or b""
        response = Response(
            method=request.method,
            url=request.url.partition("#")[0],
            status=answer.status,
            headers=headers,
            body=b"" if is_redirect else await answer.body(),
            request_digest=digest_of_request(sent.decode(errors="replace")),
            is_top_level=request.is_navigation_request() and not request.frame.parent_frame,
        )
        return with_text_restored(response)
    return None
